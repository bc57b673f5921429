#pragma once

#include "vicinity/core/detail/outline.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// Calls `write(index, segment, beyond)` for each wall and, if they are wanted, each open opening, up to
/// `room`.
template <MeshView View, class Write>
VICINITY_FLATTEN WallSegments list_walls(const View& view, typename View::Polygon polygon, bool with_openings,
                                         std::size_t room, Write write) {
    WallSegments result;
    const Outline<View> outline(view, polygon);
    outline.for_each_side(outline.all_edges(), [&](const typename Outline<View>::Side& edge) {
        const auto add = [&](double from, double to, typename View::Ref beyond) {
            if (result.count == room) {
                result.status = Status::buffer_too_small;
            } else {
                const auto [a, b] = edge.part(from, to);
                write(result.count++, Segment{a, b}, beyond);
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

}  // namespace vicinity::detail
