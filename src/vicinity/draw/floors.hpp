#pragma once

#include <vector>

#include "vicinity/model/graph.hpp"

namespace vicinity::draw {

/// A floor for each of the graph's nodes, from 0 up, such that no polygon hides another of its floor.
/// Floors come from what lies over what, and not from heights, so a hillside is one floor.
std::vector<unsigned> floors_of(const model::Graph& graph);

}  // namespace vicinity::draw
