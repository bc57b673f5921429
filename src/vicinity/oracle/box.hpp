#pragma once

#include <algorithm>
#include <limits>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {

/// Bounds along the axes; empty at first.
struct Box {
    static constexpr float infinity = std::numeric_limits<float>::infinity();
    model::Point low{infinity, infinity, infinity};
    model::Point high{-infinity, -infinity, -infinity};

    Box() = default;
    explicit Box(Corners corners) {
        for (const model::Point& corner : corners) include(corner);
    }

    void include(model::Point p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }

    /// Whether the interiors meet in the xz plane.
    bool meets(const Box& other) const {
        return low.x < other.high.x && other.low.x < high.x && low.z < other.high.z && other.low.z < high.z;
    }

    /// The largest |x| or |z|.
    float magnitude() const { return std::max({0.0F, -low.x, high.x, -low.z, high.z}); }
};

}  // namespace vicinity::oracle
