#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vicinity/model/question.hpp"

// An answer of the neighbourhood search, and the reasons for it.
namespace vicinity::neighbourhood {

using model::Question;
using model::Ref;

struct Found {
    Ref ref = 0;
    Ref parent = 0;
    friend bool operator==(const Found&, const Found&) = default;
};

struct Answer {
    std::vector<Found> polygons;
    bool invalid_param = false;
    bool buffer_too_small = false;
    bool out_of_nodes = false;
    friend bool operator==(const Answer&, const Answer&) = default;
};

/// What became of a link. The tests are made in this order, and the last two end the search.
enum class Outcome : std::uint8_t {
    closed,
    off_mesh,
    filtered,
    too_far,
    overlaps,
    accepted,
    no_node,
    no_room
};

struct Visit {
    Ref from = 0;
    std::uint32_t link = 0;  ///< its index among the links of `from`
    Ref target = 0;
    Outcome outcome = Outcome::accepted;
    Ref under = 0;  ///< for `overlaps`: the earliest accepted polygon that the target overlaps
};

/// An answer, and every link walked on the way to it, in order.
struct Trace {
    Answer answer;
    std::vector<Visit> visits;
};

std::string_view name_of(Outcome outcome);

/// Those that are set.
std::vector<std::string_view> flag_names(const Answer& answer);

/// One line, such as "2 polygons: 4096, 4097 (from 4096); buffer_too_small".
std::string describe(const Answer& answer);

}  // namespace vicinity::neighbourhood
