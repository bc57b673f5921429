#include "vicinity/io/detail/level_builder.hpp"

#include <algorithm>
#include <utility>

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

constexpr std::uint64_t values_of(unsigned bits) {
    return std::uint64_t{1} << bits;
}

}  // namespace

GridParams GridParams::read(ByteReader& in) {
    GridParams grid;
    in.read_into(grid.origin.x, grid.origin.y, grid.origin.z, grid.tile_width, grid.tile_depth,
                 grid.max_tiles, grid.max_polygons);
    return grid;
}

bool GridParams::fits_narrow_refs() const {
    return max_polygons >= 0 && !validate(MeshOptions{.refs = RefLayout::narrow(max_tiles, max_polygons)});
}

MeshOptions GridParams::options(const RefLayout& refs) const {
    const auto slots =
        std::min(static_cast<std::uint64_t>(std::max(max_tiles, 1)), values_of(refs.tile_bits));
    return {origin, tile_width, tile_depth, static_cast<std::uint32_t>(slots), refs};
}

RefFields RefFields::of(TileRef ref, const RefLayout& layout) {
    const auto bits = static_cast<std::uint64_t>(ref);
    return {.salt = bits >> (layout.tile_bits + layout.polygon_bits),
            .slot = (bits >> layout.polygon_bits) % values_of(layout.tile_bits),
            .polygon = bits % values_of(layout.polygon_bits)};
}

TileRef RefFields::joined(const RefLayout& layout) const {
    return TileRef{(salt << layout.tile_bits | slot) << layout.polygon_bits | polygon};
}

Occupancy::Occupancy(const MeshOptions& options)
    : refs_(options.refs),
      slot_count_(std::min<std::uint64_t>({options.max_tiles, values_of(refs_.tile_bits), max_tile_slots})) {}

std::optional<Error> Occupancy::check_ref(TileRef ref) const {
    const RefFields fields = RefFields::of(ref, refs_);
    if (fields.polygon != 0) return refusal("has polygon index ", fields.polygon, ", not 0");
    if (fields.salt == 0 || fields.salt >= values_of(refs_.salt_bits)) {
        return refusal("has salt ", fields.salt, ", not 1 to ", values_of(refs_.salt_bits) - 1);
    }
    if (fields.slot >= slot_count_) {
        return refusal("names slot ", fields.slot, ", but there are ", slot_count_, " slots");
    }
    if (is_taken(fields.slot)) return refusal("names slot ", fields.slot, ", which another tile has");
    return std::nullopt;
}

std::optional<Error> Occupancy::claim(const Tile& tile, TileRef ref) {
    if (tile.polygons.size() > values_of(refs_.polygon_bits)) {
        return tile_refusal(tile, "polyCount is ", tile.polygons.size(), ", but refs have room for ",
                            values_of(refs_.polygon_bits), " polygons a tile");
    }
    if (places_.size() == slot_count_)
        return tile_refusal(tile, "all ", slot_count_, " tile slots are taken");
    if (ref != TileRef::none) {
        if (const auto fault = check_ref(ref)) {
            return tile_refusal(tile, "tileRef ", Hex{static_cast<std::uint64_t>(ref)}, " ", *fault);
        }
    }
    if (!places_.insert({tile.x, tile.y, tile.layer}).second) {
        return tile_refusal(tile, "another tile has the same x, y and layer");
    }
    if (ref != TileRef::none) slots_.insert(RefFields::of(ref, refs_).slot);
    return std::nullopt;
}

Result<Level> single_tile_level(Result<ParsedTile> parsed, const char* format) {
    if (!parsed) return parsed.error();
    Tile& tile = parsed->tile;
    const auto polygon_count = static_cast<std::uint32_t>(tile.polygons.size());
    const MeshOptions options{
        .origin = tile.bounds_min,
        .tile_width = tile.bounds_max.x - tile.bounds_min.x,
        .tile_depth = tile.bounds_max.z - tile.bounds_min.z,
        .max_tiles = 1,
        .refs = parsed->format.ref_bits == 32 ? RefLayout::narrow(1, polygon_count) : stock_wide_refs};
    if (const auto fault = validate(options))
        return tile_refusal(tile, "by its bounds and polyCount, ", *fault);
    if (const auto fault = Occupancy(options).claim(tile, TileRef::none)) return *fault;

    Level level{.format = format, .byte_order = parsed->format.byte_order, .options = options};
    level.tiles.push_back({std::move(tile)});
    return level;
}

}  // namespace vicinity::io::detail
