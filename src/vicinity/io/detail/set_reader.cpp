#include "vicinity/io/detail/set_reader.hpp"

#include <algorithm>
#include <utility>

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/tile_reader.hpp"

namespace vicinity::io::detail {
namespace {

constexpr std::uint32_t habitat_version = 2;
constexpr std::uint32_t recast4j_version = 0x8801;
constexpr std::uint32_t recast4j_version_with_corners = 0x8802;

constexpr std::size_t bare_header_size = 8 + GridParams::stored_size;
constexpr std::size_t habitat_settings_size = 56;

constexpr const char* unvanquished =
    ". Unvanquished's .navMesh files have such versions, and are tile caches of a layout of their own: save "
    "the game's dtNavMesh as a set";

constexpr std::uint32_t titanfall_version = 5;
constexpr const char* titanfall =
    ". Titanfall 2's .nm files have it, as Northstar's do. Their tiles come from an altered Detour, and "
    "cannot be read";

/// What stands before each tile, by its size: a ref, the tile's size, and perhaps padding.
enum class Prefix : std::uint8_t { narrow = 8, wide_packed = 12, wide_padded = 16 };

constexpr std::size_t size_of(Prefix prefix) {
    return static_cast<std::size_t>(prefix);
}

struct SetHeader {
    std::endian order = std::endian::native;
    std::uint32_t version = 0;
    std::int32_t tile_count = 0;
    GridParams grid;
    const char* format = "mset";
    std::optional<unsigned> corners;
    std::optional<Prefix> prefix;
    /// All that follows the header.
    Bytes body;
};

struct Record {
    TileRef ref;
    Bytes tile;
};

Result<SetHeader> read_set_header(Bytes data) {
    const auto order = find_magic(data, set_magic);
    const std::size_t magic_size = order ? sizeof(set_magic) : 0;
    SetHeader header{.order =
                         order.value_or(find_magic(data, detour_set_version).value_or(std::endian::native))};
    if (!order) header.format = "bare-set";
    ByteReader in(data, header.order, magic_size);
    in.read_into(header.version, header.tile_count);
    header.grid = GridParams::read(in);

    std::size_t size = magic_size + bare_header_size;
    if (header.version == habitat_version) {
        header.format = "habitat-set";
        size += habitat_settings_size;
    } else if (header.version == recast4j_version || header.version == recast4j_version_with_corners) {
        header.format = "recast4j-set";
        header.prefix = Prefix::wide_packed;
        if (header.version == recast4j_version_with_corners) {
            header.corners = in.read<std::uint32_t>();
            size += sizeof(std::uint32_t);
        }
    } else if (header.version != detour_set_version && data.size() >= size) {
        return refusal("the set's version is ", header.version,
                       ", not 1, habitat-sim's 2, or recast4j's 0x8801 or 0x8802",
                       header.version == titanfall_version                        ? titanfall
                       : header.version > habitat_version && header.version < 100 ? unvanquished
                                                                                  : "");
    }
    if (data.size() < size) {
        return refusal("the set is cut short: its size is ", data.size(), " bytes, and its header takes ",
                       size);
    }
    header.body = data.subspan(size);

    if (header.tile_count < 0 || std::cmp_greater(header.tile_count, max_tile_slots)) {
        return refusal("numTiles is ", header.tile_count, ", not 0 to ", max_tile_slots);
    }
    if (header.corners && (*header.corners < 3 || *header.corners > max_corners)) {
        return refusal("maxVertsPerPoly is ", static_cast<std::int32_t>(*header.corners), ", not 3 to ",
                       max_corners);
    }
    return header;
}

/// Nothing records the prefix: it shows in where the first tile starts.
Result<Prefix> find_prefix(const SetHeader& header) {
    if (header.prefix) return *header.prefix;
    const Bytes body = header.body;

    // Padding may hold anything, even the magic, so look first for a magic with a version behind it.
    for (const bool with_version : {true, false}) {
        for (const Prefix prefix : {Prefix::narrow, Prefix::wide_packed, Prefix::wide_padded}) {
            const auto order = find_magic(body, tile_magic, size_of(prefix));
            if (!order) continue;
            const auto version =
                ByteReader(body, *order, size_of(prefix) + sizeof(tile_magic)).read<std::uint32_t>();
            if (!with_version || is_known(TileVersion{version})) return prefix;
        }
    }
    const bool blank =
        std::all_of(body.begin(), body.end(), [](std::byte byte) { return byte == std::byte{0}; });
    if (blank) return header.grid.fits_narrow_refs() ? Prefix::narrow : Prefix::wide_packed;

    if (header.version == habitat_version) {
        return refusal(
            "the set's version is 2, which several programs use, and its sizes are not those of "
            "habitat-sim's. Save it as RecastDemo does, as version 1");
    }
    return refusal("record 0: no DNAV magic follows the ref and size, in the ", body.size(),
                   " bytes after the set's header. ", damaged_or_unreal);
}

Result<std::vector<Record>> read_records(const SetHeader& header, Prefix prefix) {
    std::vector<Record> records;
    Bytes rest = header.body;
    for (std::int32_t index = 0;; ++index) {
        const bool expected = index < header.tile_count;
        if (!expected && rest.empty()) return records;
        if (expected && rest.size() < size_of(prefix)) {
            return refusal("numTiles is ", header.tile_count, ", but the set is cut short at record ", index);
        }

        ByteReader in(rest, header.order);
        const std::uint64_t ref =
            prefix == Prefix::narrow ? in.read<std::uint32_t>() : in.read<std::uint64_t>();
        const auto size = in.read<std::int32_t>();
        const bool ends_the_list = rest.size() >= size_of(prefix) && (ref == 0 || size == 0);
        if (ends_the_list && expected && rest.size() > size_of(prefix)) {
            return refusal("numTiles is ", header.tile_count, ", but record ", index, " has the ref ", ref,
                           " and the size ", size, ", which end the list with ",
                           rest.size() - size_of(prefix), " bytes unread. The set is damaged");
        }
        if (ends_the_list) return records;
        if (!expected) {
            return refusal("numTiles is ", header.tile_count, ", but ", rest.size(),
                           " bytes follow that many tiles");
        }

        rest = rest.subspan(size_of(prefix));
        if (size < 0 || std::cmp_greater(size, rest.size())) {
            return refusal("record ", index, ": dataSize is ", size, ", but ", rest.size(),
                           " bytes are left. The set is cut short or damaged");
        }
        records.push_back({TileRef{ref}, rest.first(size)});
        rest = rest.subspan(size);
    }
}

/// Read as stock refs, MaNGOS's all have a salt that is a multiple of 16 and a slot that is one of 2048.
bool are_mangos_refs(const std::vector<Record>& records) {
    return !records.empty() && std::all_of(records.begin(), records.end(), [](const Record& record) {
        const RefFields fields = RefFields::of(record.ref, stock_wide_refs);
        return fields.salt != 0 && fields.salt % 16 == 0 && fields.slot % 2048 == 0;
    });
}

Result<MeshOptions> find_options(const GridParams& grid, Prefix prefix, const std::vector<Record>& records) {
    if (grid.max_tiles < 1) return refusal("maxTiles is ", grid.max_tiles, ", but must be at least 1");
    RefLayout refs = are_mangos_refs(records) ? mangos_wide_refs : stock_wide_refs;
    if (prefix == Prefix::narrow) {
        if (!grid.fits_narrow_refs()) {
            return refusal("maxTiles is ", grid.max_tiles, " and maxPolys is ", grid.max_polygons,
                           ", which do not fit the 22 bits that a 32-bit ref has for them");
        }
        refs = RefLayout::narrow(grid.max_tiles, grid.max_polygons);
    }
    const MeshOptions options = grid.options(refs);
    if (const auto fault = validate(options)) return refusal("the set's ", *fault);
    return options;
}

}  // namespace

bool is_bare_set(Bytes start) {
    const auto order = find_magic(start, detour_set_version);
    const auto has_tile_after = [&](Prefix prefix) {
        return find_magic(start, tile_magic, bare_header_size + size_of(prefix)) == order;
    };
    return order && (has_tile_after(Prefix::narrow) || has_tile_after(Prefix::wide_packed) ||
                     has_tile_after(Prefix::wide_padded));
}

Result<Level> parse_set(Bytes data) {
    const auto header = read_set_header(data);
    if (!header) return header.error();
    const auto prefix = find_prefix(*header);
    if (!prefix) return prefix.error();
    const auto records = read_records(*header, *prefix);
    if (!records) return records.error();
    const auto options = find_options(header->grid, *prefix, *records);
    if (!options) return options.error();

    Level level{.format = header->format, .byte_order = header->order, .options = *options};
    Occupancy occupancy(*options);
    for (const Record& record : *records) {
        const std::size_t index = level.tiles.size();
        auto parsed = read_tile(record.tile, {options->refs.width(), header->corners});
        if (!parsed) return refusal("record ", index, ": ", parsed.error());
        if (const auto fault = occupancy.claim(parsed->tile, record.ref))
            return refusal("record ", index, ": ", *fault);
        level.tiles.push_back({std::move(parsed->tile), record.ref});
    }
    return level;
}

}  // namespace vicinity::io::detail
