#pragma once

#include <span>

#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

/// The point of a polygon that is nearest to another in the xz plane.
struct NearestPoint {
    Vec3 point;
    double level_distance_squared;
    double rise;
    bool over;  ///< the other point is straight above or below the polygon

    double distance_squared() const noexcept { return level_distance_squared + rise * rise; }
};

NearestPoint nearest_point_on(std::span<const Vec3> corners, const Vec3& point) noexcept;

}  // namespace vicinity::detail
