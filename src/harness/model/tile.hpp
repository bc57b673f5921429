#pragma once

#include <array>
#include <optional>

#include "harness/model/point.hpp"

// A navmesh before linking.
namespace vicinity::model {

/// What lies beyond the edge from one corner to the next.
struct Edge {
    enum class Kind : std::uint8_t { wall, inner, border };
    Kind kind = Kind::wall;
    /// inner: a ground polygon's index in the same tile. border: the side, 0 +x, 2 +z, 4 -x or 6 -z.
    std::uint16_t to = 0;
    friend bool operator==(const Edge&, const Edge&) = default;
};

/// A detail triangle's flags, if all three of its edges count as the rim. Edge i has the bit 1 << 2i.
inline constexpr std::uint8_t whole_rim = 0x15;

struct Polygon {
    Outline corners;
    std::vector<Edge> edges;  ///< one for each corner
    std::uint16_t flags = 1;
    /// The detail mesh, if it has one. A triangle numbers the corners first, and then the detail points.
    Outline detail_points;
    std::vector<std::array<std::uint8_t, 3>> detail_triangles;
    std::uint8_t area = 0;  ///< up to 63
    /// For each triangle, the edges that are flagged as the rim. If it is empty, all are.
    std::vector<std::uint8_t> rim_flags;
    /// In a tile with a tree: its least x, y and z, and then its greatest, in the tree's steps.
    std::array<std::uint16_t, 6> leaf{};
    friend bool operator==(const Polygon&, const Polygon&) = default;
};

/// An off-mesh connection. Connection i of a tile has the polygon index `polygons.size() + i`.
struct Connection {
    Point start;
    Point end;
    float radius = 0;
    bool two_way = true;
    std::uint8_t side = no_side;  ///< the cell that holds `end`
    std::uint16_t flags = 1;
    std::uint8_t area = 0;
    friend bool operator==(const Connection&, const Connection&) = default;
};

/// A tile's BV tree, but for the polygons' leaves.
struct Tree {
    Point low;  ///< the tile's bounds
    Point high;
    float steps_per_unit = 1;
    bool has_spare_node = false;  ///< of zeros, after the last, as Detour's builder leaves
    friend bool operator==(const Tree&, const Tree&) = default;
};

struct Tile {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t layer = 0;
    float climb = 0;
    std::vector<Polygon> polygons;
    std::vector<Connection> connections;
    std::optional<Tree> tree;
    friend bool operator==(const Tile&, const Tile&) = default;
};

struct Settings {
    Point origin;
    float tile_width = 1;
    float tile_depth = 1;
    unsigned salt_bits = 16;
    unsigned tile_bits = 6;
    unsigned polygon_bits = 10;
    float tolerance = 0.01F;
    friend bool operator==(const Settings&, const Settings&) = default;
};

}  // namespace vicinity::model
