#pragma once

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/detour/detail/filter.hpp"

namespace vicinity::detail {

/// The `MeshView` of a live dtNavMesh.
class DetourMeshView {
public:
    using Ref = DetourRef;
    using Link = dtLink;
    struct Polygon : DetourPolygon {
        Ref ref;
    };

    DetourMeshView(const dtNavMeshQuery& query, const dtQueryFilter& filter) noexcept
        : query_(query), mesh_(*query.getAttachedNavMesh()), filter_(filter) {}

    bool contains(Ref ref) const noexcept { return mesh_.isValidPolyRef(ref); }
    Polygon polygon(Ref ref) const noexcept { return {DetourPolygon::find(mesh_, ref), ref}; }
    bool is_open(Polygon polygon) const noexcept { return may_enter(query_, filter_, polygon.ref, polygon); }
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

private:
    const dtNavMeshQuery& query_;
    const dtNavMesh& mesh_;
    const dtQueryFilter& filter_;
};

static_assert(MeshView<DetourMeshView>);

}  // namespace vicinity::detail
