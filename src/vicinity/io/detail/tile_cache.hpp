#pragma once

#include <vector>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/io/detail/bytes.hpp"

// A tile cache (TSET), decoded and validated. Building its tiles takes DetourTileCache.
namespace vicinity::io::detail {

struct CacheSettings {
    Vec3 origin{};
    float cell_size = 0;
    float cell_height = 0;
    std::int32_t width = 0;  ///< of a tile, in cells
    std::int32_t depth = 0;
    float walkable_height = 0;
    float walkable_radius = 0;
    float walkable_climb = 0;
    float simplification_error = 0;
};

struct CacheLayer {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t layer = 0;
    Vec3 bounds_min{};
    Vec3 bounds_max{};
    std::uint8_t width = 0;
    std::uint8_t depth = 0;
    std::vector<std::uint8_t> cells;  ///< the heights of all, then their areas, then their connections
};

struct TileCache {
    std::endian order = std::endian::native;
    MeshOptions options;
    CacheSettings settings;
    std::vector<Bytes> layers;  ///< as stored, since decoding makes them hundreds of times as long
};

/// The layers point into `data`.
Result<TileCache> parse_tile_cache(Bytes data);
Result<CacheLayer> decode_layer(Bytes stored);

}  // namespace vicinity::io::detail
