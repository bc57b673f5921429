#pragma once

#include <optional>

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::detail {

/// What a tile's container says of it. The tile records neither, so what is missing is found from its size.
struct TileHints {
    std::optional<unsigned> ref_bits;
    std::optional<unsigned> corners;
};

/// Decodes and validates one tile.
Result<ParsedTile> read_tile(Bytes data, const TileHints& hints);

}  // namespace vicinity::io::detail
