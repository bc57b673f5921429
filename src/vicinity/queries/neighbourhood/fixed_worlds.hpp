#pragma once

#include "vicinity/model/case.hpp"

// Small worlds that each put one thing to a search. Each ends with its question.
namespace vicinity::neighbourhood {

/// Squares in a row, so that the search takes a node for each and queues one at a time.
model::WorldCase row_of(int polygons);

/// A tree of hexagons. This many wait in the queue at once, and only the last of them leads on.
model::WorldCase tree_that_queues(int polygons);

/// The second outline is reached from the first by way of a third, or else both are reached from it.
model::WorldCase pair_of_cousins(const model::Outline& first, const model::Outline& second);
model::WorldCase pair_of_siblings(const model::Outline& first, const model::Outline& second);

/// The start has two links to its neighbour, and only the second is in reach.
model::WorldCase two_links_to_one_neighbour();

/// Two squares so far out that stock takes them to overlap.
model::WorldCase far_pair();

}  // namespace vicinity::neighbourhood
