#pragma once

#include "vicinity/core/detail/outline.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// Keeps the first `count` of `walls` nearest first. Ties fall as in Detour's crowd: behind the last, before
/// any other.
inline void keep_if_near(std::span<BoundaryWall> walls, std::size_t& count,
                         const BoundaryWall& wall) noexcept {
    std::size_t place = count;
    if (count != 0 && wall.distance < walls[count - 1].distance) {
        while (place > 0 && wall.distance <= walls[place - 1].distance) --place;
    }
    if (place == walls.size()) return;
    count = std::min(count + 1, walls.size());
    std::copy_backward(walls.data() + place, walls.data() + count - 1, walls.data() + count);
    walls[place] = wall;
}

/// The boundary of a neighbourhood that has been found.
template <MeshView View, class Ref>
VICINITY_APART VICINITY_FLATTEN Boundary collect_boundary(const View& view,
                                                          std::span<const Ref> neighbourhood,
                                                          const Vec3& given, float radius,
                                                          std::span<BoundaryWall> walls,
                                                          std::span<Ref> polygons) {
    const Spot centre = spot_of(given);
    const Origin origin(given.x, given.z);
    double limit = double{radius} * radius;
    Boundary result;
    for (const Ref ref : neighbourhood) {
        const auto number = static_cast<typename View::Ref>(ref);
        const Outline<View> outline(view, view.polygon(number));
        const unsigned near = EdgeBounds(outline.corners(), origin).within(limit);
        outline.for_each_side(near, [&](const typename Outline<View>::Side& edge) {
            const auto add = [&](double from, double to) {
                const double distance_squared = edge.nearest_to(centre, from, to).distance_squared;
                if (distance_squared > limit) return;
                const auto [a, b] = edge.part(from, to);
                keep_if_near(walls, result.wall_count,
                             {{a, b}, static_cast<float>(std::sqrt(distance_squared)), PolyRef{number}});
                if (!walls.empty() && result.wall_count == walls.size())
                    limit = std::min(limit, double{walls.back().distance} * walls.back().distance);
            };
            outline.for_each_part(edge, [](double, double, const auto&) {}, add);
        });
    }

    const auto remember = [&](Ref ref, std::size_t among) {
        const bool is_new =
            std::find(polygons.data(), polygons.data() + among, ref) == polygons.data() + among;
        if (is_new && result.polygon_count < polygons.size()) polygons[result.polygon_count++] = ref;
    };
    for (const BoundaryWall& wall : walls.first(result.wall_count))
        remember(static_cast<Ref>(wall.polygon), result.polygon_count);
    const std::size_t with_walls = result.polygon_count;
    for (const Ref ref : neighbourhood) remember(ref, with_walls);
    return result;
}

}  // namespace vicinity::detail
