#include "vicinity/io/detail/server_files.hpp"

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/level_builder.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/tile_reader.hpp"

namespace vicinity::io::detail {
namespace {

constexpr std::size_t shortest_mmtile_header = 20;
constexpr std::size_t mmtile_size_offset = 12;

// Recent TrinityCore puts a magic and a version before the params, and a counted list after them.
constexpr std::size_t headed_params_offset = 8;
constexpr std::uint64_t off_mesh_record_size = 44;

struct StoredGrid {
    GridParams params;
    std::endian order;
};

/// Bare params have no magic. These ranges tell them from text, and one byte order from the other.
bool is_plausible(const GridParams& grid) {
    const auto is_tile_size = [](float size) { return size >= 1e-3F && size <= 1e7F; };
    return is_tile_size(grid.tile_width) && is_tile_size(grid.tile_depth) && grid.max_tiles >= 0 &&
           grid.max_tiles < 1 << 24;
}

std::optional<StoredGrid> find_grid(Bytes start, std::uint64_t file_size) {
    if (const auto order = find_magic(start, server_magic)) {
        // A .mmtile has the same magic, and one that is cut short could have the right size too.
        if (find_magic(start, tile_magic, shortest_mmtile_header)) return std::nullopt;
        ByteReader in(start, *order, headed_params_offset);
        const GridParams params = GridParams::read(in);
        const auto record_count = in.read<std::uint32_t>();
        const std::uint64_t size = headed_params_offset + GridParams::stored_size + sizeof(record_count) +
                                   record_count * off_mesh_record_size;
        if (size != file_size || !is_plausible(params)) return std::nullopt;
        return StoredGrid{params, *order};
    }
    if (file_size != GridParams::stored_size) return std::nullopt;
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        ByteReader in(start, order);
        const GridParams params = GridParams::read(in);
        if (is_plausible(params)) return StoredGrid{params, order};
    }
    return std::nullopt;
}

}  // namespace

bool is_mmap(Bytes start, std::uint64_t file_size) {
    return find_grid(start, file_size).has_value();
}

Result<Level> parse_mmap(Bytes data) {
    const StoredGrid grid = *find_grid(data, data.size());
    // maxPolys goes unread: 64-bit refs do not depend on it, and cmangos stores a negative one.
    const MeshOptions options = grid.params.options(stock_wide_refs);
    if (const auto fault = validate(options)) return refusal("the map's ", *fault);
    return Level{.format = "mmap", .byte_order = grid.order, .options = options};
}

Result<ParsedTile> parse_mmtile(Bytes data) {
    if (data.size() < shortest_mmtile_header) {
        return refusal("the file is cut short: its size is ", data.size(),
                       " bytes, and a .mmtile's header takes ", shortest_mmtile_header);
    }
    const auto order = find_magic(data, server_magic);
    if (!order) {
        return refusal("the magic is ", Hex{ByteReader(data, std::endian::native).read<std::uint32_t>()},
                       ", not a .mmtile's MMAP");
    }
    // Forks lengthen the header, and their version numbers do not say by how much.
    const auto size = ByteReader(data, *order, mmtile_size_offset).read<std::uint32_t>();
    if (size > data.size() - shortest_mmtile_header || !find_magic(data.last(size), tile_magic)) {
        return refusal("the header's tile size is ", size, ", but no such tile ends the file's ", data.size(),
                       " bytes. It is a .mmtile or a .mmap that is cut short or damaged");
    }
    return read_tile(data.last(size), {.ref_bits = 64});
}

}  // namespace vicinity::io::detail
