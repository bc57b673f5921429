#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "vicinity/core/result.hpp"
#include "vicinity/core/vec3.hpp"

namespace vicinity {

/// Stock Detour stops at 6; its Java and C# ports go to 12.
inline constexpr std::size_t max_corners = 12;

/// One tile of a navmesh as plain values, with the meanings that Detour's tile data has.
/// The ground polygons come first; polygon `ground_count() + i` stands for `connections[i]`.
struct Tile {
    /// Set in a neighbour that is a tile border, with the side in the low bits: 0 +x, 2 +z, 4 -x, 6 -z.
    static constexpr std::uint16_t border = 0x8000;
    /// The side of whatever stays within one grid cell.
    static constexpr std::uint8_t no_side = 0xff;

    struct Polygon {
        std::array<std::uint16_t, max_corners> vertices{};
        /// For the edge from each corner to the next: 0 for a wall, `border | side`, or a polygon's index
        /// + 1.
        std::array<std::uint16_t, max_corners> neighbours{};
        std::uint16_t flags = 0;
        std::uint8_t corner_count = 0;
        std::uint8_t area = 0;
        bool off_mesh = false;
        friend bool operator==(const Polygon&, const Polygon&) = default;
    };

    struct Connection {
        Vec3 start{};
        Vec3 end{};
        float radius = 0;
        std::uint16_t polygon = 0;
        bool two_way = false;
        /// The cell that holds `end`: 0 to 7, turning from +x towards +z, or `no_side` for this one.
        std::uint8_t side = no_side;
        std::uint32_t user_id = 0;
        friend bool operator==(const Connection&, const Connection&) = default;
    };

    struct DetailMesh {
        std::uint32_t first_vertex = 0;
        std::uint32_t first_triangle = 0;
        std::uint8_t vertex_count = 0;
        std::uint8_t triangle_count = 0;
        friend bool operator==(const DetailMesh&, const DetailMesh&) = default;
    };

    struct DetailTriangle {
        /// Below the polygon's corner count, one of its corners; from there on, its detail vertices.
        std::array<std::uint8_t, 3> vertices{};
        std::uint8_t edge_flags = 0;
        friend bool operator==(const DetailTriangle&, const DetailTriangle&) = default;
    };

    struct BvNode {
        std::array<std::int32_t, 3> min{};
        std::array<std::int32_t, 3> max{};
        /// A polygon's index, or minus the number of nodes to skip.
        std::int32_t index = 0;
        friend bool operator==(const BvNode&, const BvNode&) = default;
    };

    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t layer = 0;
    float walkable_climb = 0;
    std::vector<Vec3> vertices;
    std::vector<Polygon> polygons;
    std::vector<Connection> connections;

    // Optional: one detail mesh for each ground polygon, or none at all.
    std::vector<DetailMesh> detail_meshes;
    std::vector<Vec3> detail_vertices;
    std::vector<DetailTriangle> detail_triangles;

    // Unused by Vicinity, and kept so that a tile can be written back or handed to Detour.
    std::vector<BvNode> bv_nodes;
    float bv_quant_factor = 0;
    Vec3 bounds_min{};
    Vec3 bounds_max{};
    float walkable_height = 0;
    float walkable_radius = 0;
    std::uint32_t user_id = 0;
    std::int32_t max_link_count = 0;

    std::size_t ground_count() const noexcept { return polygons.size() - connections.size(); }

    friend bool operator==(const Tile&, const Tile&) = default;
};

/// The first thing that makes a tile unsafe to use, here or in Detour: a count, an index or a number
/// that is not finite. The message names the field and its value.
std::optional<Error> validate(const Tile& tile);

}  // namespace vicinity

#endif
