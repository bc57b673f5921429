#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vicinity/core/detail/border.hpp"
#include "vicinity/core/detail/landing.hpp"
#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/mesh/array_block.hpp"
#include "vicinity/core/mesh/spatial_index.hpp"
#include "vicinity/core/mesh/stored_polygon.hpp"

namespace vicinity::detail {

/// One of a polygon's chain of links.
struct StoredLink {
    const StoredPolygon* target = nullptr;
    std::uint8_t edge = 0;
    std::uint8_t side = Tile::no_side;
    std::uint8_t from = 0;
    std::uint8_t to = edge_steps;
    std::uint32_t next = StoredPolygon::no_link;
};

struct BorderEdge {
    std::uint32_t polygon;
    std::uint8_t edge;
    std::uint8_t side;
};

struct PlacedBox {
    Box box;
    Range heights;  ///< of its corners and its detail mesh

    Space space() const noexcept { return {{box.min_x, box.max_x}, heights, {box.min_z, box.max_z}}; }
};

inline BorderProfile profile_of(const StoredPolygon& polygon, std::size_t edge, std::uint8_t side) noexcept {
    return {polygon.first_corner[edge], polygon.corner_after(edge), side};
}

/// A tile of a mesh. Polygons point at each other and at it, so it never moves.
struct TileState {
    /// Takes a valid tile, and makes its inner links.
    TileState(const Tile& tile, TileRef tile_ref, unsigned ref_width);
    TileState(const TileState&) = delete;
    TileState& operator=(const TileState&) = delete;
    ~TileState() { std::destroy(polygons.begin(), polygons.end()); }

    /// These put a link in front of the polygon's others. If they cannot allocate, they change nothing.
    void add_link(StoredPolygon& polygon, StoredLink link);
    void add_border_link(StoredPolygon& polygon, const StoredLink& link, std::uint8_t facing_edge);
    void add_landed_link(StoredPolygon& polygon, const StoredLink& link, const Vec3& landing);

    /// Gives how many there were.
    std::size_t remove_links_to(const TileState& other) noexcept;

    LinkChain<StoredLink> links_of(const StoredPolygon& polygon) const noexcept {
        return {links.data(), polygon.first_link};
    }

    ExactPortal portal_of(const StoredPolygon& polygon, const StoredLink& link) const noexcept {
        if (polygon.off_mesh || link.edge == no_edge)
            return portal_at_landing(landings[&link - links.data()]);
        return portal_on_edge(polygon.first_corner[link.edge], polygon.corner_after(link.edge), link.side,
                              link.from, link.to);
    }

    /// Of a link across a border.
    Stretch stretch_of(const StoredPolygon& polygon, const StoredLink& link) const noexcept {
        return SharedStretch(profile_of(polygon, link.edge, link.side),
                             profile_of(*link.target, facing_edges[&link - links.data()], link.side))
            .stretch();
    }

    /// The link in this lane of the polygon's groups, counted on from the first group's.
    const StoredLink& link_in_lane(const StoredPolygon& polygon, std::size_t lane) const noexcept;

    std::span<const BorderEdge> border(std::uint8_t side) const noexcept {
        return border_edges.first(border_starts[side / 2 + 1]).subspan(border_starts[side / 2]);
    }

    std::span<StoredPolygon> ground() const noexcept {
        return polygons.first(polygons.size() - connections.size());
    }

    // What a search for the nearest polygon reads comes first, to fill few cache lines.
    TileState* next_in_bucket = nullptr;  ///< of the `TileGrid`
    std::int32_t x;
    std::int32_t y;
    std::int32_t layer;
    float climb;
    Box bounds;                  ///< of its ground; inside out if it has none
    std::span<PlacedBox> boxes;  ///< of its ground polygons
    SpatialIndex box_index;      ///< of `boxes`
    std::span<StoredPolygon> polygons;
    std::span<Tile::DetailMesh> detail_meshes;
    std::span<Vec3> detail_vertices;
    std::span<Tile::DetailTriangle> detail_triangles;

    TileRef ref;
    std::span<Vec3> corners;
    std::span<Tile::Connection> connections;

    std::vector<StoredLink> links;
    std::uint32_t first_free_link = StoredPolygon::no_link;
    std::uint32_t link_count = 0;  ///< in use
    /// By link, as far as the last one from or to an off-mesh connection.
    std::vector<Vec3> landings;
    /// By link, as far as the last one across a border: the edge of its target that it meets.
    std::vector<std::uint8_t> facing_edges;

    std::span<BorderEdge> border_edges;  ///< by side, then by polygon, then by edge
    std::array<std::uint32_t, 5> border_starts{};
    std::array<Range, 4> border_heights;  ///< these two by side / 2
    SpatialIndex border_index;            ///< of `border_edges`

    std::size_t uncrowded;  ///< ground polygons that keep a list of overlaps

private:
    /// Only allocates. Once it is done, a failure in the public one runs the destructor.
    TileState(const Tile& tile, TileRef tile_ref);

    /// Gives the room that is left for corners.
    Vec3* add_polygon(const Tile& tile, std::size_t index, unsigned ref_width, Vec3* room) noexcept;
    void link_inner_edges(const Tile::Polygon& given, std::uint32_t index);
    void list_border_edges(const Tile& tile);
    std::uint32_t next_link() const noexcept;
    void place_in_group(StoredPolygon& polygon, const StoredLink& link, std::size_t older) const noexcept;
    void prepare_edge(StoredPolygon& polygon, const StoredLink& link, std::size_t older) const noexcept;
    void move_end(const StoredPolygon& connection, std::size_t end, const Vec3& to) const noexcept;
    void land_outline(const StoredPolygon& connection) const noexcept;
    void regroup_links(StoredPolygon& polygon) noexcept;

    ArrayBlock block_;  ///< of the spans
};

}  // namespace vicinity::detail
