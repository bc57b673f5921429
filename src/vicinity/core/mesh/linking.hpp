#pragma once

#include <cstdint>

#include "vicinity/core/mesh/tile_state.hpp"

// `side` is where the second tile lies as seen from the first, or Tile::no_side for the same cell.
namespace vicinity::detail {

/// Links the border edges of `from` to those of `to` that they face.
void link_borders(TileState& from, const TileState& to, std::uint8_t side);

/// How many links `link_borders` would make, counted no further than just past `enough`.
std::size_t count_border_links(const TileState& from, const TileState& to, std::uint8_t side,
                               std::size_t enough) noexcept;

/// Attaches the start of each of the tile's off-mesh connections to its own ground.
void land_starts(TileState& tile);

/// Attaches the far ends of `owner`'s connections that lead to `ground`, which may be the same tile.
void land_ends(TileState& owner, TileState& ground, std::uint8_t side);

}  // namespace vicinity::detail
