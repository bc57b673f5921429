#pragma once

#include <cmath>
#include <initializer_list>

#include "vicinity/io/level.hpp"

// Shapes on which comparing every pair would take the square of the size.
namespace vicinity::awkward {

inline void add_polygon(Tile& tile, std::initializer_list<int> vertices,
                        std::initializer_list<int> neighbours = {}) {
    Tile::Polygon polygon{.flags = 1};
    for (const int vertex : vertices)
        polygon.vertices[polygon.corner_count++] = static_cast<std::uint16_t>(vertex);
    std::size_t edge = 0;
    for (const int neighbour : neighbours) polygon.neighbours[edge++] = static_cast<std::uint16_t>(neighbour);
    tile.polygons.push_back(polygon);
}

inline io::Level level_of(const std::vector<Tile>& tiles, float cell = 1e5F) {
    io::Level level{.options = {.tile_width = cell, .tile_depth = cell}};
    for (const Tile& tile : tiles) level.tiles.push_back({tile});
    return level;
}

/// Quads in a row along z, each linked to the next, whose far ends lie `slant` further along.
inline io::Level strip(int count, float length = 1, float slant = 0) {
    Tile tile;
    for (int i = 0; i <= count; ++i) {
        const auto z = static_cast<float>(i);
        tile.vertices.insert(tile.vertices.end(), {{0, 0, z}, {length, 0, z + slant}});
        if (i < count)
            add_polygon(tile, {2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1}, {0, i + 1 < count ? i + 2 : 0, 0, i});
    }
    return level_of({tile});
}

inline io::Level slivers(int count) {
    return strip(count, 2e4F, 2e4F);
}

inline io::Level fan(int count) {
    Tile tile{.vertices = {{5000, 0, 5000}}};
    for (int i = 0; i < count; ++i) {
        const double angle = 6.283185307179586 * i / count;
        tile.vertices.push_back({static_cast<float>(5000 + 5000 * std::sin(angle)), 0,
                                 static_cast<float>(5000 + 5000 * std::cos(angle))});
        add_polygon(tile, {0, i + 1, (i + 1) % count + 1},
                    {(i + count - 1) % count + 1, 0, (i + 1) % count + 1});
    }
    return level_of({tile});
}

/// Unlinked squares, which go round and round a grid of so many across.
inline io::Level stacked(int count, int across) {
    Tile tile;
    const int row = across + 1;
    for (int z = 0; z < row; ++z) {
        for (int x = 0; x < row; ++x)
            tile.vertices.push_back({static_cast<float>(x), 0, static_cast<float>(z)});
    }
    for (int i = 0; i < count; ++i) {
        const int first = i / across % across * row + i % across;
        add_polygon(tile, {first, first + row, first + row + 1, first + 1});
    }
    return level_of({tile});
}

/// Two cells of so many layers, `rise` apart, each with a row of squares along their border, `step` apart.
inline io::Level facing_layers(int layers, int edges, float rise, float step) {
    constexpr float cell = 4096;
    std::vector<Tile> tiles;
    for (int number = 0; number < 2 * layers; ++number) {
        Tile& tile = tiles.emplace_back(Tile{number % 2, 0, number / 2, 0.5F});
        const float x = cell - 1 + static_cast<float>(tile.x);
        const float y = rise * static_cast<float>(tile.layer);
        for (int i = 0; i < edges; ++i) {
            const float z = step * static_cast<float>(i);
            tile.vertices.insert(tile.vertices.end(),
                                 {{x, y, z}, {x, y, z + 1}, {x + 1, y, z + 1}, {x + 1, y, z}});
            add_polygon(tile, {4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3},
                        {tile.x == 1 ? Tile::border | 4 : 0, 0, tile.x == 0 ? Tile::border : 0});
        }
    }
    return level_of(tiles, cell);
}

/// Tiles of one square each, in a set whose origin is 50 cells off.
inline io::Level astray(int count) {
    std::vector<Tile> tiles(count, stacked(1, 1).tiles[0].tile);
    const auto across = static_cast<int>(std::sqrt(count));
    for (int i = 0; i < count; ++i) {
        tiles[i].x = i % across;
        tiles[i].y = i / across;
        for (Vec3& vertex : tiles[i].vertices)
            vertex = {vertex.x + static_cast<float>(tiles[i].x + 50), 0,
                      vertex.z + static_cast<float>(tiles[i].y)};
    }
    return level_of(tiles, 1);
}

inline void add_connection(Tile& tile) {
    tile.connections.push_back(
        {{0.25F, 0, 0.25F}, {0.75F, 0, 0.75F}, 1, static_cast<std::uint16_t>(tile.polygons.size()), true});
    add_polygon(tile, {0, 1});
    tile.polygons.back().off_mesh = true;
}

/// So many connections, each of which lands on every one of so many layers.
inline io::Level landings(int count) {
    std::vector<Tile> tiles(count, stacked(1, 1).tiles[0].tile);
    for (int i = 0; i < count; ++i) {
        tiles[i].layer = i;
        add_connection(tiles[0]);
    }
    return level_of(tiles, 1);
}

/// So many squares in one tile, each with a connection of its own.
inline io::Level many_connections(int count) {
    const int across = static_cast<int>(std::sqrt(count)) + 1;
    Tile tile = stacked(count, across).tiles.at(0).tile;
    for (int i = 0; i < count; ++i) {
        add_connection(tile);
        Tile::Connection& connection = tile.connections.back();
        const Vec3 corner = tile.vertices[tile.polygons[i].vertices[0]];
        connection.start = {corner.x + 0.25F, 0, corner.z + 0.25F};
        connection.end = {corner.x + 0.75F, 0, corner.z + 0.75F};
        connection.radius = 0.1F;
    }
    return level_of({tile});
}

/// One edge, at x 4096, with so many links: all along the whole of it, or in a comb with a wall between each
/// two.
inline io::Level many_links(int count, bool is_comb) {
    io::Level level = facing_layers(1, count, 0, is_comb ? 2 : 0);
    Tile& near = level.tiles[0].tile;
    near.polygons.resize(1);
    if (is_comb) near.vertices[1].z = near.vertices[2].z = 2 * static_cast<float>(count);
    return level;
}

/// So many connections in one tile, each over as many polygons.
inline io::Level crowded_landings(int count) {
    Tile tile = stacked(count, 1).tiles.at(0).tile;
    for (int i = 0; i < count; ++i) add_connection(tile);
    return level_of({tile}, 1);
}

}  // namespace vicinity::awkward
