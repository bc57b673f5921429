#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "harness/model/point.hpp"

namespace vicinity::model {

/// A wall, or an opening.
struct Segment {
    Point from;
    Point to;
    Ref beyond = 0;  ///< the polygon that an opening leads to
    friend bool operator==(const Segment&, const Segment&) = default;
};

/// A point of a line.
struct Waypoint {
    /// Detour's.
    static constexpr std::uint8_t start = 1;
    static constexpr std::uint8_t end = 2;
    static constexpr std::uint8_t connection = 4;
    /// Of a random point.
    static constexpr std::uint8_t drawn = 8;
    static constexpr std::uint8_t not_found = 9;
    static constexpr std::uint8_t refused = 10;

    Point position;
    std::uint8_t flags = 0;
    Ref polygon = 0;
    friend bool operator==(const Waypoint&, const Waypoint&) = default;
};

/// A polygon that a search returns.
struct Found {
    Ref ref = 0;
    Ref parent = 0;

    friend bool operator==(const Found&, const Found&) = default;
};

/// A node of Detour's pool, after a search.
struct SearchNode {
    Ref polygon = 0;
    std::uint32_t parent = 0;  ///< counting from 1
    Point position;
    float cost = 0;
    float total = 0;
    bool is_open = false;
    bool is_closed = false;
    friend bool operator==(const SearchNode&, const SearchNode&) = default;
};

/// The answer of any query. Each fills in the parts that it has.
struct Answer {
    std::vector<Found> found;
    bool invalid_param = false;
    bool buffer_too_small = false;
    bool out_of_nodes = false;
    std::vector<Segment> segments;
    std::vector<Ref> polygons;
    std::optional<float> value;  ///< a distance, a height, or a share of a ray
    std::optional<Point> position;
    std::optional<Point> normal;
    std::vector<Waypoint> points;
    bool partial = false;
    std::optional<int> edge;
    std::optional<float> cost;
    std::optional<Ref> polygon;   ///< the nearest; 0 is none
    std::optional<bool> is_over;  ///< whether the point is over that
    std::vector<float> costs;     ///< one for each that is found
    std::vector<SearchNode> nodes;
    int bare_count = 0;  ///< of those that are found, when it is given no buffers
    bool gave_up = false;
    bool was_interrupted = false;  ///< the world changed while the search ran
    friend bool operator==(const Answer&, const Answer&) = default;
};

/// What became of a link in a search. The tests are made in this order, and the last two end the search.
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
inline constexpr std::array<std::string_view, 8> outcome_names{"closed",   "off_mesh", "filtered", "too_far",
                                                               "overlaps", "accepted", "no_node",  "no_room"};

struct Visit {
    Ref from = 0;
    std::uint32_t link = 0;  ///< its index among the links of `from`
    Ref target = 0;
    Outcome outcome = Outcome::accepted;
    Ref under = 0;  ///< for `overlaps`: the earliest accepted polygon that the target overlaps
};

/// A search's answer, and every link walked on the way to it, in order.
struct Trace {
    Answer answer;
    std::vector<Visit> visits;
};

/// Those that are set.
inline std::vector<std::string_view> flag_names(const Answer& answer) {
    std::vector<std::string_view> names;
    if (answer.invalid_param) names.emplace_back("invalid_param");
    if (answer.buffer_too_small) names.emplace_back("buffer_too_small");
    if (answer.out_of_nodes) names.emplace_back("out_of_nodes");
    if (answer.partial) names.emplace_back("partial");
    if (answer.gave_up) names.emplace_back("failure");
    return names;
}

}  // namespace vicinity::model
