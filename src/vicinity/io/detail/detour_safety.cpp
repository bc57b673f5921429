#include "vicinity/io/detail/detour_safety.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"

// To find the point of a polygon nearest to another, as addTile does for off-mesh ends, Detour picks the
// nearest detail edge that is flagged as boundary. It reads through a null pointer if there is no such edge,
// or if every squared distance overflows.

namespace vicinity::io::detail {
namespace {

/// Within this, the squared distance between two points fits a float.
constexpr float max_coordinate = 1e18F;

constexpr std::uint8_t boundary_flag(unsigned edge) {
    return static_cast<std::uint8_t>(1U << (2 * edge));
}

constexpr std::uint8_t all_boundary = boundary_flag(0) | boundary_flag(1) | boundary_flag(2);

bool has_boundary_edge(const Tile& tile, const Tile::DetailMesh& mesh) {
    const auto triangles = std::span(tile.detail_triangles).subspan(mesh.first_triangle, mesh.triangle_count);
    return std::any_of(triangles.begin(), triangles.end(), [](const Tile::DetailTriangle& triangle) {
        return (triangle.edge_flags & all_boundary) != 0;
    });
}

std::optional<Error> check_reach(const char* kind, std::size_t index, const Vec3& point) {
    for (const float coordinate : {point.x, point.y, point.z}) {
        if (std::abs(coordinate) > max_coordinate) {
            return refusal(kind, " ", index, ": a coordinate is ", coordinate,
                           ", and Detour's distances overflow beyond ", max_coordinate);
        }
    }
    return std::nullopt;
}

std::optional<Error> check_coordinates(const Tile& tile) {
    for (std::size_t i = 0; i < tile.vertices.size(); ++i) {
        if (auto fault = check_reach("vertex", i, tile.vertices[i])) return fault;
    }
    for (std::size_t i = 0; i < tile.detail_vertices.size(); ++i) {
        if (auto fault = check_reach("detail vertex", i, tile.detail_vertices[i])) return fault;
    }
    for (std::size_t i = 0; i < tile.connections.size(); ++i) {
        if (auto fault = check_reach("off-mesh connection", i, tile.connections[i].start)) return fault;
        if (auto fault = check_reach("off-mesh connection", i, tile.connections[i].end)) return fault;
    }
    return std::nullopt;
}

Tile::DetailMesh add_fan(std::uint8_t corner_count, std::vector<Tile::DetailTriangle>& triangles) {
    const auto first_triangle = static_cast<std::uint32_t>(triangles.size());
    for (std::uint8_t corner = 2; corner < corner_count; ++corner) {
        std::uint8_t flags = boundary_flag(1);
        if (corner == 2) flags |= boundary_flag(0);
        if (corner == corner_count - 1) flags |= boundary_flag(2);
        triangles.push_back({{0, static_cast<std::uint8_t>(corner - 1), corner}, flags});
    }
    return {.first_triangle = first_triangle, .triangle_count = static_cast<std::uint8_t>(corner_count - 2)};
}

void complete_detail(Tile& tile) {
    tile.detail_meshes.resize(tile.ground_count());
    for (std::size_t i = 0; i < tile.detail_meshes.size(); ++i) {
        Tile::DetailMesh& mesh = tile.detail_meshes[i];
        if (mesh.triangle_count == 0) {
            mesh = add_fan(tile.polygons[i].corner_count, tile.detail_triangles);
        } else if (!has_boundary_edge(tile, mesh)) {
            // Seen from outside the polygon, the nearest of all edges is on the boundary anyway.
            for (std::size_t triangle = 0; triangle < mesh.triangle_count; ++triangle) {
                tile.detail_triangles[mesh.first_triangle + triangle].edge_flags |= all_boundary;
            }
        }
    }
}

/// Leaves out off-mesh ends, which may lie in other cells.
void fit_bounds_to_ground(Tile& tile) {
    Vec3 low = tile.vertices[tile.polygons.front().vertices.front()];
    Vec3 high = low;
    const auto include = [&](const Vec3& point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    };
    for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count())) {
        for (unsigned corner = 0; corner < polygon.corner_count; ++corner) {
            include(tile.vertices[polygon.vertices[corner]]);
        }
    }
    for (const Vec3& vertex : tile.detail_vertices) include(vertex);
    tile.bounds_min = low;
    tile.bounds_max = high;
}

