#pragma once

#include <string>
#include <vector>

namespace vicinity::tile_cache {

/// Rows of cells along x, a unit across and of one length: '.' is no ground, and a digit is ground so many
/// tenths high.
using CellRows = std::vector<std::string>;

/// A tile cache's file, with a layer in each cell of a row along x. They must all be of one size.
std::string tile_cache_file(const std::vector<CellRows>& layers);

}  // namespace vicinity::tile_cache
