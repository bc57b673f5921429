#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vicinity/scene/case.hpp"
#include "vicinity/scene/graph.hpp"
#include "vicinity/scene/query.hpp"

// Standalone SVG pictures, which can also stand inside an HTML page. Plans have x to the right and z down.
namespace vicinity::scene {

/// The query's surroundings: polygons, circle, portals, the search tree, and why each neighbour was left out.
/// With `actual`, that answer is filled in, and what it lacks or adds against `expected` is marked.
/// The query and the answers may be invalid. Of a large graph, only what is near is drawn.
std::string draw_query(const Graph& graph, const Query& query, const Trace& expected,
                       const Answer* actual = nullptr);

/// A small mesh with its portals, off-mesh links and refs. Of a large one, the part around the marked
/// polygons.
std::string draw_graph(const Graph& graph, std::span<const Ref> marked = {});

std::string draw_overlap(const OverlapCase& overlap);

/// `flips[input bit][output bit]` is the chance that flipping the one flips the other.
std::string draw_avalanche(const std::vector<std::vector<double>>& flips, std::string_view title);

}  // namespace vicinity::scene
