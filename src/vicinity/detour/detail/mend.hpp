#pragma once

#include "vicinity/detour/detail/mend_borders.hpp"
#include "vicinity/detour/detail/mend_landings.hpp"

namespace vicinity::detail {

/// Calls `visit(other, side, allowed)` for the other tiles of the cell and of the eight around it. Past the
/// layers that stock looks at, no link is allowed: removeTile would leave it behind.
template <class Visit>
void for_each_neighbour(const dtNavMesh& mesh, const dtMeshTile& tile, Visit visit) noexcept {
    constexpr int stock_layers = 32;
    constexpr int most_layers = 256;

    std::array<const dtMeshTile*, most_layers> layers;
    int own_layers = 0;
    for (const auto& [side, x, y] : cell_steps) {
        const int count = mesh.getTilesAt(tile.header->x + x, tile.header->y + y, layers.data(), most_layers);
        if (side == Tile::no_side) own_layers = count;
        for (const dtMeshTile* other : std::span(layers).first(count)) {
            if (other != &tile) visit(*other, side, std::max(own_layers, count) <= stock_layers);
        }
    }
}

/// Brings the links between a tile and its neighbours up to the contract. Those that are right stay as they
/// are.
inline void mend_tile(LinkEditor& editor, const dtMeshTile& tile) noexcept {
    const dtNavMesh& mesh = editor.mesh();
    // False links go first, since others may need their room.
    remove_false_links(mesh, tile);
    for_each_neighbour(mesh, tile,
                       [&](const dtMeshTile& other, std::uint8_t, bool) { remove_false_links(mesh, other); });

    mend_landings(editor, tile, 0, tile, Tile::no_side, true);
    mend_landings(editor, tile, 1, tile, Tile::no_side, true);
    for_each_neighbour(mesh, tile, [&](const dtMeshTile& other, std::uint8_t side, bool allowed) {
        mend_borders(editor, tile, other, side, allowed);
        mend_borders(editor, other, tile, opposite(side), allowed);
        mend_landings(editor, other, 1, tile, opposite(side), allowed);
        mend_landings(editor, tile, 1, other, side, allowed);
    });
}

}  // namespace vicinity::detail
