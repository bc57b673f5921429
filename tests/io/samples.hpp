#pragma once

#include <cstdint>

#include "vicinity/io/level.hpp"

namespace vicinity::io::writers {

/// A tile for cell (x, 0) of a grid of 8 by 8, with something in every array and safe for Detour:
/// a quad and two triangles, borders on both x sides, and one off-mesh connection.
Tile sample_tile(std::int32_t x = 0);

/// Sample tiles in a row, without refs, in a mesh of 4 slots and 16 polygons a tile.
Level sample_level(std::int32_t tile_count = 2);

}  // namespace vicinity::io::writers
