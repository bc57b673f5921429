#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vicinity/model/point.hpp"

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

    Point position;
    std::uint8_t flags = 0;
    Ref polygon = 0;
    friend bool operator==(const Waypoint&, const Waypoint&) = default;
};

/// The answer of any query that walks. Each fills in the parts that it has.
struct WalkAnswer {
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
    friend bool operator==(const WalkAnswer&, const WalkAnswer&) = default;
};

}  // namespace vicinity::model
