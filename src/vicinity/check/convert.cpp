#include "vicinity/check/convert.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

namespace vicinity::check {

using scene::Edge;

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

}  // namespace

std::vector<Vec3> to_library(const scene::Outline& outline) {
    std::vector<Vec3> corners(outline.size());
    std::ranges::transform(outline, corners.begin(),
                           [](const scene::Point& point) { return to_library(point); });
    return corners;
}

scene::Outline to_scene(std::span<const Vec3> corners) {
    scene::Outline outline(corners.size());
    std::ranges::transform(corners, outline.begin(), [](const Vec3& corner) { return to_scene(corner); });
    return outline;
}

Tile to_library(const scene::Tile& tile) {
    Tile made{tile.x, tile.y, tile.layer, tile.climb};
    made.polygons.reserve(tile.polygons.size() + tile.connections.size());
    made.vertices.reserve(6 * made.polygons.capacity());

    // Sharing corners is slow, and only a large tile needs it.
    constexpr std::size_t most_vertices = 0xffff;
    const bool share = made.polygons.capacity() * max_corners > most_vertices;
    std::map<std::array<float, 3>, std::size_t> shared;
    const auto add_vertex = [&](const scene::Point& point, bool may_share) {
        std::size_t index = made.vertices.size();
        if (may_share) index = shared.try_emplace({point.x, point.y, point.z}, index).first->second;
        if (index == most_vertices) throw std::runtime_error("a tile has more than 65535 distinct corners");
        if (index == made.vertices.size()) made.vertices.push_back(to_library(point));
        return static_cast<std::uint16_t>(index);
    };

    for (const scene::Polygon& polygon : tile.polygons) {
        Tile::Polygon& out = made.polygons.emplace_back();
        out.flags = polygon.flags;
        out.corner_count = static_cast<std::uint8_t>(polygon.corners.size());
        for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
            out.vertices.at(i) = add_vertex(polygon.corners[i], share);
            out.neighbours.at(i) = to_neighbour(polygon.edges[i]);
        }
    }
    for (const scene::Connection& connection : tile.connections) {
        made.connections.push_back({to_library(connection.start), to_library(connection.end),
                                    connection.radius, static_cast<std::uint16_t>(made.polygons.size()),
                                    connection.two_way, connection.side});
        // Detour moves these two onto the ground.
        made.polygons.push_back({{add_vertex(connection.start, false), add_vertex(connection.end, false)},
                                 {},
                                 connection.flags,
                                 2,
                                 0,
                                 true});
    }
    return made;
}

scene::Tile to_scene(const Tile& tile) {
    scene::Tile made{tile.x, tile.y, tile.layer, tile.walkable_climb};
    for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count())) {
        scene::Polygon& out = made.polygons.emplace_back();
        out.flags = polygon.flags;
        for (std::size_t i = 0; i < polygon.corner_count; ++i) {
            out.corners.push_back(to_scene(tile.vertices[polygon.vertices[i]]));
            out.edges.push_back(to_edge(polygon.neighbours[i]));
        }
    }
    for (const Tile::Connection& connection : tile.connections) {
        made.connections.push_back({to_scene(connection.start), to_scene(connection.end), connection.radius,
                                    connection.two_way, connection.side,
                                    tile.polygons[connection.polygon].flags});
    }
    return made;
}

MeshOptions to_library(const scene::Settings& settings) {
    return {to_library(settings.origin),
            settings.tile_width,
            settings.tile_depth,
            max_tile_slots,
            {settings.salt_bits, settings.tile_bits, settings.polygon_bits},
            settings.tolerance};
}

scene::Settings to_scene(const MeshOptions& options) {
    return {to_scene(options.origin), options.tile_width,        options.tile_depth, options.refs.salt_bits,
            options.refs.tile_bits,   options.refs.polygon_bits, options.tolerance};
}

}  // namespace vicinity::check
