#include <cstring>

#include "harness/subjects/loaded_level.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/tile_cache.hpp"

#ifdef VICINITY_WITH_TILE_CACHE
#include <DetourNavMeshBuilder.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>

#include <cstring>
#include <memory_resource>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/subject.hpp"
#endif

namespace vicinity::subjects {

using namespace io::detail;

namespace {

/// A tile, or none if the layer has no ground; or else why the builder gave up on it.
struct Built {
    std::optional<Tile> tile;
    std::optional<Error> excuse;
};

#ifdef VICINITY_WITH_TILE_CACHE

/// The builder overruns its arrays on layers that are only intricate, such as a comb of 17 teeth. Here that
/// harms nothing, and a build that is abandoned leaks nothing.
class Arena final : public dtTileCacheAlloc {
    void* alloc(std::size_t size) override {
        constexpr std::size_t slack = 8192;
        return static_cast<char*>(std::memset(memory_.allocate(size + 2 * slack), 0, size + 2 * slack)) +
               slack;
    }
    void free(void* /*memory*/) override {}

    std::pmr::monotonic_buffer_resource memory_;
};

/// The cells have been decoded already.
class Copier final : public dtTileCacheCompressor {
    int maxCompressedSize(int size) override { return size; }
    dtStatus compress(const unsigned char* /*from*/, int /*size*/, unsigned char* /*to*/, int /*room*/,
                      int* /*written*/) override {
        return DT_FAILURE;
    }
    dtStatus decompress(const unsigned char* from, int size, unsigned char* to, int room,
                        int* written) override {
        std::copy_n(from, *written = std::min(size, room), to);
        return DT_SUCCESS;
    }
};

class MakeWalkable final : public dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams* tile, unsigned char* /*areas*/, unsigned short* flags) override {
        std::fill_n(flags, tile->polyCount, 1);
    }
};

/// In cell (0, 0), where no sum of Detour's can overflow.
std::vector<unsigned char> data_of(const CacheLayer& layer) {
    const auto& [low, high] = std::pair(layer.bounds_min, layer.bounds_max);
    const dtTileCacheLayerHeader header{.magic = DT_TILECACHE_MAGIC,
                                        .version = DT_TILECACHE_VERSION,
                                        .bmin = {low.x, low.y, low.z},
                                        .bmax = {high.x, high.y, high.z},
                                        .width = layer.width,
                                        .height = layer.depth};
    std::vector<unsigned char> data(sizeof(header) + layer.cells.size());
    std::memcpy(data.data(), &header, sizeof(header));
    std::memcpy(&data[sizeof(header)], layer.cells.data(), layer.cells.size());
    return data;
}

Result<Built> build(const CacheSettings& settings, const CacheLayer& layer) {
    const dtTileCacheParams params{{settings.origin.x, settings.origin.y, settings.origin.z},
                                   settings.cell_size,
                                   settings.cell_height,
                                   settings.width,
                                   settings.depth,
                                   settings.walkable_height,
                                   settings.walkable_radius,
                                   settings.walkable_climb,
                                   settings.simplification_error,
                                   1,
                                   1};
    std::vector<unsigned char> data = data_of(layer);
    Arena arena;
    Copier copier;
    MakeWalkable process;
    const std::unique_ptr<dtTileCache, void (*)(dtTileCache*)> cache(dtAllocTileCache(), dtFreeTileCache);
    DetourMesh mesh(DetourMesh::fit({.max_tiles = 1}));
    dtStatus status = 0;
    try {
        guarded([&] {
            dtCompressedTileRef ref = 0;
            status = cache->init(&params, &arena, &copier, &process);
            if (dtStatusSucceed(status))
                status = cache->addTile(data.data(), static_cast<int>(data.size()), 0, &ref);
            if (dtStatusSucceed(status)) status = cache->buildNavMeshTile(ref, &mesh.mesh());
        });
    } catch (const SubjectCrash& crash) {
        return refusal("in building it, ", crash.what());
    }
    if (dtStatusFailed(status))
        return Built{{},
                     refusal("DetourTileCache gives up on it, with the status ", Hex{status},
                             ". Smaller tiles may help")};

    const dtMeshTile* const made = mesh.mesh().getTileAt(0, 0, 0);
    if (made == nullptr) return Built{};
    auto parsed = io::parse_tile(std::as_bytes(std::span(made->data, made->dataSize)));
    if (!parsed) return refusal("DetourTileCache builds a broken tile of it: ", parsed.error());
    return Built{std::move(parsed->tile)};
}

#else

Result<Built> build(const CacheSettings& /*settings*/, const CacheLayer& /*layer*/) {
    return refusal(
        "this build has no DetourTileCache to build it with. Install Debian's librecast-dev, and configure "
        "again");
}

#endif

}  // namespace

Result<io::Level> build_tile_cache(Bytes data, const OnProgress& progress) {
    const auto cache = parse_tile_cache(data);
    if (!cache) return cache.error();
    io::Level level{.format = "tile-cache", .byte_order = cache->order, .options = cache->options};
    Occupancy occupancy(level.options);
    for (std::size_t index = 0; index < cache->layers.size(); ++index) {
        if (progress) progress(index, cache->layers.size());
        const auto refuse = [index](const Error& why) {
            return refusal("tile cache record ", index, ": ", why);
        };
        const auto layer = decode_layer(cache->layers[index]);
        if (!layer) return refuse(layer.error());
        const Tile place{layer->x, layer->y, layer->layer};
        auto built = build(cache->settings, *layer);
        if (!built) return refuse(tile_refusal(place, built.error()));
        if (const std::optional<Error>& excuse = built->excuse)
            level.skipped.push_back(refuse(tile_refusal(place, *excuse)));
        std::optional<Tile>& tile = built->tile;
        if (!tile) continue;

        tile->x = place.x;
        tile->y = place.y;
        tile->layer = place.layer;
        if (const auto fault = occupancy.claim(*tile, TileRef::none)) return refuse(*fault);
        level.tiles.push_back({std::move(*tile)});
    }
    return level;
}

}  // namespace vicinity::subjects
