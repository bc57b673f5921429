#pragma once

#include "vicinity/core/mesh/tile_state.hpp"

// Overlaps are worked out when a tile is added, so that a query only looks them up.
namespace vicinity::detail {

void list_overlaps_within(TileState& tile, float tolerance);
void list_overlaps_between(TileState& a, TileState& b, float tolerance);

/// Takes the polygons of `gone` off the lists of `tile`. Crowded polygons stay so, which is slower but right.
void forget_overlaps(TileState& tile, const TileState& gone) noexcept;

}  // namespace vicinity::detail
