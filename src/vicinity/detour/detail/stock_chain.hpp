#pragma once

#include "vicinity/core/detail/move.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

namespace vicinity::detail {

/// Whether a chain of `room` polygons gets as near as stock's move. That has 64 nodes, takes one for every
/// neighbour that it looks at, and stops at the end or else at the nearest wall.
VICINITY_APART inline bool is_room_enough_for_stock(const DetourMeshView& view, dtPolyRef start,
                                                    const Vec3& from, const Vec3& to, std::size_t room) {
    constexpr std::size_t nodes = 64;
    constexpr std::size_t most_queued = 48;
    std::array<dtPolyRef, nodes> seen{start};
    std::array<std::uint8_t, nodes> chains{1};  // 0 until it is queued
    std::array<std::uint8_t, nodes> queue{};
    std::size_t seen_count = 1;
    std::size_t queued = 1;
    const MoveDisc disc(spot_of(from), from.y, to, MoveDisc::detours_margin);

    // To the nearest wall, and to the nearest edge that a chain which fits leads to.
    double least = std::numeric_limits<double>::infinity();
    double least_in_room = least;
    for (std::size_t done = 0; done < queued;) {
        const std::uint8_t here = queue[done++];
        const DetourMeshView::Polygon polygon = view.polygon(seen[here]);
        const Outline outline(view, polygon);
        if (holds(outline.corners(), to)) return chains[here] <= room || least_in_room <= outline.tolerance();
        outline.for_each_side(outline.all_edges(), [&](const auto& edge) {
            bool is_wall = true;
            for (const dtLink& link : polygon.links()) {
                if (link.edge != edge.index || polygon.off_mesh() || link.ref == 0 ||
                    !view.is_open(view.beyond(link)))
                    continue;
                is_wall = false;
                const auto node = static_cast<std::size_t>(
                    std::find(seen.data(), seen.data() + seen_count, link.ref) - seen.data());
                if (node == nodes) continue;
                if (node == seen_count) seen[seen_count++] = link.ref;
                if (chains[node] != 0 || queued - done == most_queued ||
                    edge.nearest_to(disc.middle).distance_squared > disc.radius_squared)
                    continue;
                chains[node] = static_cast<std::uint8_t>(chains[here] + 1);
                queue[queued++] = static_cast<std::uint8_t>(node);
            }
            const double away = std::sqrt(edge.nearest_to(spot_of(to)).distance_squared);
            if (is_wall) least = std::min(least, away);
            if (chains[here] <= room) least_in_room = std::min(least_in_room, away);
        });
    }
    // Its rounding may choose either of two that tie.
    return least_in_room <= least + Outline(view, view.polygon(start)).tolerance();
}

}  // namespace vicinity::detail
