#pragma once

// What stock Detour needs of a tile beyond its being valid.

#include <optional>

#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::io::detail {

struct Hazard {
    Error error;
    std::size_t polygon = 0;  ///< 0 if it is the whole tile's
};

/// The first thing in a valid tile that Detour's format cannot hold, or that would crash Detour.
std::optional<Hazard> check_for_detour(const Tile& tile);

/// A neighbour that does not lie against its edge, on which Detour's rays never end.
std::optional<Hazard> find_false_neighbour(const Tile& tile);

/// Either of those: all that the guard refuses of a valid tile.
std::optional<Hazard> find_hazard(const Tile& tile);

/// Gives a valid tile the detail meshes, bounds and link count that it lacks, and drops an unusable BV tree.
void complete_for_detour(Tile& tile);

}  // namespace vicinity::io::detail
