#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/ref.hpp"
#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"
#include "vicinity/core/vec3.hpp"

namespace vicinity {

namespace detail {
struct MeshState;
}

/// The ends of the opening from one polygon to another: `left` is nearer the edge's first corner.
/// From or to an off-mesh connection, both are the point where it meets the ground.
struct Portal {
    Vec3 left;
    Vec3 right;
};

struct Link {
    PolyRef target;
    /// The edge that it crosses. From an off-mesh connection, 0 for its start and 1 for its end; to one,
    /// 0xff.
    std::uint8_t edge;
    /// The tile border that it crosses, or `Tile::no_side`.
    std::uint8_t side;
    /// The open part of the edge, in 255ths.
    std::uint8_t from;
    std::uint8_t to;
    Portal portal;
};

struct Polygon {
    /// Valid until its tile is removed. Of an off-mesh connection, its two ends as they were given.
    std::span<const Vec3> corners;
    std::uint16_t flags;
    std::uint8_t area;
    bool off_mesh;
};

/// A tiled navmesh, linked and prepared for the neighbourhood query. Any number of threads may read it,
/// while none changes it. A mesh that was moved from may only be assigned to or destroyed.
class Mesh {
public:
    static Result<Mesh> create(const MeshOptions& options);
    Mesh(Mesh&&) noexcept;
    Mesh& operator=(Mesh&&) noexcept;
    ~Mesh();

    /// Validates the tile, copies it and links it to its neighbours. A failure leaves the mesh as it was,
    /// and so does a std::bad_alloc.
    /// `restore` is a ref that the tile had before, as in a saved file, and is to have again.
    Result<TileRef> add_tile(const Tile& tile, TileRef restore = TileRef::none);

    /// The tile's refs go stale. These two give false for a ref that names nothing.
    bool remove_tile(TileRef tile) noexcept;
    bool set_flags(PolyRef polygon, std::uint16_t flags) noexcept;

    const MeshOptions& options() const noexcept;

    /// By rising slot.
    std::vector<TileRef> tiles() const;
    TileRef tile_at(std::int32_t x, std::int32_t y, std::int32_t layer) const noexcept;

    /// 0 and none for a ref that names no tile, or an index past its last polygon.
    std::size_t polygon_count(TileRef tile) const noexcept;
    PolyRef polygon_ref(TileRef tile, std::size_t index) const noexcept;

    std::optional<Polygon> polygon(PolyRef ref) const noexcept;

    /// In the order that the query walks them. Empty for a ref that names nothing.
    std::vector<Link> links(PolyRef ref) const;

    /// The portal of the first link between two polygons; none if they are not linked.
    std::optional<Portal> portal_points(PolyRef from, PolyRef to) const noexcept;

    /// The ground polygon whose detail mesh is nearest to a point, y included; none if there is none or the
    /// point is not finite. It looks at the cells around the point, and at any tile that strays from its own.
    PolyRef nearest_polygon(const Vec3& point) const noexcept;

private:
    friend struct detail::MeshState;
    explicit Mesh(std::unique_ptr<detail::MeshState> state) noexcept;
    std::unique_ptr<detail::MeshState> state_;
};

}  // namespace vicinity

#endif
