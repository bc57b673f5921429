#pragma once

#include <string>

#include "vicinity/model/graph.hpp"
#include "vicinity/queries/neighbourhood/answer.hpp"

namespace vicinity::neighbourhood {

/// The query's surroundings: polygons, circle, portals, the search tree, and why each neighbour was left out.
/// With `actual`, that answer is filled in, and what it lacks or adds against `expected` is marked.
/// The question and the answers may be invalid. Of a large graph, only what is near is drawn.
std::string draw_query(const model::Graph& graph, const Question& question, const Trace& expected,
                       const Answer* actual = nullptr);

}  // namespace vicinity::neighbourhood
