#pragma once

// The two kinds of file in which game servers of the MaNGOS family keep a map.

#include <cstdint>

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::detail {

/// Whether a file of this size that starts with these bytes is a .mmap.
bool is_mmap(Bytes start, std::uint64_t file_size);

/// The map's options, and no tiles. `is_mmap` must hold.
Result<Level> parse_mmap(Bytes data);

Result<ParsedTile> parse_mmtile(Bytes data);

}  // namespace vicinity::io::detail