/// Detour drops links without a word when they run out, and how many a tile needs depends on other tiles.
std::int32_t ample_link_count(const Tile& tile) {
    constexpr std::uint64_t per_border_edge = 32;  // Detour's 4 at most, to each of 8 layers
    constexpr std::uint64_t per_connection = 4;    // there and back, at both ends
    constexpr std::uint64_t for_arrivals = 64;     // other tiles' connections; and one more a polygon

    std::uint64_t count = for_arrivals + tile.polygons.size() + per_connection * tile.connections.size();
    for (const Tile::Polygon& polygon : tile.polygons) {
        for (const std::uint16_t neighbour : std::span(polygon.neighbours).first(polygon.corner_count)) {
            if (neighbour != 0) count += (neighbour & Tile::border) != 0 ? per_border_edge : 1;
        }
    }
    return static_cast<std::int32_t>(
        std::min<std::uint64_t>(count, std::numeric_limits<std::int32_t>::max()));
}

bool fits_16_bits(const Tile::BvNode& node) {
    const auto fits = [](std::int32_t bound) { return bound >= 0 && bound <= 0xffff; };
    return std::all_of(node.min.begin(), node.min.end(), fits) &&
           std::all_of(node.max.begin(), node.max.end(), fits);
}

std::optional<Error> check_polygon(const Tile& tile, std::size_t i) {
    const Tile::Polygon& polygon = tile.polygons[i];
    if (polygon.corner_count > detour_corners)
        return refusal("polygon ", i, ": corner count is ", polygon.corner_count, ", but Detour holds ",
                       detour_corners);
    if (polygon.area > max_area)
        return refusal("polygon ", i, ": area is ", polygon.area, ", but Detour's go up to ", max_area);
    if (!polygon.off_mesh && !has_boundary_edge(tile, tile.detail_meshes[i])) {
        return refusal("detail mesh ", i, ": none of its ", tile.detail_meshes[i].triangle_count,
                       " triangles has an edge flagged as boundary, and Detour needs one");
    }
    return std::nullopt;
}

/// Seen from above, since a tool may repeat a vertex at another height.
bool has_edge(const Tile& tile, const Tile::Polygon& polygon, const Vec3& from, const Vec3& to) {
    for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
        const Vec3& a = tile.vertices[polygon.vertices[edge]];
        const Vec3& b = tile.vertices[polygon.vertices[(edge + 1) % polygon.corner_count]];
        if (a.x == from.x && a.z == from.z && b.x == to.x && b.z == to.z) return true;
    }
    return false;
}

std::optional<Error> check_neighbours(const Tile& tile, std::size_t i) {
    const Tile::Polygon& polygon = tile.polygons[i];
    for (std::size_t edge = 0; edge < polygon.corner_count; ++edge) {
        if (polygon.neighbours[edge] == 0 || polygon.neighbours[edge] >= Tile::border) continue;
        const std::size_t other = polygon.neighbours[edge] - 1U;
        const Vec3& a = tile.vertices[polygon.vertices[edge]];
        const Vec3& b = tile.vertices[polygon.vertices[(edge + 1) % polygon.corner_count]];
        if (other != i && has_edge(tile, tile.polygons[other], b, a)) continue;
        return refusal("polygon ", i, ": edge ", edge, " has polygon ", other, " as its neighbour, ",
                       other == i ? "which is itself" : "which does not lie against that edge",
                       ", and Detour's rays can loop for ever there");
    }
    return std::nullopt;
}

}  // namespace

std::optional<Hazard> check_for_detour(const Tile& tile) {
    if (tile.max_link_count <= 0)
        return Hazard{
            refusal("maxLinkCount is ", tile.max_link_count, ", and Detour writes to the last link")};
    if (tile.detail_meshes.size() != tile.ground_count()) {
        return Hazard{refusal("detailMeshCount is ", tile.detail_meshes.size(),
                              ", but Detour reads one for each of ", tile.ground_count(),
                              " ground polygons")};
    }
    for (std::size_t i = 0; i < tile.polygons.size(); ++i) {
        if (const auto fault = check_polygon(tile, i)) return Hazard{*fault, i};
    }
    if (const auto fault = check_coordinates(tile)) return Hazard{*fault};
    return std::nullopt;
}

std::optional<Hazard> find_false_neighbour(const Tile& tile) {
    for (std::size_t i = 0; i < tile.polygons.size(); ++i) {
        if (const auto fault = check_neighbours(tile, i)) return Hazard{*fault, i};
    }
    return std::nullopt;
}

std::optional<Hazard> find_hazard(const Tile& tile) {
    if (auto hazard = check_for_detour(tile)) return hazard;
    return find_false_neighbour(tile);
}

void complete_for_detour(Tile& tile) {
    complete_detail(tile);
    if (tile.bounds_min == Vec3{} && tile.bounds_max == Vec3{} && tile.ground_count() > 0) {
        fit_bounds_to_ground(tile);
        tile.bv_nodes.clear();  // They were measured from the old bounds.
    }
    if (!std::all_of(tile.bv_nodes.begin(), tile.bv_nodes.end(), fits_16_bits)) tile.bv_nodes.clear();
    if (tile.max_link_count <= 0) tile.max_link_count = ample_link_count(tile);
}

}  // namespace vicinity::io::detail
