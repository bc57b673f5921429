#include "vicinity/io/tile_data.hpp"

#include "vicinity/io/detail/detour_safety.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/tile_reader.hpp"
#include "vicinity/io/detail/tile_writer.hpp"

namespace vicinity::io {

using namespace detail;

namespace {

std::optional<Error> check_ref_bits(unsigned ref_bits) {
    if (ref_bits == 32 || ref_bits == 64) return std::nullopt;
    return refusal("ref_bits is ", ref_bits, ", not 32 or 64");
}

/// Names the variants that we read and Detour does not.
std::optional<Error> check_variant(Bytes data) {
    const auto order = find_magic(data, tile_magic);
    if (!order) return std::nullopt;
    const auto version = ByteReader(data, *order, sizeof(tile_magic)).read<std::uint32_t>();
    constexpr std::string_view advice = "; parse_tile and write_tile convert it for Detour";
    if (is_known(TileVersion{version}) && TileVersion{version} != TileVersion::detour) {
        if (TileVersion{version} == TileVersion::no_layer)
            return refusal("the tile's version is 6, not 7", advice);
        return refusal("the tile's version is recast4j's ", Hex{version}, ", not 7", advice);
    }
    if (*order != std::endian::native) return refusal("the tile's byte order is not this machine's", advice);
    return std::nullopt;
}

}  // namespace

Result<ParsedTile> parse_tile(std::span<const std::byte> data) {
    return read_tile(data, {});
}

std::optional<Error> check_tile_data(std::span<const std::byte> data, unsigned ref_bits) {
    return check_tile_data(data, ref_bits, ~std::uint32_t{0});
}

std::optional<Error> check_tile_data(std::span<const std::byte> data, unsigned ref_bits,
                                     std::uint32_t max_polygons) {
    if (auto fault = check_ref_bits(ref_bits)) return fault;
    if (auto fault = check_variant(data)) return fault;
    const auto parsed = read_tile(data, {ref_bits, detour_corners});
    if (!parsed) return parsed.error();
    const Tile& tile = parsed->tile;
    if (tile.polygons.size() > max_polygons)
        return tile_refusal(tile, "polyCount is ", tile.polygons.size(), ", but maxPolys is ", max_polygons);
    if (const auto hazard = find_hazard(tile)) return tile_refusal(tile, hazard->error);
    return std::nullopt;
}

Result<std::vector<std::byte>> write_tile(const Tile& tile, unsigned ref_bits) {
    if (const auto fault = check_ref_bits(ref_bits)) return *fault;
    if (const auto fault = validate(tile)) return tile_refusal(tile, *fault);
    Tile complete = tile;
    complete_for_detour(complete);
    if (const auto hazard = check_for_detour(complete)) return tile_refusal(tile, hazard->error);
    return encode_tile(complete, ref_bits);
}

}  // namespace vicinity::io
