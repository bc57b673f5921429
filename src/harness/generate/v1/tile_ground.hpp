#pragma once

#include "harness/generate/choices.hpp"
#include "harness/model/tile.hpp"

namespace vicinity::generate::v1 {

/// A cell of the tile grid is this many units wide, before the world is scaled.
inline constexpr double cell_units = 8;

/// A point in those units, from its cell's corner.
struct CellPoint {
    double x = 0;
    double y = 0;
    double z = 0;
};

/// The ground of one tile, before it is put in the world.
struct TileGround {
    struct Face {
        std::vector<std::size_t> corners;
        std::vector<model::Edge> edges;
    };
    std::vector<CellPoint> vertices;
    std::vector<Face> faces;
};

/// Starts from a grid over all or half of the cell, cuts it with chords, knocks holes in it, and grows
/// ramps and spirals from its walls. `floor` is the height that it starts at.
TileGround generate_tile_ground(Choices& choices, double floor);

}  // namespace vicinity::generate::v1
