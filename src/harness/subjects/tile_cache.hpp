#pragma once

#include "vicinity/io/detail/reading.hpp"

namespace vicinity::subjects {

/// The level that the linked DetourTileCache builds of a tile cache's file, with no obstacles and every
/// polygon's flags 1. A layer that it gives up on is skipped, as in a game; one that crashes it is an error.
Result<io::Level> build_tile_cache(io::detail::Bytes data, const io::detail::OnProgress& progress = {});

}  // namespace vicinity::subjects
