#pragma once

#include <functional>
#include <vector>

#include "vicinity/scene/case.hpp"

namespace vicinity::scene {

/// Drops the polygons and connections of one tile whose entry in `keep` is false. Edges that led to them
/// become walls, steps that named them go, and the rest are renumbered.
void keep_polygons(WorldCase& world, std::uint32_t tile, const std::vector<bool>& keep);

/// Drops steps, tiles, polygons, corners and options for as long as `still_fails` holds.
Case shrink(Case failing, const std::function<bool(const Case&)>& still_fails);

}  // namespace vicinity::scene
