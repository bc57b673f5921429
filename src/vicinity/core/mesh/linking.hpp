#pragma once

#include <cstdint>

#include "vicinity/core/mesh/tile_state.hpp"

// `side` is where the second tile lies as seen from the first, or Tile::no_side for the same cell.
namespace vicinity::detail {

/// How many more links the mesh may have. Linking stops soon after it is overdrawn.
struct LinkRoom {
    bool is_overdrawn() const noexcept { return left < 0 || landings_to_try < 0; }
    std::int64_t left;
    std::int64_t landings_to_try;  ///< pairs of an off-mesh end and a polygon near it
};

/// Links the border edges of `from` to those of `to` that they face.
void link_borders(TileState& from, const TileState& to, std::uint8_t side, LinkRoom& room);

/// Attaches the start of each of the tile's off-mesh connections to its own ground.
void land_starts(TileState& tile, LinkRoom& room);

/// Attaches the far ends of `owner`'s connections that lead to `ground`, which may be the same tile.
void land_ends(TileState& owner, TileState& ground, std::uint8_t side, LinkRoom& room);

}  // namespace vicinity::detail
