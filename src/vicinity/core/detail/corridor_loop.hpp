#pragma once

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"

// A corridor may wind round a corner and leave it along an edge of its own first polygon. A follower on that
// edge is in both polygons, so no move advances its corridor, and a path through every opening would send it
// back to the corner for ever.
namespace vicinity::detail {

/// The polygons of a corridor that a path leaves out: `length` of them, after the one at `after`.
struct Loop {
    std::size_t after = 0;
    std::size_t length = 0;
};

/// How many of the first polygons are linked ground.
template <MeshView View, class Ref>
std::size_t count_unbroken(const View& view, typename View::Polygon polygon,
                           std::span<const Ref> refs) noexcept {
    for (std::size_t count = 1; count < refs.size(); ++count) {
        const auto* const link = first_link(view, polygon, static_cast<typename View::Ref>(refs[count]));
        const auto next = link == nullptr ? std::nullopt : view.find_beyond(*link);
        if (!next || view.is_off_mesh(*next)) return count;
        polygon = *next;
    }
    return refs.size();
}

template <MeshView View, class Ref>
VICINITY_APART Loop find_loop_at_rim(const View& view, typename View::Polygon polygon,
                                     std::span<const Ref> refs, Spot start, double reach) noexcept {
    Loop loop;
    for (std::size_t here = 0; here + 2 < refs.size() && !view.is_off_mesh(polygon); ++here) {
        const auto corners = view.outline(polygon);
        const std::span<const Ref> rest = refs.subspan(here);
        std::optional<typename View::Polygon> next;
        for (const auto& link : view.links(polygon)) {
            if (link.edge >= corners.size()) continue;
            const ExactPortal exact = view.portal(polygon, link);
            const EdgePoint nearest = edge_of(corners, link.edge)
                                          .nearest_to(start, std::max(0.0, (exact.from - 1.0) / edge_steps),
                                                      std::min(1.0, (exact.to + 1.0) / edge_steps));
            if (nearest.distance_squared > reach * reach) continue;
            const auto later = static_cast<std::size_t>(
                std::find(rest.begin() + 1, rest.end(), Ref{view.target(link)}) - rest.begin());
            if (later == 1) next = view.find_beyond(link);
            if (later > 1 && later < rest.size() && here + later - 1 > loop.after + loop.length &&
                count_unbroken(view, polygon, rest.first(later + 1)) > later)
                loop = {here, later - 1};
        }
        if (!next) break;
        polygon = *next;
    }
    return loop;
}

/// The loop that ends latest, of those that an opening at the start cuts off.
template <MeshView View, class Ref>
Loop find_loop(const View& view, typename View::Polygon first, std::span<const Ref> refs,
               const Vec3& start) noexcept {
    if (refs.size() < 3) return {};
    // dtPathCorridor passes over a corner that is within 0.01, so a follower strays by as much.
    const auto corners = view.outline(first);
    const double reach = border_slack + 2 * rounding_among(corners);
    if (EdgeBounds(corners, {start.x, start.z}).within(reach * reach) == 0) return {};
    return find_loop_at_rim(view, first, refs, spot_of(start), reach);
}

}  // namespace vicinity::detail
