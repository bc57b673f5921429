#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/floats.hpp"

namespace vicinity::detail {

/// The point of a polygon that is nearest to another in the xz plane.
struct NearestPoint {
    Vec3 point;
    double level_distance_squared;
    double rise;
    bool over;  ///< the other point is straight above or below the polygon

    double distance_squared() const noexcept { return level_distance_squared + rise * rise; }
};

inline double twice_area(const Vec3& a, const Vec3& b, const Vec3& c) noexcept {
    return (double{b.x} - a.x) * (double{c.z} - a.z) - (double{b.z} - a.z) * (double{c.x} - a.x);
}

/// The triangle's height at the point, if it has area and the point is in or on it.
inline std::optional<double> height_in(const Vec3& a, const Vec3& b, const Vec3& c,
                                       const Vec3& point) noexcept {
    const int winding = HalfPlane(a, b).compare_depth(c, 0);
    const auto is_outside = [&](const Vec3& from, const Vec3& to) {
        return HalfPlane(from, to).compare_depth(point, 0) == -winding;
    };
    if (winding == 0 || is_outside(a, b) || is_outside(b, c) || is_outside(c, a)) return std::nullopt;

    // Rounding cannot take a mean of the corners out of their range, however thin the triangle.
    const double weight_a = std::abs(twice_area(point, b, c)) + std::numeric_limits<double>::min();
    const double weight_b = std::abs(twice_area(point, c, a));
    const double weight_c = std::abs(twice_area(point, a, b));
    const double rise = weight_b * (double{b.y} - a.y) + weight_c * (double{c.y} - a.y);
    return a.y + rise / (weight_a + weight_b + weight_c);
}

inline NearestPoint nearest_point_on_edge(const Vec3& a, const Vec3& b, const Vec3& point) noexcept {
    const double edge_x = double{b.x} - a.x;
    const double edge_z = double{b.z} - a.z;
    const double to_x = double{point.x} - a.x;
    const double to_z = double{point.z} - a.z;
    const double length_squared = edge_x * edge_x + edge_z * edge_z + std::numeric_limits<double>::min();
    const double along = std::clamp(to_x * edge_x + to_z * edge_z, 0.0, length_squared) / length_squared;
    const double gap_x = to_x - along * edge_x;
    const double gap_z = to_z - along * edge_z;
    const double y = a.y + along * (double{b.y} - a.y);
    return {{rounded(a.x + along * edge_x), rounded(y), rounded(a.z + along * edge_z)},
            gap_x * gap_x + gap_z * gap_z,
            y - point.y,
            false};
}

inline NearestPoint nearest_point_on(std::span<const Vec3> corners, const Vec3& point) noexcept {
    for (std::size_t i = 2; i < corners.size(); ++i) {
        if (const std::optional<double> y = height_in(corners[0], corners[i - 1], corners[i], point)) {
            return {{point.x, rounded(*y), point.z}, 0, *y - point.y, true};
        }
    }
    NearestPoint nearest = nearest_point_on_edge(corners[0], corners[1], point);
    for (std::size_t i = 1; i < corners.size(); ++i) {
        const NearestPoint on_edge =
            nearest_point_on_edge(corners[i], corners[(i + 1) % corners.size()], point);
        if (on_edge.level_distance_squared < nearest.level_distance_squared) nearest = on_edge;
    }
    return nearest;
}

}  // namespace vicinity::detail
