#include "tests/io/writers.hpp"

#include <algorithm>
#include <utility>

#include "vicinity/core/detail/floats.hpp"

namespace vicinity::io::writers {
namespace {

class Output {
public:
    explicit Output(std::endian order) : order_(order) {}

    void integer(std::uint64_t value, unsigned size) {
        for (unsigned i = 0; i < size; ++i) {
            const unsigned place = order_ == std::endian::little ? i : size - 1 - i;
            bytes.push_back(static_cast<std::byte>(value >> (8 * place) & 0xff));
        }
    }
    void u8(std::uint64_t value) { integer(value, 1); }
    void u16(std::uint64_t value) { integer(value, 2); }
    void u32(std::uint64_t value) { integer(value, 4); }
    void f32(float value) { u32(vicinity::detail::bits_as<std::uint32_t>(value)); }
    void point(const Vec3& value) {
        for (const float coordinate : {value.x, value.y, value.z}) f32(coordinate);
    }
    void magic(const char* name) { u32(name[0] << 24 | name[1] << 16 | name[2] << 8 | name[3]); }
    /// Not zeros, so that a reader which relies on unused bytes shows.
    void junk(std::size_t size) { bytes.insert(bytes.end(), size, std::byte{0xcd}); }
    void append(const Buffer& more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

    Buffer bytes;

private:
    std::endian order_;
};

void put_header(Output& out, const Tile& tile, std::uint32_t version) {
    out.magic("DNAV");
    out.u32(version);
    for (const std::int32_t place : {tile.x, tile.y}) out.u32(place);
    if (version != 6) out.u32(tile.layer);
    out.u32(tile.user_id);
    out.u32(tile.polygons.size());
    out.u32(tile.vertices.size());
    out.u32(tile.max_link_count);
    for (const std::size_t count :
         {tile.detail_meshes.size(), tile.detail_vertices.size(), tile.detail_triangles.size(),
          tile.bv_nodes.size(), tile.connections.size(), tile.ground_count()}) {
        out.u32(count);
    }
    for (const float size : {tile.walkable_height, tile.walkable_radius, tile.walkable_climb}) out.f32(size);
    out.point(tile.bounds_min);
    out.point(tile.bounds_max);
    out.f32(tile.bv_quant_factor);
}

void put_polygon(Output& out, const Tile::Polygon& polygon, const TileStyle& style) {
    if (style.version < 0x8808) out.junk(4);
    for (const auto& values : {polygon.vertices, polygon.neighbours}) {
        for (unsigned i = 0; i < style.corners; ++i) out.u16(i < polygon.corner_count ? values[i] : 0xffff);
    }
    out.u16(polygon.flags);
    out.u8(polygon.corner_count);
    out.u8(polygon.area + (polygon.off_mesh ? 64 : 0));
}

void put_params(Output& out, const MeshOptions& options, std::uint32_t max_polygons) {
    out.point(options.origin);
    out.f32(options.tile_width);
    out.f32(options.tile_depth);
    out.u32(options.max_tiles);
    out.u32(max_polygons);
}

std::uint64_t first_ref_of_slot(std::uint64_t slot, const MeshOptions& options, const SetStyle& style) {
    if (style.mangos_refs) return 1ULL << 52 | slot << 31;
    if (style.tile.ref_bits == 64) return 1ULL << 48 | slot << 20;
    return (std::bit_ceil(options.max_tiles) + slot) << options.refs.polygon_bits;
}

}  // namespace

Buffer tile_file(const Tile& tile, const TileStyle& style) {
    Output out(style.order);
    put_header(out, tile, style.version);
    for (const Vec3& vertex : tile.vertices) out.point(vertex);
    for (const Tile::Polygon& polygon : tile.polygons) put_polygon(out, polygon, style);
    if (style.version <= 7) out.junk(std::max(tile.max_link_count, 0) * (style.ref_bits == 32 ? 12UL : 16UL));
    for (const Tile::DetailMesh& mesh : tile.detail_meshes) {
        out.u32(mesh.first_vertex);
        out.u32(mesh.first_triangle);
        out.u8(mesh.vertex_count);
        out.u8(mesh.triangle_count);
        if (style.version <= 7) out.junk(2);
    }
    for (const Vec3& vertex : tile.detail_vertices) out.point(vertex);
    for (const Tile::DetailTriangle& triangle : tile.detail_triangles) {
        for (const std::uint8_t vertex : triangle.vertices) out.u8(vertex);
        out.u8(triangle.edge_flags);
    }
    for (const Tile::BvNode& node : tile.bv_nodes) {
        for (const auto& corner : {node.min, node.max}) {
            for (const std::int32_t bound : corner) out.integer(bound, style.version == 0x8809 ? 4 : 2);
        }
        out.u32(node.index);
    }
    for (const Tile::Connection& connection : tile.connections) {
        out.point(connection.start);
        out.point(connection.end);
        out.f32(connection.radius);
        out.u16(connection.polygon);
        out.u8(connection.two_way ? 1 : 0);
        out.u8(connection.side);
        out.u32(connection.user_id);
    }
    return std::move(out.bytes);
}

Buffer set_file(const Level& level, const SetStyle& style) {
    Output out(style.tile.order);
    if (style.has_magic) out.magic("MSET");
    out.u32(style.version);
    out.u32(level.tiles.size());
    put_params(out, level.options, 1U << level.options.refs.polygon_bits);
    if (style.version == 2) out.junk(56);
    if (style.version == 0x8802) out.u32(style.tile.corners);

    for (std::size_t slot = 0; slot < level.tiles.size(); ++slot) {
        const auto& [tile, ref] = level.tiles[slot];
        const Buffer data = tile_file(tile, style.tile);
        out.integer(ref == TileRef::none ? first_ref_of_slot(slot, level.options, style)
                                         : static_cast<std::uint64_t>(ref),
                    style.tile.ref_bits / 8);
        out.u32(data.size());
        if (style.tile.ref_bits == 64 && style.padded && style.version < 0x8801) out.junk(4);
        out.append(data);
    }
    return std::move(out.bytes);
}

Buffer mmtile_file(const Tile& tile, std::size_t header_size, std::endian order) {
    const Buffer data = tile_file(tile, {.ref_bits = 64, .order = order});
    Output out(order);
    out.magic("MMAP");
    out.u32(7);   // Detour's version
    out.u32(15);  // the generator's
    out.u32(data.size());
    out.junk(header_size - 16);
    out.append(data);
    return std::move(out.bytes);
}

Buffer mmap_file(const MeshOptions& options, bool headed, std::endian order) {
    Output out(order);
    if (headed) {
        out.magic("MMAP");
        out.u32(16);
    }
    put_params(out, options, 1U << 31);
    if (headed) {
        out.u32(1);  // one off-mesh record
        out.junk(44);
    }
    return std::move(out.bytes);
}

std::vector<LayoutFile> every_layout(const Level& level) {
    const Tile& first = level.tiles.front().tile;
    std::vector<LayoutFile> files;
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const auto add = [&](const std::string& name, Buffer bytes, const char* format, unsigned ref_bits,
                             std::size_t tile_count) {
            files.push_back({name + (order == std::endian::little ? "-le" : "-be"), std::move(bytes), format,
                             ref_bits, order, tile_count});
        };
        const auto add_tile = [&](const char* name, TileStyle style) {
            style.order = order;
            add(name, tile_file(first, style), "tile", style.ref_bits, 1);
        };
        const auto add_set = [&](const char* name, const char* format, SetStyle style) {
            style.tile.order = order;
            add(name, set_file(level, style), format, style.tile.ref_bits, level.tiles.size());
        };

        add_tile("tile-32", {7, 32});
        add_tile("tile-64", {7, 64});
        add_tile("tile-version-6-32", {6, 32});
        add_tile("tile-version-6-64", {6, 64});
        add_tile("tile-64-8-corners", {7, 64, 8});
        add_tile("tile-8807", {0x8807, 64});
        add_tile("tile-8808", {0x8808, 64});
        add_tile("tile-8809-12-corners", {0x8809, 64, 12});
        add_set("mset-32", "mset", {1, {7, 32}});
        add_set("mset-64", "mset", {1, {7, 64}});
        add_set("mset-64-packed", "mset", {.tile = {7, 64}, .padded = false});
        add_set("mset-64-mangos", "mset", {.tile = {7, 64}, .mangos_refs = true});
        add_set("mset-64-8-corners", "mset", {1, {7, 64, 8}});
        add_set("mset-version-6", "mset", {1, {6, 32}});
        add_set("bare-32", "bare-set", {.has_magic = false});
        add_set("bare-64", "bare-set", {.tile = {7, 64}, .has_magic = false});
        add_set("habitat", "habitat-set", {2, {7, 32}});
        add_set("recast4j-8801", "recast4j-set", {0x8801, {0x8807, 64, 7}});
        add_set("recast4j-8802", "recast4j-set", {0x8802, {0x8808, 64}});
        add_set("recast4j-8802-12-corners", "recast4j-set", {0x8802, {0x8809, 64, 12}});
        add("mmtile-20", mmtile_file(first, 20, order), "mmtile", 64, 1);
        add("mmtile-56", mmtile_file(first, 56, order), "mmtile", 64, 1);
        add("mmap-bare", mmap_file(level.options, false, order), "mmap", 64, 0);
        add("mmap-headed", mmap_file(level.options, true, order), "mmap", 64, 0);
    }
    return files;
}

}  // namespace vicinity::io::writers
