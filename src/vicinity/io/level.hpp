#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <bit>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/ref.hpp"
#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::io {

struct StoredTile {
    Tile tile;
    /// As the file gives it, in the layout of the level's `options.refs`; `none` if the format stores none.
    TileRef ref = TileRef::none;
};

/// A navmesh as it was saved. A mesh with these options accepts every tile of a level that was read, within
/// its limits on layers and links.
struct Level {
    /// The file's path, for messages. Empty from `parse_level`.
    std::string name;
    /// "tile", "mset", "bare-set", "recast4j-set", "habitat-set", "flax", "mmap" or "mmtile".
    std::string format;
    std::endian byte_order = std::endian::native;
    /// `options.refs.width()` is the file's ref width.
    MeshOptions options;
    std::vector<StoredTile> tiles;
    /// The bad tile files of a game server's map, each named by its message. The rest of the map is in
    /// `tiles`.
    std::vector<Error> skipped;
};

/// Reads one file's bytes, telling the format by content. Errors name the tile, the field and the value.
/// A .mmap gives a level without tiles.
Result<Level> parse_level(std::span<const std::byte> data);

/// Reads a file; a .mmap brings the .mmtile files beside it. Every message starts with its file's path.
Result<Level> read_level(const std::filesystem::path& path);

/// What to hand to `read_level`, sorted. For a file, itself. For a folder, its navmeshes: one path for a map
/// and its tiles, and any damaged .mmap or .mmtile that no map would report. An error if there is none.
Result<std::vector<std::filesystem::path>> list_levels(const std::filesystem::path& path);

/// The level as MSET version 1, in native byte order and at the level's ref width, its tiles as `write_tile`
/// gives them. Tiles without a ref take the free slots in order, with salt 1.
Result<std::vector<std::byte>> write_level(const Level& level);

}  // namespace vicinity::io

#endif
