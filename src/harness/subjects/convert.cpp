#include "harness/subjects/convert.hpp"

#include <algorithm>
#include <map>

#include "harness/subjects/subject.hpp"

namespace vicinity::subjects {

using model::Edge;

namespace {

std::uint16_t to_neighbour(const Edge& edge) {
    if (edge.kind == Edge::Kind::wall) return 0;
    return static_cast<std::uint16_t>(edge.kind == Edge::Kind::inner ? edge.to + 1 : Tile::border | edge.to);
}

Edge to_edge(std::uint16_t neighbour) {
    if (neighbour == 0) return {};
    if (neighbour < Tile::border) return {Edge::Kind::inner, static_cast<std::uint16_t>(neighbour - 1)};
    return {Edge::Kind::border, static_cast<std::uint16_t>(neighbour - Tile::border)};
}

void add_detail_meshes(const model::Tile& from, Tile& to) {
    const auto is_plain = [](const model::Polygon& polygon) {
        return polygon.detail_points.empty() && polygon.detail_triangles.empty();
    };
    if (std::all_of(from.polygons.begin(), from.polygons.end(), is_plain)) return;
    for (const model::Polygon& polygon : from.polygons) {
        to.detail_meshes.push_back({static_cast<std::uint32_t>(to.detail_vertices.size()),
                                    static_cast<std::uint32_t>(to.detail_triangles.size()),
                                    static_cast<std::uint8_t>(polygon.detail_points.size()),
                                    static_cast<std::uint8_t>(polygon.detail_triangles.size())});
        for (const model::Point& point : polygon.detail_points)
            to.detail_vertices.push_back(to_library(point));
        for (std::size_t i = 0; i < polygon.detail_triangles.size(); ++i)
            to.detail_triangles.push_back({polygon.detail_triangles[i], polygon.rim_flags.empty()
                                                                            ? model::whole_rim
                                                                            : polygon.rim_flags.at(i)});
    }
}

/// That of a triangle with no further point says nothing, and is left out.
void add_detail_meshes(const Tile& from, model::Tile& to) {
    for (std::size_t i = 0; i < from.detail_meshes.size(); ++i) {
        const Tile::DetailMesh& detail = from.detail_meshes[i];
        model::Polygon& polygon = to.polygons[i];
        const auto triangles =
            std::span(from.detail_triangles).subspan(detail.first_triangle, detail.triangle_count);
        const bool is_all_rim = std::all_of(triangles.begin(), triangles.end(), [](const auto& triangle) {
            return triangle.edge_flags == model::whole_rim;
        });
        if (detail.vertex_count == 0 && polygon.corners.size() == 3 && is_all_rim) continue;
        polygon.detail_points =
            to_model(std::span(from.detail_vertices).subspan(detail.first_vertex, detail.vertex_count));
        for (const auto& [points, flags] : triangles) {
            polygon.detail_triangles.push_back(points);
            if (!is_all_rim) polygon.rim_flags.push_back(flags & model::whole_rim);
        }
    }
}

/// Halves them by their order, which for a tree's answers is as good as any.
void add_subtree(std::span<const model::Polygon> polygons, std::int32_t first,
                 std::vector<Tile::BvNode>& nodes) {
    Tile::BvNode node{{0xffff, 0xffff, 0xffff},
                      {},
                      polygons.size() == 1 ? first : 1 - 2 * static_cast<std::int32_t>(polygons.size())};
    for (const model::Polygon& polygon : polygons) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            node.min[axis] = std::min<std::int32_t>(node.min[axis], polygon.leaf[axis]);
            node.max[axis] = std::max<std::int32_t>(node.max[axis], polygon.leaf[axis + 3]);
        }
    }
    nodes.push_back(node);
    const std::size_t half = polygons.size() / 2;
    if (half == 0) return;
    add_subtree(polygons.first(half), first, nodes);
    add_subtree(polygons.subspan(half), first + static_cast<std::int32_t>(half), nodes);
}

void add_tree(const model::Tile& from, Tile& to) {
    if (!from.tree || from.polygons.empty()) return;
    add_subtree(from.polygons, 0, to.bv_nodes);
    if (from.tree->has_spare_node) to.bv_nodes.emplace_back();
    to.bounds_min = to_library(from.tree->low);
    to.bounds_max = to_library(from.tree->high);
    to.bv_quant_factor = from.tree->steps_per_unit;
}

