#pragma once

// Writes every layout that the library reads. It shares no code with the library, and checks nothing,
// so that it can write broken files too.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "vicinity/io/level.hpp"

namespace vicinity::io::writers {

using Buffer = std::vector<std::byte>;

struct TileStyle {
    /// 6, 7, or recast4j's 0x8807 to 0x8809.
    std::uint32_t version = 7;
    unsigned ref_bits = 32;
    unsigned corners = 6;
    std::endian order = std::endian::native;
};

struct SetStyle {
    /// 1, habitat-sim's 2, or recast4j's 0x8801 or 0x8802.
    std::uint32_t version = 1;
    TileStyle tile;
    /// The 4 bytes that most compilers put after a 64-bit ref and its size. recast4j's versions have none.
    bool padded = true;
    /// Packs 64-bit refs as 12/21/31.
    bool mangos_refs = false;
    bool has_magic = true;
};

Buffer tile_file(const Tile& tile, const TileStyle& style = {});

/// Tile i takes slot i with salt 1, unless it has a ref, which is written as it is.
Buffer set_file(const Level& level, const SetStyle& style = {});

/// The header is 20 bytes long, or 56 in recent AzerothCore.
Buffer mmtile_file(const Tile& tile, std::size_t header_size = 20, std::endian order = std::endian::native);

/// The bare params, or with `headed` recent TrinityCore's form.
Buffer mmap_file(const MeshOptions& options, bool headed = false, std::endian order = std::endian::native);

struct LayoutFile {
    /// Names the layout, and serves as a file's name.
    std::string name;
    Buffer bytes;
    /// What a reader should find.
    std::string format;
    unsigned ref_bits = 32;
    std::endian order = std::endian::native;
    std::size_t tile_count = 0;
};

/// The level in every layout and both byte orders. Layouts of one tile hold the first, which must exist.
/// The tiles must have no refs, and no polygon more than 6 corners.
std::vector<LayoutFile> every_layout(const Level& level);

}  // namespace vicinity::io::writers
