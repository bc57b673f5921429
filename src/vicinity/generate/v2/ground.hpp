#pragma once

#include "vicinity/generate/v2/frame.hpp"

// The polygons of a tile, whose cell is already chosen.
namespace vicinity::generate::v2 {

/// Of any shape, with what the world's features add to it.
void fill_with_ground(Choices& choices, const Frame& frame, model::Tile& tile);

/// Strips that run from the border in `direction` to the opposite one, between `from` and `to` across it, in
/// a cell's units. They start at `height` and rise by `slope`.
struct Strips {
    unsigned direction = 0;
    double from = 0;
    double to = cell_units;
    unsigned count = 1;
    double height = 0;
    double slope = 0;
};

void add_strips(const Frame& frame, const Strips& strips, const model::Point& corner, model::Tile& tile);

}  // namespace vicinity::generate::v2
