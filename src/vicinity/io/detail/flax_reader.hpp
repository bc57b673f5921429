#pragma once

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::io::detail {

bool is_flax_asset(Bytes start);

/// The start must reach to the first tile, which comes within a kilobyte or so.
bool is_flax_navmesh(Bytes start);

Result<Level> parse_flax(Bytes data);

}  // namespace vicinity::io::detail
