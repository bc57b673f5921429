#pragma once

#include <cstddef>
#include <vector>

#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::io::detail {

/// Version 7 in native byte order, of a tile that `check_for_detour` accepts. Refuses only for size.
Result<std::vector<std::byte>> encode_tile(const Tile& tile, unsigned ref_bits);

}  // namespace vicinity::io::detail
