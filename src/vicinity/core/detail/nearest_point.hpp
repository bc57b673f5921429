#pragma once

#include "vicinity/core/detail/height.hpp"
#include "vicinity/core/detail/space.hpp"

namespace vicinity::detail {

/// The point of a polygon that is nearest to another in the xz plane, at the height of its detail mesh.
struct NearestPoint {
    Vec3 point;
    double level_distance_squared;
    double rise;
    bool over;  ///< the other point is straight above or below the polygon

    double distance_squared() const noexcept { return level_distance_squared + rise * rise; }

    /// Detour's measure. Ground underfoot that can be stepped onto is as near as can be.
    double score(double climb) const noexcept {
        const double past_climb = std::max(0.0, std::abs(rise) - climb);
        return over ? past_climb * past_climb : distance_squared();
    }
};

/// Whether the point is in or on a triangle from corner 0 that has area.
template <class Ring>
VICINITY_APART bool is_exactly_over(const Ring& corners, const Vec3& point) noexcept {
    for (std::size_t i = 2; i < corners.size(); ++i) {
        const std::array<Vec3, 3> triangle{corners[0], corners[i - 1], corners[i]};
        if (holds(triangle, point) && HalfPlane(triangle[0], triangle[1]).compare_depth(triangle[2], 0) != 0)
            return true;
    }
    return false;
}

template <class Ring>
bool is_over(const Ring& corners, const Vec3& point) noexcept {
    const std::optional<bool> sure =
        rim_of(corners).seen_from(point.x, point.z).fan_holds_origin(corners.size());
    return sure ? *sure : is_exactly_over(corners, point);
}

/// If it is farther in the xz plane than the square root of `reach_squared`, its height is not worked out.
template <MeshView View>
NearestPoint nearest_point_on(typename View::Polygon polygon, const Vec3& point,
                              double reach_squared = std::numeric_limits<double>::infinity()) noexcept {
    const auto corners = View::outline(polygon);
    const bool over = is_over(corners, point);
    Spot spot = spot_of(point);
    double level_distance_squared = 0;
    if (!over) {
        const OutlinePoint nearest = nearest_on_outline(corners, spot);
        spot = nearest.edge.spot_at(nearest.share);
        level_distance_squared = nearest.distance_squared;
    }
    const double y = level_distance_squared > reach_squared ? point.y : height_at<View>(polygon, spot);
    return {{rounded(spot.x), rounded(y), rounded(spot.z)}, level_distance_squared, y - point.y, over};
}

}  // namespace vicinity::detail
