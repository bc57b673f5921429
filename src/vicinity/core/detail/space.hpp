#pragma once

#include <algorithm>
#include <limits>

#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

struct Range {
    float low = std::numeric_limits<float>::infinity();
    float high = -std::numeric_limits<float>::infinity();

    void include(float value) noexcept {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    bool meets(const Range& other) const noexcept { return low <= other.high && other.low <= high; }
    double gap(float value) const noexcept {
        return std::max({0.0, double{low} - value, double{value} - high});
    }
};

/// A box, with its faces.
struct Space {
    Range x;
    Range y;
    Range z;

    static Space around(const Vec3& centre, const Vec3& extents) noexcept {
        return {{centre.x - extents.x, centre.x + extents.x},
                {centre.y - extents.y, centre.y + extents.y},
                {centre.z - extents.z, centre.z + extents.z}};
    }

    void include(const Vec3& point) noexcept {
        x.include(point.x);
        y.include(point.y);
        z.include(point.z);
    }
    bool meets(const Space& other) const noexcept {
        return x.meets(other.x) && z.meets(other.z) && y.meets(other.y);
    }
    double level_gap_squared(const Vec3& point) const noexcept {
        return x.gap(point.x) * x.gap(point.x) + z.gap(point.z) * z.gap(point.z);
    }
    double gap_squared(const Vec3& point) const noexcept {
        return level_gap_squared(point) + y.gap(point.y) * y.gap(point.y);
    }
};

}  // namespace vicinity::detail
