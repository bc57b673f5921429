#pragma once

#include <span>
#include <string>

#include "vicinity/model/graph.hpp"

namespace vicinity::draw {

/// A standalone SVG of a small mesh with its portals, off-mesh links and refs. Of a large one, the part
/// around the marked polygons.
std::string draw_graph(const model::Graph& graph, std::span<const model::Ref> marked = {});

}  // namespace vicinity::draw
