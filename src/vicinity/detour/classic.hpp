#pragma once

#include "vicinity/core/detail/classic_search.hpp"
#include "vicinity/detour/detail/polygon.hpp"

namespace vicinity {
namespace detail {

struct ClassicDetourView {
    const dtNavMesh& mesh;
    const dtQueryFilter& filter;

    template <class Visit>
    void for_each_target(DetourRef ref, Visit visit) const noexcept {
        const auto [tile, poly] = DetourPolygon::find(mesh, ref);
        for (unsigned i = poly->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
            if (tile->links[i].ref != 0) visit(tile->links[i].ref);
        }
    }

    bool is_open(DetourRef ref) const noexcept { return DetourPolygon::find(mesh, ref).is_open(ref, filter); }

    Opening first_opening(DetourRef from_ref, DetourRef to) const noexcept {
        const DetourPolygon from = DetourPolygon::find(mesh, from_ref);
        const dtLink* link = from.tile->links + from.poly->firstLink;
        while (link->ref != to) link = from.tile->links + link->next;
        return from.opening_of(*link);
    }

    std::span<const Vec3> corners(DetourRef ref, std::span<Vec3> room) const noexcept {
        return DetourPolygon::find(mesh, ref).corners(room);
    }

    static void lost(DetourRef /*from*/, DetourRef /*to*/, ClassicLoss /*why*/) noexcept {}
};

}  // namespace detail

namespace classic {

/// Stock Detour's very answers on a live dtNavMesh, whichever Detour is linked and however it was compiled.
/// After the mesh, the arguments and the status are those of dtNavMeshQuery::findLocalNeighbourhood.
/// Unlike the drop-in, this needs vicinity::core linked.
inline dtStatus find_local_neighbourhood(const dtNavMesh& mesh, dtPolyRef start, const float* centre,
                                         float radius, const dtQueryFilter* filter, dtPolyRef* refs,
                                         dtPolyRef* parents, int* count, int max_results) noexcept {
    return detail::answer_as_detour(mesh, start, centre, radius, filter, refs, count, max_results,
                                    [&](const Vec3& point, std::span<dtPolyRef> room) {
                                        detail::ClassicDetourView view{mesh, *filter};
                                        return detail::classic_search<detail::DetourRef>(
                                            view, start, point, radius, room, parents);
                                    });
}

}  // namespace classic
}  // namespace vicinity
