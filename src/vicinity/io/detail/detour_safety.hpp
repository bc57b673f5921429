#pragma once

// What stock Detour needs of a tile beyond its being valid.

#include <optional>

#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::io::detail {

/// The first thing in a valid tile that Detour's format cannot hold, or that would crash Detour.
std::optional<Error> check_for_detour(const Tile& tile);

/// Gives a valid tile the detail meshes, bounds and link count that it lacks, and drops an unusable BV tree.
void complete_for_detour(Tile& tile);

}  // namespace vicinity::io::detail
