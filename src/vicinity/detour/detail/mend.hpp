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
    bool is_seen = true;
    for (const auto& [side, x, y] : cell_steps) {
        const int count = mesh.getTilesAt(tile.header->x + x, tile.header->y + y, layers.data(), most_layers);
        if (side == Tile::no_side)
            is_seen = std::count(layers.data(), layers.data() + std::min(count, stock_layers), &tile) != 0;
        for (int i = 0; i < count; ++i) {
            if (layers[i] != &tile) visit(*layers[i], side, is_seen && i < stock_layers);
        }
    }
}

/// Brings the links between the editor's tile and its neighbours up to the contract. Those that are right
/// stay as they are.
inline void mend_tile(LinkEditor& editor) noexcept {
    const dtMeshTile& tile = editor.tile();
    const dtNavMesh& mesh = editor.mesh();
    // False links go first, since others may need their room.
    remove_false_links(mesh, tile, nullptr);
    for_each_neighbour(mesh, tile, [&](const dtMeshTile& other, std::uint8_t side, bool) {
        if (side % 2 == 0 || side == Tile::no_side) remove_false_links(mesh, other, &tile);
    });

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
