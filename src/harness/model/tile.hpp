#pragma once

#include <array>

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

struct Polygon {
    Outline corners;
    std::vector<Edge> edges;  ///< one for each corner
    std::uint16_t flags = 1;
    /// The detail mesh, if it has one. A triangle numbers the corners first, and then the detail points.
    Outline detail_points;
    std::vector<std::array<std::uint8_t, 3>> detail_triangles;
    std::uint8_t area = 0;  ///< up to 63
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
    friend bool operator==(const Connection&, const Connection&) = default;
};

struct Tile {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t layer = 0;
    float climb = 0;
    std::vector<Polygon> polygons;
    std::vector<Connection> connections;
    bool has_bv_tree = false;  ///< as a real level may. No case has one.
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
