#include <DetourNavMeshBuilder.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>

#include <algorithm>
#include <utility>

#include "baking.hpp"

namespace vicinity::samples {
namespace {

/// The cache lives only while a level is baked.
struct NoCompression final : dtTileCacheCompressor {
    int maxCompressedSize(int size) override { return size; }

    dtStatus compress(const unsigned char* from, int size, unsigned char* to, int /*room*/,
                      int* written) override {
        std::copy_n(from, *written = size, to);
        return DT_SUCCESS;
    }

    dtStatus decompress(const unsigned char* from, int size, unsigned char* to, int room,
                        int* written) override {
        return compress(from, std::min(size, room), to, room, written);
    }
};

struct MakeWalkable final : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams* tile, unsigned char* /*areas*/, unsigned short* flags) override {
        std::fill_n(flags, tile->polyCount, walkable_flag);
    }
};

void add_layer(dtTileCache& cache, const Patch& patch, const rcHeightfieldLayer& layer, int number) {
    const auto byte = [](int value) { return static_cast<unsigned char>(value); };
    dtTileCacheLayerHeader header{DT_TILECACHE_MAGIC, DT_TILECACHE_VERSION, patch.column, patch.row, number};
    rcVcopy(header.bmin, layer.bmin);
    rcVcopy(header.bmax, layer.bmax);
    header.hmin = static_cast<unsigned short>(layer.hmin);
    header.hmax = static_cast<unsigned short>(layer.hmax);
    header.width = byte(layer.width);
    header.height = byte(layer.height);
    header.minx = byte(layer.minx);
    header.maxx = byte(layer.maxx);
    header.miny = byte(layer.miny);
    header.maxy = byte(layer.maxy);

    unsigned char* data = nullptr;
    int size = 0;
    require(dtStatusSucceed(dtBuildTileCacheLayer(cache.getCompressor(), &header, layer.heights, layer.areas,
                                                  layer.cons, &data, &size)) &&
                dtStatusSucceed(cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)),
            "cache a layer");
}

}  // namespace

std::vector<std::string> bake_through_cache(const Level& level, const std::vector<Patch>& patches,
                                            dtNavMeshParams grid) {
    constexpr int most_tiles = 1024;
    const dtTileCacheParams settings{{grid.orig[0], grid.orig[1], grid.orig[2]},
                                     cell_size,
                                     cell_height,
                                     tile_cells,
                                     tile_cells,
                                     agent_height,
                                     agent_radius,
                                     agent_climb,
                                     edge_error,
                                     most_tiles,
                                     static_cast<int>(level.cylinders.size())};
    grid.maxTiles = grid.maxPolys = most_tiles;
    dtTileCacheAlloc allocator;
    NoCompression compressor;
    MakeWalkable process;
    const auto cache = owned(dtAllocTileCache(), dtFreeTileCache);
    const auto mesh = owned(dtAllocNavMesh(), dtFreeNavMesh);
    require(dtStatusSucceed(cache->init(&settings, &allocator, &compressor, &process)) &&
                dtStatusSucceed(mesh->init(&grid)),
            "make a tile cache");

    for (const Patch& patch : patches) {
        rcContext context(false);
        const auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        const auto layers = owned(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
        find_open_ground(context, level, patch, *open);
        require(rcBuildHeightfieldLayers(&context, *open, patch.border, height_cells, *layers),
                "find layers");
        for (int i = 0; i < layers->nlayers; ++i) add_layer(*cache, patch, layers->layers[i], i);
        require(dtStatusSucceed(cache->buildNavMeshTilesAt(patch.column, patch.row, mesh.get())),
                "build a tile");
    }
    for (const Cylinder& cylinder : level.cylinders) {
        require(
            dtStatusSucceed(cache->addObstacle(cylinder.base.data(), cylinder.radius, agent_height, nullptr)),
            "add an obstacle");
        for (bool is_done = false; !is_done;)
            require(dtStatusSucceed(cache->update(0, mesh.get(), &is_done)), "rebuild a tile");
    }

    std::vector<std::string> tiles;
    for (int i = 0; i < mesh->getMaxTiles(); ++i) {
        const dtMeshTile& tile = *std::as_const(*mesh).getTile(i);
        if (tile.header != nullptr) tiles.emplace_back(tile.data, tile.data + tile.dataSize);
    }
    return tiles;
}

}  // namespace vicinity::samples
