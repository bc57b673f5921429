#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <bit>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::io {

struct TileFormat {
    /// 32 or 64. No field records it: it is the width at which the tile's sizes add up.
    unsigned ref_bits = 32;
    std::endian byte_order = std::endian::native;
};

struct ParsedTile {
    Tile tile;
    TileFormat format;
};

/// Reads and validates one tile of Detour, recast4j or DotRecast, in either byte order.
/// `data` is the tile and nothing more, and need not be aligned.
Result<ParsedTile> parse_tile(std::span<const std::byte> data);

/// The guard to call before dtNavMesh::addTile, which trusts every size and index. It gives an error unless
/// these very bytes are safe for a stock Detour on this machine whose refs have `ref_bits` bits, 32 or 64.
std::optional<Error> check_tile_data(std::span<const std::byte> data, unsigned ref_bits);

/// Also refuses more polygons than the mesh's `maxPolys`, which Detour 1.5 would give other tiles' refs.
std::optional<Error> check_tile_data(std::span<const std::byte> data, unsigned ref_bits,
                                     std::uint32_t max_polygons);

/// The tile as Detour's data, version 7 in native byte order. `check_tile_data` accepts it, unless a polygon
/// names a neighbour that lacks their edge: neighbours are written as they are given.
///
/// Fills in what a bare tile lacks: detail meshes and their boundary flags, bounds if both are all zero, and
/// an ample link count if `max_link_count` is not positive. A BV tree that does not fit 16 bits is left out.
/// Refuses an invalid tile, and what Detour cannot hold: over 6 corners, an area over 63, a coordinate
/// beyond 1e18.
Result<std::vector<std::byte>> write_tile(const Tile& tile, unsigned ref_bits);

}  // namespace vicinity::io

#endif
