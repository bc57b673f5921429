#pragma once

#include <limits>

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/core/detail/outline.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// `towards` leads from the wall's nearest point to the centre.
inline Vec3 normal_of_wall(Corners corners, const Edge& wall, Spot towards, double rise) noexcept {
    // Within rounding of the wall, that direction is noise.
    const double rounding = pair_tolerance(corners, {}, 0);
    if (dot(towards, towards) <= rounding * rounding) {
        towards = inward_from(corners, wall);
        rise = 0;
    }
    const double length = std::sqrt(dot(towards, towards) + rise * rise);
    return {static_cast<float>(towards.x / length), static_cast<float>(rise / length),
            static_cast<float>(towards.z / length)};
}

/// A polygon's distance is the radius at which the flood first takes it in, and they are visited in that
/// order. So a wall of another floor counts only once the way there is within the disc.
template <MeshView View, class Scratch>
WallDistance measure_to_wall(const View& view, typename View::Polygon start, const Vec3& given, float radius,
                             Scratch& scratch) noexcept {
    const Spot centre = moved_onto(Outline<View>(view, start).corners(), given);
    struct Wall {
        typename View::Polygon polygon;
        Edge edge;
        EdgePoint point;
    };
    std::optional<Wall> nearest;
    double limit = double{radius} * radius;
    double nearest_lost = std::numeric_limits<double>::infinity();

    auto& reached = scratch.reached;
    reached.clear();
    NearestFirst waiting(scratch.heap.data());
    auto* node = reached.get(view.key(start));
    node->payload.polygon = start;
    for (; node != nullptr && node->payload.priority <= limit; node = waiting.take()) {
        const auto polygon = node->payload.polygon;
        const double entered = node->payload.priority;
        const Outline<View> outline(view, polygon);
        outline.for_each_side([&](const typename Outline<View>::Side& edge) {
            if (edge.nearest_to(centre).distance_squared > limit) return;
            const auto enter = [&](const typename Outline<View>::Passage& passage) {
                const double at =
                    std::max(entered, edge.nearest_to(centre, passage.from, passage.to).distance_squared);
                if (at > limit) return;
                const std::size_t known = reached.size();
                auto* const next = reached.get(view.key(passage.target));
                if (next == nullptr) {
                    nearest_lost = std::min(nearest_lost, at);
                } else if (reached.size() != known || at < next->payload.priority) {
                    next->payload.polygon = passage.target;
                    next->payload.priority = at;
                    waiting.put(*next);
                }
            };
            const auto meet = [&](double from, double to) {
                const EdgePoint point = edge.nearest_to(centre, from, to);
                const double at = std::max(entered, point.distance_squared);
                if (at > limit ||
                    (at == limit && nearest && point.distance_squared > nearest->point.distance_squared))
                    return;
                nearest = {polygon, edge, point};
                limit = at;
            };
            outline.for_each_part(edge, enter, meet);
        });
    }

    const Status status = nearest_lost <= limit ? Status::out_of_nodes : Status::ok;
    if (!nearest) return {radius, std::nullopt, status};
    const auto& [polygon, edge, point] = *nearest;
    const Vec3 normal =
        normal_of_wall(Outline<View>(view, polygon).corners(), edge, centre - edge.spot_at(point.share),
                       given.y - edge.height_at(point.share));
    return {static_cast<float>(std::sqrt(limit)), WallHit{edge.point_at(point.share), normal}, status};
}

}  // namespace vicinity::detail
