#pragma once

#include "vicinity/core/detail/move.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

namespace vicinity::detail {

/// How many polygons stock's move would visit. It has 64 nodes, takes one for every neighbour that it looks
/// at, and stops at the end or else at the nearest wall.
VICINITY_APART inline std::size_t length_of_stock_chain(const DetourMeshView& view, dtPolyRef start,
                                                        const Vec3& from, const Vec3& to) {
    constexpr std::size_t nodes = 64;
    constexpr std::size_t most_queued = 48;
    std::array<dtPolyRef, nodes> seen{start};
    std::array<std::uint8_t, nodes> chains{1};  // 0 until it is queued
    std::array<std::uint8_t, nodes> queue{};
    std::size_t seen_count = 1;
    std::size_t queued = 1;
    const MoveDisc disc(spot_of(from), from.y, to, MoveDisc::detours_margin);

    double least = std::numeric_limits<double>::infinity();
    std::size_t length = 0;
    for (std::size_t done = 0; done < queued;) {
        const std::uint8_t here = queue[done++];
        const Outline outline(view, view.polygon(seen[here]));
        if (holds(outline.corners(), to)) return chains[here];
        outline.for_each_side(outline.all_edges(), [&](const auto& edge) {
            bool is_wall = true;
            outline.for_each_passage(edge, [&](const auto& passage) {
                is_wall = false;
                const auto node = static_cast<std::size_t>(
                    std::find(seen.data(), seen.data() + seen_count, passage.target.ref) - seen.data());
                if (node == nodes) return;
                if (node == seen_count) seen[seen_count++] = passage.target.ref;
                if (chains[node] != 0 || queued - done == most_queued ||
                    edge.nearest_to(disc.middle).distance_squared > disc.radius_squared)
                    return;
                chains[node] = static_cast<std::uint8_t>(chains[here] + 1);
                queue[queued++] = static_cast<std::uint8_t>(node);
            });
            const double away = edge.nearest_to(spot_of(to)).distance_squared;
            if (!is_wall || away >= least) return;
            least = away;
            length = chains[here];
        });
    }
    return length;
}

}  // namespace vicinity::detail
