#include "vicinity/io/detail/tile_reader.hpp"

#include <cmath>
#include <utility>

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

struct Header {
    std::endian order = std::endian::native;
    TileVersion version = TileVersion::detour;
    TileCounts counts;
    std::int32_t off_mesh_base = 0;
    /// The header's other fields, with every array empty.
    Tile tile;
};

void read_point(ByteReader& in, Vec3& point) {
    in.read_into(point.x, point.y, point.z);
}

Result<Header> read_header(Bytes data) {
    const auto order = find_magic(data, tile_magic);
    ByteReader in(data, order.value_or(std::endian::native), sizeof(tile_magic));
    const auto version = in.read<std::uint32_t>();
    if (const std::size_t least = header_size(TileVersion{version}); data.size() < least)
        return refusal("the tile is cut short: its size is ", data.size(), " bytes, and a header takes ",
                       least);
    if (!order) {
        return refusal("the tile's magic is ",
                       Hex{ByteReader(data, std::endian::native).read<std::uint32_t>()}, ", not DNAV");
    }
    Header header{*order, TileVersion{version}};
    if (!is_known(header.version)) {
        return refusal("the tile's version is ", version,
                       ", not Detour's 6 or 7, or recast4j's 0x8807 to 0x8809");
    }

    Tile& tile = header.tile;
    TileCounts& counts = header.counts;
    in.read_into(tile.x, tile.y);
    if (header.version != TileVersion::no_layer) in.read_into(tile.layer);
    in.read_into(tile.user_id);
    for (const auto& [name, count] : {std::pair{"polyCount", &counts.polygons},
                                      {"vertCount", &counts.vertices},
                                      {"maxLinkCount", &counts.links},
                                      {"detailMeshCount", &counts.detail_meshes},
                                      {"detailVertCount", &counts.detail_vertices},
                                      {"detailTriCount", &counts.detail_triangles},
                                      {"bvNodeCount", &counts.bv_nodes},
                                      {"offMeshConCount", &counts.connections}}) {
        const auto value = in.read<std::int32_t>();
        if (value < 0)
            return tile_refusal(tile, name, " is ", value, ", which is negative. ", damaged_or_unreal);
        *count = static_cast<std::size_t>(value);
    }
    in.read_into(header.off_mesh_base, tile.walkable_height, tile.walkable_radius, tile.walkable_climb);
    read_point(in, tile.bounds_min);
    read_point(in, tile.bounds_max);
    in.read_into(tile.bv_quant_factor);

    // Where links are not stored no bytes back their count, and writing the tile would allocate on its word.
    tile.max_link_count = static_cast<std::int32_t>(std::min<std::uint64_t>(counts.links, data.size()));
    // Detour's builder divides by the cell size, which those who build no tree may leave at 0.
    if (counts.bv_nodes == 0 && !std::isfinite(tile.bv_quant_factor)) tile.bv_quant_factor = 0;
    // recast4j leaves the heights of a tile with no ground inside out.
    if (counts.polygons == counts.connections && std::isinf(tile.bounds_min.y) &&
        std::isinf(tile.bounds_max.y))
        tile.bounds_min.y = tile.bounds_max.y = 0;
    return header;
}

std::optional<Error> read_polygons(ByteReader& in, const TileLayout& layout, Tile& tile) {
    for (std::size_t i = 0; i < tile.polygons.size(); ++i) {
        Tile::Polygon& polygon = tile.polygons[i];
        in.skip(layout.first_link_size());
        for (unsigned corner = 0; corner < layout.corners; ++corner) in.read_into(polygon.vertices[corner]);
        for (unsigned corner = 0; corner < layout.corners; ++corner) in.read_into(polygon.neighbours[corner]);
        in.read_into(polygon.flags, polygon.corner_count);
        const unsigned area_and_type = in.read<std::uint8_t>();
        const unsigned type = area_and_type >> area_bits;
        polygon.area = static_cast<std::uint8_t>(area_and_type & max_area);
        polygon.off_mesh = type == 1;

        if (type > 1) return refusal("polygon ", i, ": type is ", type, ", not 0 (ground) or 1 (off-mesh)");
        if (polygon.corner_count > layout.corners) {
            return refusal("polygon ", i, ": corner count is ", polygon.corner_count,
                           ", but the format holds ", layout.corners);
        }
        // Writers differ in what they leave in unused places, and equal tiles must compare equal.
        for (unsigned corner = polygon.corner_count; corner < layout.corners; ++corner) {
            polygon.vertices[corner] = 0;
            polygon.neighbours[corner] = 0;
        }
    }
    return std::nullopt;
}

void read_detail(ByteReader& in, const TileLayout& layout, Tile& tile) {
    for (Tile::DetailMesh& mesh : tile.detail_meshes) {
        in.read_into(mesh.first_vertex, mesh.first_triangle, mesh.vertex_count, mesh.triangle_count);
        in.skip(layout.detail_mesh_padding());
    }
    for (Vec3& vertex : tile.detail_vertices) read_point(in, vertex);
    for (Tile::DetailTriangle& triangle : tile.detail_triangles) {
        in.read_into(triangle.vertices[0], triangle.vertices[1], triangle.vertices[2], triangle.edge_flags);
    }
}

