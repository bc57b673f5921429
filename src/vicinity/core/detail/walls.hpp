#pragma once

#include "vicinity/core/detail/outline.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

template <MeshView View, class Write>
VICINITY_APART VICINITY_FLATTEN WallSegments list_parts(const View& view, typename View::Polygon polygon,
                                                        unsigned edges, bool with_openings, std::size_t room,
                                                        Write write) {
    WallSegments result;
    const Outline<View> outline(view, polygon);
    outline.for_each_side(edges, [&](const typename Outline<View>::Side& edge) {
        const auto add = [&](double from, double to, typename View::Ref beyond) {
            if (result.count == room) {
                result.status = Status::buffer_too_small;
            } else {
                write(result.count++, edge.part(from, to), beyond);
            }
        };
        const auto add_opening = [&](double from, double to, typename View::Polygon target) {
            if (!with_openings) return;
            // It takes in a remnant at a corner, so that the outline is covered.
            add(from == 0 || outline.is_short(edge, from) ? 0 : from,
                to == 1 || outline.is_short(edge, 1 - to) ? 1 : to, view.ref(target));
        };
        outline.for_each_part(edge, add_opening, [&](double from, double to) { add(from, to, 0); });
    });
    return result;
}

/// Calls `write(index, edge, beyond)` for each wall and, if they are wanted, each open opening, up to `room`.
template <MeshView View, class Write>
VICINITY_INLINE WallSegments list_walls(const View& view, typename View::Polygon polygon, bool with_openings,
                                        std::size_t room, Write write) {
    const auto corners = view.outline(polygon);
    const unsigned all = (1U << corners.size()) - 1;
    // Most edges are open from end to end, or else all wall.
    const bool is_plain = !with_openings && room >= corners.size() && !view.is_off_mesh(polygon);
    const OpenEdges open = is_plain ? view.open_edges(polygon) : OpenEdges{0, all};
    const unsigned closed = all & ~open.wholly;
    if ((closed & open.perhaps) != 0) return list_parts(view, polygon, closed, with_openings, room, write);
    std::size_t count = 0;
    for_each_edge(closed, corners.size(), [&](std::size_t i) {
        const Edge edge = edge_of(corners, i);
        if (!same_place(edge.a, edge.b)) write(count++, edge, 0);
    });
    return {count};
}

}  // namespace vicinity::detail
