#include "vicinity/io/detail/tile_writer.hpp"

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"

namespace vicinity::io::detail {
namespace {

using Buffer = std::vector<std::byte>;

void append_point(Buffer& out, const Vec3& point) {
    append(out, point.x, point.y, point.z);
}

void append_zeros(Buffer& out, std::size_t count) {
    out.resize(out.size() + count);
}

void append_header(Buffer& out, const Tile& tile, const TileCounts& counts) {
    append(out, tile_magic, static_cast<std::uint32_t>(TileVersion::detour));
    append(out, tile.x, tile.y, tile.layer, tile.user_id);
    for (const std::size_t count :
         {counts.polygons, counts.vertices, counts.links, counts.detail_meshes, counts.detail_vertices,
          counts.detail_triangles, counts.bv_nodes, counts.connections, tile.ground_count()}) {
        append(out, static_cast<std::int32_t>(count));
    }
    append(out, tile.walkable_height, tile.walkable_radius, tile.walkable_climb);
    append_point(out, tile.bounds_min);
    append_point(out, tile.bounds_max);
    append(out, tile.bv_quant_factor);
}

void append_polygon(Buffer& out, const Tile::Polygon& polygon, const TileLayout& layout) {
    append_zeros(out, layout.first_link_size());
    for (const auto& values : {polygon.vertices, polygon.neighbours}) {
        for (unsigned corner = 0; corner < layout.corners; ++corner) {
            append(out, corner < polygon.corner_count ? values[corner] : std::uint16_t{0});
        }
    }
    const unsigned type = polygon.off_mesh ? 1 : 0;
    append(out, polygon.flags, polygon.corner_count,
           static_cast<std::uint8_t>(type << area_bits | polygon.area));
}

void append_detail(Buffer& out, const Tile& tile, const TileLayout& layout) {
    for (const Tile::DetailMesh& mesh : tile.detail_meshes) {
        append(out, mesh.first_vertex, mesh.first_triangle, mesh.vertex_count, mesh.triangle_count);
        append_zeros(out, layout.detail_mesh_padding());
    }
    for (const Vec3& vertex : tile.detail_vertices) append_point(out, vertex);
    for (const Tile::DetailTriangle& triangle : tile.detail_triangles) {
        append(out, triangle.vertices[0], triangle.vertices[1], triangle.vertices[2], triangle.edge_flags);
    }
}

void append_bv_node(Buffer& out, const Tile::BvNode& node) {
    for (const std::int32_t bound : node.min) append(out, static_cast<std::uint16_t>(bound));
    for (const std::int32_t bound : node.max) append(out, static_cast<std::uint16_t>(bound));
    append(out, node.index);
}

void append_connection(Buffer& out, const Tile::Connection& connection) {
    append_point(out, connection.start);
    append_point(out, connection.end);
    append(out, connection.radius, connection.polygon, static_cast<std::uint8_t>(connection.two_way),
           connection.side, connection.user_id);
}

}  // namespace

Result<std::vector<std::byte>> encode_tile(const Tile& tile, unsigned ref_bits) {
    const TileLayout layout{.ref_bits = ref_bits};
    const TileCounts counts{.polygons = tile.polygons.size(),
                            .vertices = tile.vertices.size(),
                            .links = static_cast<std::size_t>(tile.max_link_count),
                            .detail_meshes = tile.detail_meshes.size(),
                            .detail_vertices = tile.detail_vertices.size(),
                            .detail_triangles = tile.detail_triangles.size(),
                            .bv_nodes = tile.bv_nodes.size(),
                            .connections = tile.connections.size()};
    const std::uint64_t size = layout.size_of(counts);
    if (size > max_file_bytes) {
        return tile_refusal(tile, "with ", counts.links, " links its size would be ", size,
                            " bytes, over the limit of ", max_file_bytes);
    }

    Buffer out;
    out.reserve(static_cast<std::size_t>(size));
    append_header(out, tile, counts);
    for (const Vec3& vertex : tile.vertices) append_point(out, vertex);
    for (const Tile::Polygon& polygon : tile.polygons) append_polygon(out, polygon, layout);
    append_zeros(out, counts.links * layout.link_size());
    append_detail(out, tile, layout);
    for (const Tile::BvNode& node : tile.bv_nodes) append_bv_node(out, node);
    for (const Tile::Connection& connection : tile.connections) append_connection(out, connection);
    return out;
}

}  // namespace vicinity::io::detail
