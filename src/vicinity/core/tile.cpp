#include "vicinity/core/tile.hpp"

#include <cmath>
#include <cstdio>
#include <string>

#include "vicinity/core/detail/floats.hpp"

namespace vicinity {
namespace {

using Fault = std::optional<Error>;
using detail::is_finite;
using detail::is_length;
using std::to_string;

std::string text(float value) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%g", static_cast<double>(value));
    return digits.data();
}

std::string item(const char* kind, std::size_t index) {
    return kind + (' ' + to_string(index));
}

Error not_finite(const std::string& field, const Vec3& point) {
    return {field + " is (" + text(point.x) + ", " + text(point.y) + ", " + text(point.z) +
            "), which is not finite"};
}

Error not_a_length(const std::string& field, float value) {
    return {field + " is " + text(value) + ", but must be finite and not negative"};
}

Error out_of_range(const std::string& field, std::int64_t value, std::size_t count, const char* things) {
    return {field + " is " + to_string(value) + ", but there are " + to_string(count) + ' ' + things};
}

Fault check_header(const Tile& tile) {
    if (!is_length(tile.walkable_climb)) return not_a_length("walkable climb", tile.walkable_climb);
    if (!is_length(tile.walkable_radius)) return not_a_length("walkable radius", tile.walkable_radius);
    if (!std::isfinite(tile.walkable_height)) {
        return Error{"walkable height is " + text(tile.walkable_height) + ", which is not finite"};
    }
    if (!std::isfinite(tile.bv_quant_factor)) {
        return Error{"BV quantisation factor is " + text(tile.bv_quant_factor) + ", which is not finite"};
    }
    if (!is_finite(tile.bounds_min)) return not_finite("bounds minimum", tile.bounds_min);
    if (!is_finite(tile.bounds_max)) return not_finite("bounds maximum", tile.bounds_max);
    if (tile.connections.size() > tile.polygons.size()) {
        return out_of_range("off-mesh connection count", std::ssize(tile.connections), tile.polygons.size(),
                            "polygons");
    }
    return std::nullopt;
}

Fault check_points(const std::vector<Vec3>& points, const char* kind) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!is_finite(points[i])) return not_finite(item(kind, i), points[i]);
    }
    return std::nullopt;
}

bool is_neighbour(unsigned neighbour, std::size_t ground_count) {
    if ((neighbour & Tile::border) != 0) return (neighbour & ~6U) == Tile::border;
    return neighbour <= ground_count;
}

Error bad_neighbour(const std::string& edge, unsigned neighbour, const Tile& tile, bool off_mesh) {
    if (off_mesh) {
        return {edge + " has neighbour " + to_string(neighbour) + ", but an off-mesh polygon has none"};
    }
    if ((neighbour & Tile::border) != 0) {
        return {edge + " has border side " + to_string(neighbour - Tile::border) + ", not 0, 2, 4 or 6"};
    }
    return out_of_range(edge + " neighbour index", neighbour - 1, tile.ground_count(), "ground polygons");
}

Fault check_polygons(const Tile& tile) {
    const std::size_t ground_count = tile.ground_count();
    const std::size_t vertex_count = tile.vertices.size();
    for (std::size_t i = 0; i < tile.polygons.size(); ++i) {
        const Tile::Polygon& polygon = tile.polygons[i];
        const std::size_t corners = polygon.corner_count;
        const auto field = [i](const std::string& name) { return item("polygon", i) + ": " + name; };

        if (polygon.off_mesh != (i >= ground_count)) {
            return Error{field(polygon.off_mesh ? "type is off-mesh" : "type is ground") +
                         ", but just the last " + to_string(tile.connections.size()) +
                         " polygons stand for off-mesh connections"};
        }
        if (polygon.off_mesh ? corners != 2 : corners < 3 || corners > max_corners) {
            return Error{field("corner count is ") + to_string(corners) + ", not " +
                         (polygon.off_mesh ? "2" : "3 to " + to_string(max_corners))};
        }
        for (std::size_t corner = 0; corner < corners; ++corner) {
            if (polygon.vertices[corner] >= vertex_count) {
                return out_of_range(field(item("corner", corner) + " vertex index"), polygon.vertices[corner],
                                    vertex_count, "vertices");
            }
            const unsigned neighbour = polygon.neighbours[corner];
            if (polygon.off_mesh ? neighbour != 0 : !is_neighbour(neighbour, ground_count)) {
                return bad_neighbour(field(item("edge", corner)), neighbour, tile, polygon.off_mesh);
            }
        }
    }
    return std::nullopt;
}

