#pragma once

// The magics, versions, sizes and limits that the readers and writers share.

#include <cstddef>
#include <cstdint>

#include "vicinity/core/ref.hpp"

namespace vicinity::io::detail {

/// Detour and its file formats hold sizes in an int.
inline constexpr std::uint64_t max_file_bytes = 0x7fff'ffff;
/// All the tile files of one game server's map.
inline constexpr std::uint64_t max_map_bytes = std::uint64_t{4} << 30;

inline constexpr std::uint32_t tile_magic = 0x444e4156;        // DNAV
inline constexpr std::uint32_t set_magic = 0x4d534554;         // MSET
inline constexpr std::uint32_t server_magic = 0x4d4d4150;      // MMAP
inline constexpr std::uint32_t tile_cache_magic = 0x54534554;  // TSET

inline constexpr RefLayout stock_wide_refs{16, 28, 20};
inline constexpr RefLayout mangos_wide_refs{12, 21, 31};

inline constexpr std::uint32_t detour_set_version = 1;

inline constexpr unsigned detour_corners = 6;
/// A polygon's area and type share a byte, the type on top.
inline constexpr unsigned area_bits = 6;
inline constexpr unsigned max_area = (1U << area_bits) - 1;

/// Each of recast4j's versions keeps the changes of those before it.
enum class TileVersion : std::uint32_t {
    no_layer = 6,
    detour = 7,
    no_links = 0x8807,
    no_first_link = 0x8808,
    wide_bv_nodes = 0x8809,
};

constexpr bool is_known(TileVersion version) {
    return version == TileVersion::no_layer || version == TileVersion::detour ||
           (version >= TileVersion::no_links && version <= TileVersion::wide_bv_nodes);
}

constexpr std::size_t header_size(TileVersion version) {
    return version == TileVersion::no_layer ? 96 : 100;
}

/// The lengths of a tile's arrays.
struct TileCounts {
    std::size_t polygons = 0;
    std::size_t vertices = 0;
    std::size_t links = 0;
    std::size_t detail_meshes = 0;
    std::size_t detail_vertices = 0;
    std::size_t detail_triangles = 0;
    std::size_t bv_nodes = 0;
    std::size_t connections = 0;
};

/// All that decides the sizes of a tile's items.
struct TileLayout {
    TileVersion version = TileVersion::detour;
    unsigned ref_bits = 32;
    unsigned corners = detour_corners;

    constexpr bool has_links() const { return version <= TileVersion::detour; }
    constexpr bool has_wide_bv_nodes() const { return version == TileVersion::wide_bv_nodes; }
    constexpr std::size_t first_link_size() const { return version < TileVersion::no_first_link ? 4 : 0; }
    constexpr std::size_t link_size() const { return has_links() ? 8 + ref_bits / 8 : 0; }
    constexpr std::size_t detail_mesh_padding() const { return version <= TileVersion::detour ? 2 : 0; }

    constexpr std::uint64_t size_of(const TileCounts& counts) const {
        // In 64 bits, or a false count could wrap a 32-bit size.
        const auto all = [](std::uint64_t count, std::uint64_t size) { return count * size; };
        return header_size(version) + all(counts.vertices, 12) +
               all(counts.polygons, first_link_size() + 4 * corners + 4) + all(counts.links, link_size()) +
               all(counts.detail_meshes, 10 + detail_mesh_padding()) + all(counts.detail_vertices, 12) +
               all(counts.detail_triangles, 4) + all(counts.bv_nodes, has_wide_bv_nodes() ? 28 : 16) +
               all(counts.connections, 36);
    }
};

}  // namespace vicinity::io::detail
