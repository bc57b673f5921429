#include <algorithm>

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::io {

using namespace detail;

namespace {

/// The options that a reader will find. A set stores no ref layout, so this is the nearest that it can imply.
MeshOptions storable(MeshOptions options) {
    RefLayout& refs = options.refs;
    if (refs.width() == 64 && refs != mangos_wide_refs) refs = stock_wide_refs;
    const std::uint32_t slots = 1U << refs.tile_bits;
    // A 32-bit Detour takes the tile bits from maxTiles.
    const std::uint32_t fewest = refs.width() == 32 ? slots / 2 + 1 : 1;
    options.max_tiles = std::clamp(options.max_tiles, fewest, slots);
    return options;
}

/// Every tile's ref in the file, once it is sure that the tiles can share a mesh.
Result<std::vector<TileRef>> assign_refs(const Level& level, const MeshOptions& stored) {
    Occupancy occupancy(level.options);
    for (const auto& [tile, ref] : level.tiles) {
        if (const auto fault = occupancy.claim(tile, ref)) return *fault;
    }

    std::vector<TileRef> refs;
    Occupancy stored_occupancy(stored);
    std::uint64_t free_slot = 0;
    for (const auto& [tile, ref] : level.tiles) {
        RefFields fields = RefFields::of(ref, level.options.refs);
        if (ref == TileRef::none) {
            while (occupancy.is_taken(free_slot)) ++free_slot;
            fields = {.salt = 1, .slot = free_slot++};
        }
        if (fields.salt >> stored.refs.salt_bits != 0) {
            return tile_refusal(tile, "salt is ", fields.salt, ", but a set's refs have ",
                                stored.refs.salt_bits, " bits for it");
        }
        refs.push_back(fields.joined(stored.refs));
        if (const auto fault = stored_occupancy.claim(tile, refs.back())) return *fault;
    }
    return refs;
}

void append_header(std::vector<std::byte>& out, const MeshOptions& options, std::size_t tile_count) {
    append(out, set_magic, detour_set_version, static_cast<std::uint32_t>(tile_count));
    append(out, options.origin.x, options.origin.y, options.origin.z, options.tile_width, options.tile_depth);
    append(out, options.max_tiles, std::uint32_t{1} << options.refs.polygon_bits);
}

void append_prefix(std::vector<std::byte>& out, TileRef ref, std::size_t tile_size, unsigned ref_bits) {
    const auto size = static_cast<std::uint32_t>(tile_size);
    if (ref_bits == 32) {
        append(out, static_cast<std::uint32_t>(ref), size);
    } else {
        constexpr std::uint32_t padding = 0;
        append(out, static_cast<std::uint64_t>(ref), size, padding);
    }
}

}  // namespace

Result<std::vector<std::byte>> write_level(const Level& level) {
    if (const auto fault = validate(level.options)) return *fault;
    const MeshOptions stored = storable(level.options);
    const auto refs = assign_refs(level, stored);
    if (!refs) return refs.error();

    std::vector<std::byte> out;
    append_header(out, stored, level.tiles.size());
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const auto data = write_tile(level.tiles[i].tile, stored.refs.width());
        if (!data) return data.error();
        append_prefix(out, (*refs)[i], data->size(), stored.refs.width());
        if (out.size() + data->size() > max_file_bytes) {
            return refusal("the set's size would be over the limit of ", max_file_bytes, " bytes");
        }
        out.insert(out.end(), data->begin(), data->end());
    }
    return out;
}

}  // namespace vicinity::io