Fault check_connections(const Tile& tile) {
    for (std::size_t i = 0; i < tile.connections.size(); ++i) {
        const Tile::Connection& connection = tile.connections[i];
        const auto field = [i](const char* name) { return item("off-mesh connection", i) + ": " + name; };

        if (!is_finite(connection.start)) return not_finite(field("start"), connection.start);
        if (!is_finite(connection.end)) return not_finite(field("end"), connection.end);
        if (!is_length(connection.radius)) return not_a_length(field("radius"), connection.radius);
        if (connection.polygon != tile.ground_count() + i) {
            return Error{field("polygon index is ") + to_string(connection.polygon) + ", not " +
                         to_string(tile.ground_count() + i)};
        }
        if (connection.side > 7 && connection.side != Tile::no_side) {
            return Error{field("side is ") + to_string(connection.side) + ", not 0 to 7 or 255"};
        }
    }
    return std::nullopt;
}

Fault check_detail_meshes(const Tile& tile) {
    if (!tile.detail_meshes.empty() && tile.detail_meshes.size() != tile.ground_count()) {
        return out_of_range("detail mesh count", std::ssize(tile.detail_meshes), tile.ground_count(),
                            "ground polygons");
    }
    for (std::size_t i = 0; i < tile.detail_meshes.size(); ++i) {
        const Tile::DetailMesh& mesh = tile.detail_meshes[i];
        const auto field = [i](const std::string& name) { return item("detail mesh", i) + ": " + name; };
        const auto overrun = [&](const char* things, std::uint32_t first, unsigned count, std::size_t size) {
            return Error{field(to_string(count)) + ' ' + things + " from index " + to_string(first) +
                         " run past the tile's " + to_string(size)};
        };

        if (std::uint64_t{mesh.first_vertex} + mesh.vertex_count > tile.detail_vertices.size()) {
            return overrun("detail vertices", mesh.first_vertex, mesh.vertex_count,
                           tile.detail_vertices.size());
        }
        if (std::uint64_t{mesh.first_triangle} + mesh.triangle_count > tile.detail_triangles.size()) {
            return overrun("detail triangles", mesh.first_triangle, mesh.triangle_count,
                           tile.detail_triangles.size());
        }
        const std::size_t point_count = std::size_t{tile.polygons[i].corner_count} + mesh.vertex_count;
        for (std::size_t triangle = 0; triangle < mesh.triangle_count; ++triangle) {
            for (const std::uint8_t vertex : tile.detail_triangles[mesh.first_triangle + triangle].vertices) {
                if (vertex >= point_count) {
                    return out_of_range(field(item("triangle", triangle) + " vertex index"), vertex,
                                        point_count, "corners and detail vertices");
                }
            }
        }
    }
    return std::nullopt;
}

Fault check_bv_tree(const Tile& tile) {
    const std::size_t node_count = tile.bv_nodes.size();
    for (std::size_t i = 0; i < node_count; ++i) {
        const std::int64_t index = tile.bv_nodes[i].index;
        if (index >= 0 && static_cast<std::size_t>(index) >= tile.ground_count()) {
            return out_of_range(item("BV node", i) + ": polygon index", index, tile.ground_count(),
                                "ground polygons");
        }
        if (index < 0 && static_cast<std::size_t>(-index) > node_count - i) {
            return out_of_range(item("BV node", i) + ": skip", -index, node_count - i, "nodes from it on");
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Error> validate(const Tile& tile) {
    if (Fault fault = check_header(tile)) return fault;
    if (Fault fault = check_points(tile.vertices, "vertex")) return fault;
    if (Fault fault = check_polygons(tile)) return fault;
    if (Fault fault = check_connections(tile)) return fault;
    if (Fault fault = check_points(tile.detail_vertices, "detail vertex")) return fault;
    if (Fault fault = check_detail_meshes(tile)) return fault;
    return check_bv_tree(tile);
}

}  // namespace vicinity
