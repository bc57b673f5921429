#pragma once

#include <cstdint>
#include <vector>

#include "vicinity/scene/point.hpp"

// A question to the neighbourhood search, its answer, and the reasons for that answer.
namespace vicinity::scene {

/// As a buffer's or a pool's size: room for the whole answer.
inline constexpr std::uint32_t unlimited = 0xffffffff;

struct Query {
    Ref start = 0;
    Point centre;
    float radius = 0;
    std::uint16_t include = 0xffff;
    std::uint16_t exclude = 0;
    std::uint32_t max_results = unlimited;
    std::uint32_t max_nodes = unlimited;  ///< at least 1
    friend bool operator==(const Query&, const Query&) = default;
};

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

}  // namespace vicinity::scene
