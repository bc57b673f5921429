#pragma once

#include "harness/model/case.hpp"

// Tiles and worlds that are simple enough to work out by hand. Byte format 2 makes its grids here.
namespace vicinity::model::shapes {

/// A rectangle's edges, in order.
enum RectangleEdge : std::uint8_t { low_x, high_z, high_x, low_z };

inline Polygon rectangle(float x0, float z0, float x1, float z1, float y = 0) {
    return {{{x0, y, z0}, {x0, y, z1}, {x1, y, z1}, {x1, y, z0}}, std::vector<Edge>(4)};
}

inline Edge border(RectangleEdge edge) {
    return {Edge::Kind::border, static_cast<std::uint16_t>((12 - 2 * edge) % 8)};
}

inline Edge inner(int polygon) {
    return {Edge::Kind::inner, static_cast<std::uint16_t>(polygon)};
}

/// Level squares, numbered along x and then along z, with a tile border all round.
inline Tile grid(int columns, int rows, Point low = {}, float side = 1) {
    Tile tile{.climb = 0.5F};
    const auto at = [side](float start, int steps) { return start + side * static_cast<float>(steps); };
    for (int i = 0; i < columns * rows; ++i) {
        const int x = i % columns;
        const int z = i / columns;
        tile.polygons.push_back(
            rectangle(at(low.x, x), at(low.z, z), at(low.x, x + 1), at(low.z, z + 1), low.y));
        tile.polygons.back().edges = {
            x > 0 ? inner(i - 1) : border(low_x), z + 1 < rows ? inner(i + columns) : border(high_z),
            x + 1 < columns ? inner(i + 1) : border(high_x), z > 0 ? inner(i - columns) : border(low_z)};
    }
    return tile;
}

inline Tile placed(Tile tile, std::int32_t x, std::int32_t y, std::int32_t layer = 0) {
    tile.x = x;
    tile.y = y;
    tile.layer = layer;
    return tile;
}

/// Tilted about the line where x is `hinge`.
inline Tile sloped(Tile tile, float hinge, float slope) {
    for (Polygon& polygon : tile.polygons)
        for (Point& corner : polygon.corners) corner.y += slope * (corner.x - hinge);
    return tile;
}

/// With lone squares high above it, each of which gives a Detour room for 4 more links.
inline Tile with_room_for_links(Tile tile, int squares) {
    for (int i = 1; i <= squares; ++i)
        tile.polygons.push_back(rectangle(0, 0, 1, 1, 1000.0F * static_cast<float>(i)));
    return tile;
}

/// In the cell east of a square of side 8 at the origin: a strip that faces it from `z0` to `z1`.
inline Tile east_strip(float z0, float z1, std::int32_t layer = 0) {
    Tile tile{1, 0, layer, 0.5F, {rectangle(8, z0, 16, z1)}};
    tile.polygons[0].edges[low_x] = border(low_x);
    return tile;
}

/// Adds the tiles, and asks once from a polygon of the first.
inline WorldCase world_of(const std::vector<Tile>& tiles, float cell, std::uint32_t start, Point centre,
                          float radius) {
    WorldCase world{{.tile_width = cell, .tile_depth = cell, .salt_bits = 12, .polygon_bits = 14}};
    for (const Tile& tile : tiles)
        world.steps.emplace_back(AddTile{static_cast<std::uint32_t>(world.steps.size()), tile});
    world.steps.emplace_back(Ask{{0, start}, {.centre = centre, .radius = radius}});
    return world;
}

/// The same with any question, in cells of side 8.
inline WorldCase asking(const std::vector<Tile>& tiles, const Question& question, std::uint32_t start = 0) {
    WorldCase world = world_of(tiles, 8, start, {}, 0);
    std::get<Ask>(world.steps.back()).question = question;
    return world;
}

}  // namespace vicinity::model::shapes
