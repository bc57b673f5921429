#include "vicinity/io/detail/tile_cache.hpp"

#include <cmath>
#include <utility>

#include "vicinity/io/detail/fastlz.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

constexpr std::uint32_t layer_magic = 0x44544c52;  // DTLR
constexpr std::size_t cache_header_size = 92;
constexpr std::size_t record_prefix_size = 8;
constexpr std::size_t layer_header_size = 56;

/// Keeps every coordinate that the builder works out well within what Detour takes.
constexpr float longest = 1e12F;

std::optional<Error> check_settings(const CacheSettings& settings) {
    for (const auto& [name, length] : {std::pair{"cs", settings.cell_size},
                                       {"ch", settings.cell_height},
                                       {"walkableHeight", settings.walkable_height},
                                       {"walkableRadius", settings.walkable_radius},
                                       {"walkableClimb", settings.walkable_climb},
                                       {"maxSimplificationError", settings.simplification_error}}) {
        if (std::isnan(length) || length < 0 || length > longest)
            return refusal(name, " is ", length, ", not 0 to ", longest);
    }
    // The builder divides by both, and keeps the climb in cells in an int.
    if (settings.cell_size < 1 / longest || settings.walkable_climb >= settings.cell_height * 1e9F)
        return refusal("cs is ", settings.cell_size, " and ch is ", settings.cell_height,
                       ", which leave cells no size");
    return std::nullopt;
}

/// The builder follows a connection without asking whether there is a cell there.
std::optional<Error> check_cells(const CacheLayer& layer) {
    const std::size_t count = layer.cells.size() / 3;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t x = i % layer.width;
        const std::size_t z = i / layer.width;
        const unsigned area = layer.cells[count + i];
        const unsigned off_grid = (x == 0 ? 1U : 0U) | (z + 1 == layer.depth ? 2U : 0U) |
                                  (x + 1 == layer.width ? 4U : 0U) | (z == 0 ? 8U : 0U);
        if (area != 0 && (layer.cells[2 * count + i] & off_grid) != 0)
            return refusal("cell (", x, ", ", z, ") is connected to one outside the layer");
    }
    return std::nullopt;
}

}  // namespace

Result<TileCache> parse_tile_cache(Bytes data) {
    const auto order = find_magic(data, tile_cache_magic);
    if (!order) return refusal("not a tile cache: it lacks the magic TSET");
    if (data.size() < cache_header_size) {
        return refusal("the tile cache is cut short: its size is ", data.size(),
                       " bytes, and its header takes ", cache_header_size);
    }
    ByteReader in(data, *order, sizeof(tile_cache_magic));
    const auto version = in.read<std::uint32_t>();
    const auto count = in.read<std::int32_t>();
    if (version != 1) return refusal("the tile cache's version is ", version, ", not 1");
    if (count < 0 || std::cmp_greater(count, max_tile_slots))
        return refusal("the tile cache's numTiles is ", count, ", not 0 to ", max_tile_slots);

    const GridParams grid = GridParams::read(in);
    TileCache cache{
        *order, grid.options(grid.fits_narrow_refs() ? RefLayout::narrow(grid.max_tiles, grid.max_polygons)
                                                     : stock_wide_refs)};
    CacheSettings& settings = cache.settings;
    in.read_into(settings.origin.x, settings.origin.y, settings.origin.z, settings.cell_size,
                 settings.cell_height, settings.width, settings.depth, settings.walkable_height,
                 settings.walkable_radius, settings.walkable_climb, settings.simplification_error);
    if (const auto fault = validate(cache.options)) return refusal("the tile cache's ", *fault);
    if (const auto fault = check_settings(settings)) return refusal("the tile cache's ", *fault);

    Bytes rest = data.subspan(cache_header_size);
    for (std::int32_t index = 0; index < count; ++index) {
        if (rest.size() < record_prefix_size)
            return refusal("numTiles is ", count, ", but the tile cache is cut short at record ", index);
        ByteReader record(rest, *order);
        const auto ref = record.read<std::uint32_t>();
        const auto size = record.read<std::int32_t>();
        rest = record.rest();
        if (ref == 0 || size == 0) break;
        if (size < 0 || std::cmp_greater(size, rest.size())) {
            return refusal("record ", index, ": dataSize is ", size, ", but ", rest.size(),
                           " bytes are left. The tile cache is cut short or damaged");
        }
        cache.layers.push_back(rest.first(size));
        rest = rest.subspan(size);
    }
    if (!rest.empty()) {
        return refusal(rest.size(), " bytes follow the tile cache's last layer, record ",
                       std::ssize(cache.layers) - 1, ". It is damaged");
    }
    return cache;
}

Result<CacheLayer> decode_layer(Bytes stored) {
    const auto order = find_magic(stored, layer_magic);
    if (!order || stored.size() < layer_header_size)
        return refusal("its ", stored.size(),
                       " bytes do not start with a layer's header, which has the magic DTLR");
    ByteReader in(stored, *order, sizeof(layer_magic));
    if (const auto version = in.read<std::uint32_t>(); version != 1)
        return refusal("the layer's version is ", version, ", not 1");

    CacheLayer layer;
    in.read_into(layer.x, layer.y, layer.layer);
    const auto refuse = [&layer](const auto&... parts) {
        return refusal("tile (", layer.x, ", ", layer.y, ") layer ", layer.layer, ": ", parts...);
    };
    for (Vec3* bound : {&layer.bounds_min, &layer.bounds_max}) {
        in.read_into(bound->x, bound->y, bound->z);
        for (const float coordinate : {bound->x, bound->y, bound->z}) {
            if (std::isnan(coordinate) || std::abs(coordinate) > longest)
                return refuse("a bound is ", coordinate, ", not within ", longest);
        }
    }
    in.skip(4);  // the range of heights, which only obstacles need
    in.read_into(layer.width, layer.depth);
    if (layer.width == 0 || layer.depth == 0)
        return refuse("it is ", layer.width, " by ", layer.depth, " cells");

    auto cells = decode_fastlz(stored.subspan(layer_header_size), std::size_t{3} * layer.width * layer.depth);
    if (!cells) return refuse("its cells are damaged, or not compressed with FastLZ: ", cells.error());
    layer.cells = std::move(*cells);
    if (const auto fault = check_cells(layer)) return refuse(*fault);
    return layer;
}

}  // namespace vicinity::io::detail