void add_tree(const Tile& from, model::Tile& to) {
    if (from.bv_nodes.empty()) return;
    to.tree = {to_model(from.bounds_min), to_model(from.bounds_max), from.bv_quant_factor};
    const std::size_t used = from.bv_nodes[0].index < 0 ? std::size_t{0} - from.bv_nodes[0].index : 1;
    to.tree->has_spare_node = used < from.bv_nodes.size();
    for (const auto& [min, max, index] :
         std::span(from.bv_nodes).first(std::min(used, from.bv_nodes.size()))) {
        for (std::size_t axis = 0; axis < 3 && index >= 0 && index < std::ssize(to.polygons); ++axis) {
            to.polygons[index].leaf[axis] = static_cast<std::uint16_t>(std::clamp(min[axis], 0, 0xffff));
            to.polygons[index].leaf[axis + 3] = static_cast<std::uint16_t>(std::clamp(max[axis], 0, 0xffff));
        }
    }
}

}  // namespace

std::vector<Vec3> to_library(const model::Outline& outline) {
    std::vector<Vec3> corners;
    corners.reserve(outline.size());
    for (const model::Point& point : outline) corners.push_back(to_library(point));
    return corners;
}

model::Outline to_model(std::span<const Vec3> corners) {
    model::Outline outline;
    outline.reserve(corners.size());
    for (const Vec3& corner : corners) outline.push_back(to_model(corner));
    return outline;
}

Tile to_library(const model::Tile& tile) {
    Tile made{tile.x, tile.y, tile.layer, tile.climb};
    made.polygons.reserve(tile.polygons.size() + tile.connections.size());
    made.vertices.reserve(6 * made.polygons.capacity());

    // Sharing corners is slow, and only a large tile needs it.
    constexpr std::size_t most_vertices = 0xffff;
    const bool share = made.polygons.capacity() * max_corners > most_vertices;
    std::map<std::array<float, 3>, std::size_t> shared;
    const auto add_vertex = [&](const model::Point& point, bool may_share) {
        std::size_t index = made.vertices.size();
        if (may_share) index = shared.try_emplace({point.x, point.y, point.z}, index).first->second;
        if (index == most_vertices) throw Unsupported("a tile has more than 65535 distinct corners");
        if (index == made.vertices.size()) made.vertices.push_back(to_library(point));
        return static_cast<std::uint16_t>(index);
    };

    for (const model::Polygon& polygon : tile.polygons) {
        Tile::Polygon& out = made.polygons.emplace_back();
        out.flags = polygon.flags;
        out.area = polygon.area;
        out.corner_count = static_cast<std::uint8_t>(polygon.corners.size());
        for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
            out.vertices.at(i) = add_vertex(polygon.corners[i], share);
            out.neighbours.at(i) = to_neighbour(polygon.edges[i]);
        }
    }
    add_detail_meshes(tile, made);
    add_tree(tile, made);
    made.walkable_radius = tile.climb;  // with none, a search takes no shortcuts
    for (const model::Connection& connection : tile.connections) {
        made.connections.push_back({to_library(connection.start), to_library(connection.end),
                                    connection.radius, static_cast<std::uint16_t>(made.polygons.size()),
                                    connection.two_way, connection.side});
        // Detour moves these two onto the ground.
        made.polygons.push_back({{add_vertex(connection.start, false), add_vertex(connection.end, false)},
                                 {},
                                 connection.flags,
                                 2,
                                 connection.area,
                                 true});
    }
    return made;
}

model::Tile to_model(const Tile& tile) {
    model::Tile made{tile.x, tile.y, tile.layer, tile.walkable_climb};
    for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count())) {
        model::Polygon& out = made.polygons.emplace_back();
        out.flags = polygon.flags;
        out.area = polygon.area;
        for (std::size_t i = 0; i < polygon.corner_count; ++i) {
            out.corners.push_back(to_model(tile.vertices[polygon.vertices[i]]));
            out.edges.push_back(to_edge(polygon.neighbours[i]));
        }
    }
    add_detail_meshes(tile, made);
    add_tree(tile, made);
    for (const Tile::Connection& connection : tile.connections) {
        made.connections.push_back({to_model(connection.start), to_model(connection.end), connection.radius,
                                    connection.two_way, connection.side,
                                    tile.polygons[connection.polygon].flags,
                                    tile.polygons[connection.polygon].area});
    }
    return made;
}

MeshOptions to_library(const model::Settings& settings) {
    return {to_library(settings.origin),
            settings.tile_width,
            settings.tile_depth,
            max_tile_slots,
            {settings.salt_bits, settings.tile_bits, settings.polygon_bits},
            settings.tolerance};
}

model::Settings to_model(const MeshOptions& options) {
    return {to_model(options.origin), options.tile_width,        options.tile_depth, options.refs.salt_bits,
            options.refs.tile_bits,   options.refs.polygon_bits, options.tolerance};
}

}  // namespace vicinity::subjects
