#pragma once

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/mesh_options.hpp"
#include "vicinity/detour/detail/border.hpp"
#include "vicinity/detour/detail/filter.hpp"

namespace vicinity::detail {

/// The `MeshView` of a live dtNavMesh.
class DetourMeshView {
public:
    using Ref = DetourRef;
    using Key = DetourRef;
    using Link = dtLink;
    struct Polygon : DetourPolygon {
        Ref ref;
    };

    /// The filter may be null if `is_open` is never asked.
    DetourMeshView(const dtNavMeshQuery& query, const dtQueryFilter* filter,
                   float tolerance = default_tolerance) noexcept
        : query_(query), mesh_(*query.getAttachedNavMesh()), filter_(filter), tolerance_(tolerance) {}

    bool contains(Ref ref) const noexcept { return mesh_.isValidPolyRef(ref); }
    Polygon polygon(Ref ref) const noexcept { return {DetourPolygon::find(mesh_, ref), ref}; }
    bool is_open(Polygon polygon) const noexcept { return may_enter(query_, *filter_, polygon.ref, polygon); }
    static Ref target(const Link& link) noexcept { return link.ref; }

    static std::span<const Vec3> corners(Polygon polygon, std::span<Vec3> room) noexcept {
        return polygon.corners(room);
    }

    static LinkChain<Link> links(Polygon polygon) noexcept { return polygon.links(); }

    Opening opening(Polygon from, const Link& link) const noexcept {
        if (link.edge < from.poly->vertCount) return from.opening_of(link);
        // Onto a connection: at the end that links back. Only its far end can lack that link.
        const Polygon connection = polygon(link.ref);
        const Link* const back = first_link(*this, connection, from.ref);
        const Vec3 end = connection.corner(back != nullptr ? back->edge : 1);
        return {end, end, 0, edge_steps};
    }

    /// None for a stale ref.
    std::optional<Polygon> find(dtPolyRef ref) const noexcept {
        Polygon found{{}, ref};
        if (dtStatusFailed(mesh_.getTileAndPolyByRef(ref, &found.tile, &found.poly))) return std::nullopt;
        return found;
    }

    float tolerance() const noexcept { return tolerance_; }
    static Ref ref(Polygon polygon) noexcept { return polygon.ref; }
    static Key key(Polygon polygon) noexcept { return polygon.ref; }
    static bool is_off_mesh(Polygon polygon) noexcept { return polygon.off_mesh(); }
    static std::uint8_t area(Polygon polygon) noexcept { return polygon.poly->getArea(); }
    static bool has_target(const Link& link) noexcept { return link.ref != 0; }
    Polygon beyond(const Link& link) const noexcept { return polygon(link.ref); }
    static std::span<const Vec3> outline(Polygon polygon, std::span<Vec3> room) noexcept {
        return polygon.corners(room);
    }

    /// Not if the polygon beyond faces it with several edges.
    bool opens_only_its_limits(const Link& link) const noexcept {
        if (!has_target(link)) return true;
        const dtPoly& poly = *beyond(link).poly;
        return std::count(poly.neis, poly.neis + poly.vertCount, DT_EXT_LINK | opposite(link.side)) == 1;
    }

    template <class Visit>
    static void for_each_stretch(Polygon from, const Link& link, Polygon to, Visit visit) noexcept {
        for_each_shared_stretch(from, link, to, visit);
    }

    template <class Visit>
    static void for_each_detail_triangle(Polygon polygon, Visit visit) noexcept {
        const dtMeshTile& tile = *polygon.tile;
        if (polygon.poly - tile.polys >= tile.header->detailMeshCount) return;
        const dtPolyDetail& detail = tile.detailMeshes[polygon.poly - tile.polys];
        const auto point = [&](std::size_t i) {
            const std::size_t corners = polygon.poly->vertCount;
            return i < corners ? polygon.corner(i)
                               : to_vec3(tile.detailVerts + 3 * (detail.vertBase + i - corners));
        };
        for (std::size_t i = 0; i < detail.triCount; ++i) {
            const unsigned char* const triangle = tile.detailTris + 4 * (detail.triBase + i);
            if (visit(point(triangle[0]), point(triangle[1]), point(triangle[2]))) return;
        }
    }

private:
    const dtNavMeshQuery& query_;
    const dtNavMesh& mesh_;
    const dtQueryFilter* filter_;
    float tolerance_;
};

static_assert(MeshView<DetourMeshView>);

}  // namespace vicinity::detail
