#pragma once

#include <cstddef>
#include <vector>

#include "vicinity/scene/choices.hpp"
#include "vicinity/scene/level.hpp"

namespace vicinity::scene {

/// A cell of the tile grid is this many units wide, before the world is scaled.
inline constexpr double cell_units = 8;

/// A point in those units, from its cell's corner.
struct Local {
    double x = 0;
    double y = 0;
    double z = 0;
};

/// The ground of one tile, before it is put in the world.
struct Sheet {
    struct Face {
        std::vector<std::size_t> corners;
        std::vector<Edge> edges;
    };
    std::vector<Local> vertices;
    std::vector<Face> faces;
};

/// Starts from a grid over all or half of the cell, cuts it with chords, knocks holes in it, and grows
/// ramps and spirals from its walls. `floor` is the height that it starts at.
Sheet generate_sheet(Choices& choices, double floor);

}  // namespace vicinity::scene
