#pragma once

#include <limits>

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/core/detail/outline.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// `towards` leads from the wall's nearest point to the centre.
template <class Ring>
Vec3 normal_of_wall(const Ring& corners, const Edge& wall, Spot towards, double rise) noexcept {
    // Within rounding of the wall, that direction is noise.
    const double rounding = 2 * rounding_among(corners);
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
VICINITY_FLATTEN WallDistance measure_to_wall(const View& view, typename View::Polygon start,
                                              const Vec3& given, float radius, Scratch& scratch) {
    const std::optional<Spot> on_start = spot_on(view.outline(start), given, view.tolerance());
    const Spot centre = on_start.value_or(spot_of(given));
    const Origin origin(centre.x, centre.z);
    struct {
        const typename Scratch::Node* node = nullptr;
        std::size_t edge = 0;
        EdgePoint point{};
    } nearest;
    double limit = double{radius} * radius;
    // A wall and an opening that meet at the nearest corner must tie, however each is rounded.
    constexpr double tie = 1 + 0x1p-36;
    double nearest_lost = std::numeric_limits<double>::infinity();

    auto& reached = scratch.reached;
    reached.clear();
    NearestFirst waiting(scratch.heap.data());
    auto* node = reached.get(view.key(start));
    node->payload.polygon = start;
    for (; node != nullptr && node->payload.priority <= limit * tie; node = waiting.take()) {
        const auto polygon = node->payload.polygon;
        const double entered = node->payload.priority;
        const auto parent = reached.nodes()[node->payload.parent].ref;
        const Outline<View> outline(view, polygon);
        const EdgeBounds bounds(outline.corners(), origin);
        // Nothing counts that is farther than a wall which this polygon surely has.
        const double sure = std::max<double>(entered, bounds.nearest_of(outline.unlinked_edges()));
        outline.for_each_side(
            bounds.within(std::min(limit, sure)), [&](const typename Outline<View>::Side& edge) {
                const auto enter = [&](double from, double to, typename View::Polygon target) {
                    if (view.key(target) == parent) return;
                    const double at = std::max(entered, edge.nearest_to(centre, from, to).distance_squared);
                    if (at > limit * tie) return;
                    const std::size_t known = reached.size();
                    auto* const next = reached.get(view.key(target));
                    if (next == nullptr) {
                        nearest_lost = std::min(nearest_lost, at);
                    } else if (reached.size() != known || at < next->payload.priority) {
                        next->payload.polygon = target;
                        next->payload.priority = at;
                        next->payload.parent = static_cast<std::uint32_t>(node - reached.nodes().data());
                        waiting.put(*next);
                    }
                };
                const auto meet = [&](double from, double to) {
                    const EdgePoint point = edge.nearest_to(centre, from, to);
                    const double at = std::max(entered, point.distance_squared);
                    if (at > limit * tie || (at * tie >= limit && nearest.node != nullptr &&
                                             point.distance_squared > nearest.point.distance_squared))
                        return;
                    nearest = {node, edge.index, point};
                    limit = std::min(limit, at);
                };
                outline.for_each_part(edge, enter, meet);
                if (!view.is_off_mesh(polygon)) [[likely]]
                    return;
                // As in Detour, the ground at a connection's ends is as near as the connection is.
                for (const auto& link : view.links(polygon)) {
                    if (view.has_target(link) && view.is_open(view.beyond(link)))
                        enter(0, 1, view.beyond(link));
                }
            });
    }

    const Status status = nearest_lost <= limit * tie ? Status::out_of_nodes : Status::ok;
    if (nearest.node == nullptr) return {radius, std::nullopt, status};
    const auto polygon = nearest.node->payload.polygon;
    const Edge edge = edge_of(view.outline(polygon), nearest.edge);
    const EdgePoint point = nearest.point;
    const Vec3 normal = normal_of_wall(view.outline(polygon), edge, centre - edge.spot_at(point.share),
                                       given.y - edge.height_at(point.share));
    // From outside the start, the way to a polygon may be farther than its wall without any change of floor.
    const double distance = std::sqrt(on_start ? limit : point.distance_squared);
    return {static_cast<float>(distance), WallHit{edge.point_at(point.share), normal}, status};
}

}  // namespace vicinity::detail
