#include "vicinity/io/level.hpp"

#include <algorithm>
#include <utility>

#include "vicinity/io/detail/file.hpp"
#include "vicinity/io/detail/file_kind.hpp"
#include "vicinity/io/detail/flax_reader.hpp"
#include "vicinity/io/detail/folder.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/reading.hpp"
#include "vicinity/io/detail/server_files.hpp"
#include "vicinity/io/detail/set_reader.hpp"

namespace vicinity::io {

using namespace detail;
namespace fs = std::filesystem;

namespace {

Bytes bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text.data(), text.size()));
}

/// A long file that is no navmesh is refused on its first bytes, without reading the rest.
Result<std::string> read_if_navmesh(const fs::path& path) {
    return read_file_if(path, max_file_bytes, [](std::string_view start) {
        return kind_of(bytes_of(start), start.size()) != FileKind::other ||
               packing_of(bytes_of(start)) != Packing::none;
    });
}

Result<Tile> parse_map_tile(Bytes data, const ReadingHooks& hooks) {
    if (hooks.unpack != nullptr && packing_of(data) == Packing::gzip) {
        auto level = hooks.unpack(data, {});
        if (!level) return level.error();
        if (level->format != "mmtile") return refusal("inside the gzip is no tile of a server's map");
        return std::move(level->tiles[0].tile);
    }
    auto parsed = parse_mmtile(data);
    if (!parsed) return explain_lookalike(data).value_or(parsed.error());
    return std::move(parsed->tile);
}

Result<Tile> read_map_tile(const fs::path& path, Occupancy& occupancy, const ReadingHooks& hooks) {
    std::error_code ignored;
    if (fs::is_other(path, ignored)) return refusal(path.string(), ": not a regular file");
    const auto contents = read_if_navmesh(path);
    if (!contents) return contents.error();

    auto tile = parse_map_tile(bytes_of(*contents), hooks);
    if (!tile) return refusal(path.string(), ": ", tile.error());
    if (const auto fault = occupancy.claim(*tile, TileRef::none)) return refusal(path.string(), ": ", *fault);
    return tile;
}

std::optional<Error> add_map_tiles(const fs::path& map, Level& level, const ReadingHooks& hooks) {
    const auto paths = tiles_of_map(map);
    if (!paths) return refusal(map.string(), ": ", paths.error());

    std::uint64_t total_size = 0;
    for (const fs::path& path : *paths) {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(path, error);
        if (!error && size <= max_file_bytes) total_size += size;
    }
    if (total_size > max_map_bytes) {
        return refusal(map.string(), ": its tiles take ", total_size, " bytes, over the limit of ",
                       max_map_bytes);
    }

    // A server holds some of a map's tiles at a time, so its maxTiles need not cover them all.
    level.options.max_tiles = std::max(level.options.max_tiles, static_cast<std::uint32_t>(paths->size()));
    Occupancy occupancy(level.options);
    for (const fs::path& path : *paths) {
        if (hooks.progress) hooks.progress(level.tiles.size() + level.skipped.size(), paths->size());
        if (auto tile = read_map_tile(path, occupancy, hooks)) {
            level.tiles.push_back({std::move(*tile)});
        } else {
            level.skipped.push_back(tile.error());
        }
    }
    return std::nullopt;
}

}  // namespace

Result<Level> parse_level(std::span<const std::byte> data) {
    if (data.size() > max_file_bytes) {
        return refusal("the size is ", data.size(), " bytes, over the limit of ", max_file_bytes);
    }
    switch (kind_of(data, data.size())) {
        case FileKind::tile: return single_tile_level(parse_tile(data), "tile");
        case FileKind::set: return parse_set(data);
        case FileKind::mmap: return parse_mmap(data);
        case FileKind::mmtile: return single_tile_level(parse_mmtile(data), "mmtile");
        case FileKind::flax: return parse_flax(data);
        case FileKind::other: break;
    }
    return not_a_navmesh(data);
}

Result<Level> read_level(const fs::path& path) {
    return detail::read_level(path, {});
}

Result<std::vector<fs::path>> list_levels(const fs::path& path) {
    return detail::list_levels(path, {});
}

Result<Level> detail::read_level(const fs::path& path, const ReadingHooks& hooks) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored))
        return refusal(path.string(), ": this is a folder; name one file in it");
    const auto contents = read_if_navmesh(path);
    if (!contents) return contents.error();

    const Bytes data = bytes_of(*contents);
    auto level = hooks.unpack != nullptr && packing_of(data) != Packing::none
                     ? hooks.unpack(data, hooks.progress)
                     : parse_level(data);
    if (!level) return refusal(path.string(), ": ", level.error());
    level->name = path.string();
    for (Error& error : level->skipped) error = refusal(level->name, ": ", error);
    if (level->format == "mmap") {
        if (const auto fault = add_map_tiles(path, *level, hooks)) return *fault;
    }
    return level;
}

Result<std::vector<fs::path>> detail::list_levels(const fs::path& path, const ReadingHooks& hooks) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) return refusal(path.string(), ": cannot read: ", error.message());
    if (fs::is_directory(status)) return levels_in_folder(path, hooks.can_unpack);
    return Paths{path};
}

}  // namespace vicinity::io
