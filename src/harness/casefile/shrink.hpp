#pragma once

#include <functional>

#include "harness/model/case.hpp"

namespace vicinity::casefile {

using StillFails = std::function<bool(const model::Case&)>;

/// Drops what it can for as long as `still_fails` holds.
model::Case shrink(model::Case failing, const StillFails& still_fails);

/// Drops the polygons and connections of one tile whose entry in `keep` is false. Edges that led to them
/// become walls, steps that named them go, and the rest are renumbered.
void keep_polygons(model::WorldCase& world, std::uint32_t tile, const std::vector<bool>& keep);

}  // namespace vicinity::casefile
