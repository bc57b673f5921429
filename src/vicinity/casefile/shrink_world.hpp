#pragma once

#include <vector>

#include "vicinity/casefile/shrinker.hpp"

namespace vicinity::casefile {

/// One pass at dropping steps, tiles, polygons, detail meshes and arguments.
void shrink_world(Shrinker& shrinker);

/// Drops the polygons and connections of one tile whose entry in `keep` is false. Edges that led to them
/// become walls, steps that named them go, and the rest are renumbered.
void keep_polygons(model::WorldCase& world, std::uint32_t tile, const std::vector<bool>& keep);

}  // namespace vicinity::casefile
