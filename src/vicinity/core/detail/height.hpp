#pragma once

#include <limits>
#include <optional>

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"

namespace vicinity::detail {

/// None unless the triangle has area, and the spot is in or on it.
inline std::optional<double> height_in_triangle(const Vec3& a, const Vec3& b, const Vec3& c,
                                                Spot spot) noexcept {
    const Spot to_a = spot_of(a) - spot;
    const Spot to_b = spot_of(b) - spot;
    const Spot to_c = spot_of(c) - spot;
    const double weight_a = cross(to_b, to_c);
    const double weight_b = cross(to_c, to_a);
    const double weight_c = cross(to_a, to_b);
    const double least = std::min(std::min(weight_a, weight_b), weight_c);
    const double most = std::max(std::max(weight_a, weight_b), weight_c);
    if ((least < 0) == (most > 0)) return std::nullopt;
    // In line with a triangle that has next to no area, the weights are only rounding.
    const double all = weight_a + weight_b + weight_c;
    if (std::abs(all) <= 0x1p-28 * (dot(to_a, to_a) + dot(to_b, to_b) + dot(to_c, to_c))) return std::nullopt;
    return a.y + (weight_b * (double{b.y} - a.y) + weight_c * (double{c.y} - a.y)) / all;
}

/// Of the detail mesh, or else of a fan. Until the visit gives true.
template <MeshView View, class Visit>
void for_each_triangle(typename View::Polygon polygon, Visit visit) noexcept {
    bool has_any = false;
    View::for_each_detail_triangle(polygon, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        has_any = true;
        return visit(a, b, c);
    });
    const auto corners = View::outline(polygon);
    for (std::size_t i = 2; !has_any && i < corners.size(); ++i)
        has_any = visit(corners[0], corners[i - 1], corners[i]);
}

/// A detail mesh need not reach its polygon's rim.
template <MeshView View>
VICINITY_APART double height_of_nearest_triangle(typename View::Polygon polygon, Spot spot) noexcept {
    double height = 0;
    double least = std::numeric_limits<double>::infinity();
    for_each_triangle<View>(polygon, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        const auto gap = [](double place, float p, float q, float r) {
            return std::max({0.0, std::min({p, q, r}) - place, place - std::max({p, q, r})});
        };
        const Spot to_box{gap(spot.x, a.x, b.x, c.x), gap(spot.z, a.z, b.z, c.z)};
        if (dot(to_box, to_box) > 2 * least) return false;
        const OutlinePoint nearest = nearest_on_outline(std::array{a, b, c}, spot);
        if (nearest.distance_squared < least) height = nearest.edge.height_at(nearest.share);
        least = std::min(least, nearest.distance_squared);
        return false;
    });
    return height;
}

/// Of a spot in a ground polygon.
template <MeshView View>
double height_at(typename View::Polygon polygon, Spot spot) noexcept {
    std::optional<double> height;
    for_each_triangle<View>(polygon, [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        height = height_in_triangle(a, b, c, spot);
        return height.has_value();
    });
    return height ? *height : height_of_nearest_triangle<View>(polygon, spot);
}

template <MeshView View>
std::optional<float> height_on(const View& view, typename View::Polygon polygon, const Vec3& point) noexcept {
    const auto corners = view.outline(polygon);
    if (view.is_off_mesh(polygon))
        return edge_of(corners, 0).point_at(edge_of(corners, 0).nearest_to(spot_of(point)).share).y;
    const std::optional<Spot> spot = spot_on(corners, point, view.tolerance());
    if (!spot) return std::nullopt;
    return static_cast<float>(height_at<View>(polygon, *spot));
}

}  // namespace vicinity::detail
