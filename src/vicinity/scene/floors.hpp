#pragma once

#include <vector>

#include "vicinity/scene/graph.hpp"

namespace vicinity::scene {

/// A floor for each of the graph's nodes, from 0 up, such that no polygon hides another of its floor.
/// Floors come from what lies over what, and not from heights, so a hillside is one floor.
std::vector<unsigned> floors_of(const Graph& graph);

}  // namespace vicinity::scene
