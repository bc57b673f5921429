#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

struct Range {
    float low = std::numeric_limits<float>::infinity();
    float high = -std::numeric_limits<float>::infinity();

    /// From one to the other, in either order, and `gap` more on each side. Rounding only adds to it.
    static Range over(double one, double other, double gap = 0) noexcept {
        gap += 0x1p-22 * (gap + std::max(std::abs(one), std::abs(other))) + 0x1p-126;
        const auto within_floats = [](double value) {
            constexpr double most = std::numeric_limits<float>::max();
            return static_cast<float>(std::clamp(value, -most, most));
        };
        return {within_floats(std::min(one, other) - gap), within_floats(std::max(one, other) + gap)};
    }
    static constexpr Range all() noexcept { return {Range().high, Range().low}; }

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

    /// All that is within `reach` of the centre along each axis, and a little more.
    static Space within(const Vec3& centre, double reach) noexcept {
        return {Range::over(centre.x, centre.x, reach), Range::over(centre.y, centre.y, reach),
                Range::over(centre.z, centre.z, reach)};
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
