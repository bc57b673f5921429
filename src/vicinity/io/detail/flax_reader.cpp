#include "vicinity/io/detail/flax_reader.hpp"

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

constexpr std::uint32_t flax_magic = 0x46574643;
constexpr std::size_t flax_header_size = 12;
constexpr std::size_t flax_record_size = 16;

/// Where an asset keeps its data. The address is 0 if it is not of the version and the shape that we know.
struct FlaxChunk {
    explicit FlaxChunk(Bytes start) {
        ByteReader in(start, std::endian::little, 4);
        const auto version = in.read<std::uint32_t>();
        in.skip(16);
        const auto assets = in.read<std::uint32_t>();
        in.skip(148);
        if (version == 9 && assets == 1 && in.read<std::uint32_t>() != 0) in.read_into(address, size);
    }

    std::uint32_t address = 0;
    std::uint32_t size = 0;
};

}  // namespace

bool is_flax_asset(Bytes start) {
    return find_magic(start, flax_magic) == std::endian::little;
}

bool is_flax_navmesh(Bytes start) {
    const FlaxChunk chunk(start);
    return is_flax_asset(start) && chunk.address < start.size() && find_magic(start, 1, chunk.address) &&
           find_magic(start, tile_magic, chunk.address + flax_header_size + flax_record_size);
}

Result<Level> parse_flax(Bytes data) {
    const FlaxChunk chunk(data);
    if (chunk.size > data.size() - chunk.address)
        return refusal("Flax's asset is cut short: its size is ", data.size(), " bytes, not ",
                       std::uint64_t{chunk.address} + chunk.size);
    ByteReader in(data.subspan(chunk.address, chunk.size), std::endian::little, 4);
    const auto tile_size = in.read<float>();
    const auto count = in.read<std::uint32_t>();

    Level level{.format = "flax", .byte_order = std::endian::little};
    std::size_t most_polygons = 1;
    unsigned ref_bits = 32;
    for (std::uint32_t index = 0; index < count; ++index) {
        in.skip(flax_record_size - 4);  // the tile repeats its place
        const auto size = in.read<std::uint32_t>();
        if (size == 0 || size > in.rest().size())
            return refusal("record ", index, " of ", count, ": its size is ", size, ", and ",
                           in.rest().size(), " bytes are left");
        auto parsed = parse_tile(in.rest().first(size));
        if (!parsed) return refusal("record ", index, ": ", parsed.error());
        in.skip(size);
        ref_bits = std::max(ref_bits, parsed->format.ref_bits);
        most_polygons = std::max(most_polygons, parsed->tile.polygons.size());
        level.tiles.push_back({std::move(parsed->tile)});
    }
    if (!in.rest().empty())
        return refusal("the count of tiles is ", count, ", but ", in.rest().size(),
                       " bytes follow that many");

    // The engine sizes its refs as it runs.
    const GridParams grid{{},
                          tile_size,
                          tile_size,
                          static_cast<std::int32_t>(std::max(count, 1U)),
                          static_cast<std::int32_t>(most_polygons)};
    level.options = grid.options(ref_bits == 32 && grid.fits_narrow_refs()
                                     ? RefLayout::narrow(grid.max_tiles, grid.max_polygons)
                                     : stock_wide_refs);
    if (const auto fault = validate(level.options)) return refusal("the asset's ", *fault);
    Occupancy occupancy(level.options);
    for (const StoredTile& stored : level.tiles)
        if (const auto fault = occupancy.claim(stored.tile, TileRef::none)) return *fault;
    return level;
}

}  // namespace vicinity::io::detail