void read_bv_tree(ByteReader& in, const TileLayout& layout, Tile& tile) {
    const bool wide = layout.has_wide_bv_nodes();
    for (Tile::BvNode& node : tile.bv_nodes) {
        for (std::int32_t& bound : node.min)
            bound = wide ? in.read<std::int32_t>() : in.read<std::uint16_t>();
        for (std::int32_t& bound : node.max)
            bound = wide ? in.read<std::int32_t>() : in.read<std::uint16_t>();
        in.read_into(node.index);
    }
}

void read_connections(ByteReader& in, Tile& tile) {
    for (Tile::Connection& connection : tile.connections) {
        read_point(in, connection.start);
        read_point(in, connection.end);
        in.read_into(connection.radius, connection.polygon);
        connection.two_way = (in.read<std::uint8_t>() & 1) != 0;
        in.read_into(connection.side, connection.user_id);
    }
}

/// The counts add up to the data's size in this layout, so they are safe to allocate on.
Result<ParsedTile> read_arrays(Bytes data, const Header& header, const TileLayout& layout) {
    const TileCounts& counts = header.counts;
    Tile tile = header.tile;
    tile.vertices.resize(counts.vertices);
    tile.polygons.resize(counts.polygons);
    tile.detail_meshes.resize(counts.detail_meshes);
    tile.detail_vertices.resize(counts.detail_vertices);
    tile.detail_triangles.resize(counts.detail_triangles);
    tile.bv_nodes.resize(counts.bv_nodes);
    tile.connections.resize(counts.connections);

    ByteReader in(data, header.order, header_size(layout.version));
    for (Vec3& vertex : tile.vertices) read_point(in, vertex);
    if (const auto fault = read_polygons(in, layout, tile)) return tile_refusal(tile, *fault);
    in.skip(counts.links * layout.link_size());
    read_detail(in, layout, tile);
    read_bv_tree(in, layout, tile);
    read_connections(in, tile);

    if (const auto fault = validate(tile)) return tile_refusal(tile, *fault);
    if (!tile.connections.empty() && std::cmp_not_equal(header.off_mesh_base, tile.ground_count())) {
        return tile_refusal(tile, "offMeshBase is ", header.off_mesh_base, ", but there are ",
                            tile.ground_count(), " ground polygons");
    }
    return ParsedTile{std::move(tile), {layout.ref_bits, header.order}};
}

/// The layouts that the hints leave open, likeliest first.
std::vector<TileLayout> candidates(TileVersion version, const TileHints& hints) {
    const unsigned usual_corners = hints.corners.value_or(detour_corners);
    if (hints.ref_bits == 32U) return {{version, 32, usual_corners}};

    std::vector<TileLayout> layouts;
    if (!hints.ref_bits && version <= TileVersion::detour) layouts.push_back({version, 32, usual_corners});
    layouts.push_back({version, 64, usual_corners});
    // Only Detour's ports vary the corners, and their refs are 64-bit.
    for (unsigned corners = 3; !hints.corners && corners <= max_corners; ++corners) {
        if (corners != usual_corners) layouts.push_back({version, 64, corners});
    }
    return layouts;
}

Error size_mismatch(std::size_t size, const Header& header, const TileLayout& likeliest) {
    const TileCounts& counts = header.counts;
    const TileLayout other_width{likeliest.version, likeliest.ref_bits == 32 ? 64U : 32U, likeliest.corners};
    if (other_width.size_of(counts) == size) {
        return tile_refusal(header.tile, "its size of ", size, " bytes is that of a tile for ",
                            other_width.ref_bits, "-bit refs, not ", likeliest.ref_bits,
                            "-bit (see DT_POLYREF64)");
    }
    return tile_refusal(header.tile, "its size is ", size, " bytes, but with ", likeliest.ref_bits,
                        "-bit refs its counts add up to ", likeliest.size_of(counts), " (polyCount ",
                        counts.polygons, ", vertCount ", counts.vertices, ", maxLinkCount ", counts.links,
                        ", detailMeshCount ", counts.detail_meshes, ", detailVertCount ",
                        counts.detail_vertices, ", detailTriCount ", counts.detail_triangles,
                        ", bvNodeCount ", counts.bv_nodes, ", offMeshConCount ", counts.connections, "). ",
                        damaged_or_unreal);
}

}  // namespace

Result<ParsedTile> read_tile(Bytes data, const TileHints& hints) {
    if (data.size() > max_file_bytes) {
        return refusal("the tile's size is ", data.size(), " bytes, over the limit of ", max_file_bytes);
    }
    const auto header = read_header(data);
    if (!header) return header.error();

    // Two layouts can add up: three links a triangle take what three unused corners would. Content decides.
    const std::vector<TileLayout> layouts = candidates(header->version, hints);
    std::optional<Error> fault;
    for (const TileLayout& layout : layouts) {
        if (layout.size_of(header->counts) != data.size()) continue;
        auto parsed = read_arrays(data, *header, layout);
        if (parsed) return parsed;
        if (fault) continue;
        fault = parsed.error();
        if (layout.corners != layouts.front().corners) {
            // More likely than not the sizes met by chance, so say that first.
            fault = refusal(size_mismatch(data.size(), *header, layouts.front()), ". Read with ",
                            layout.corners, " corners a polygon: ", *fault);
        }
    }
    return fault ? *fault : size_mismatch(data.size(), *header, layouts.front());
}

}  // namespace vicinity::io::detail
