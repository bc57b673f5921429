#pragma once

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

/// The answer of any query that walks. Each fills in the parts that it has.
struct WalkAnswer {
    bool invalid_param = false;
    bool buffer_too_small = false;
    bool out_of_nodes = false;
    std::vector<Segment> segments;
    std::vector<Ref> polygons;
    std::optional<float> value;  ///< a distance or a height
    std::optional<Point> position;
    std::optional<Point> normal;
    friend bool operator==(const WalkAnswer&, const WalkAnswer&) = default;
};

}  // namespace vicinity::model
