#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include "vicinity/core/detail/classic_search.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

namespace vicinity::classic {

/// The very answers of a stock Detour that is built without fused multiply-add or fast maths, on a
/// dtNavMesh of any Detour.
/// After the mesh, the arguments and the status are those of dtNavMeshQuery::findLocalNeighbourhood.
/// Unlike the drop-in, this needs vicinity::core linked.
inline dtStatus find_local_neighbourhood(const dtNavMesh& mesh, dtPolyRef start, const float* centre,
                                         float radius, const dtQueryFilter* filter, dtPolyRef* refs,
                                         dtPolyRef* parents, int* count, int max_results) {
    const detail::BareQuery query(mesh);
    return detail::answer_as_detour(mesh, start, centre, radius, filter, refs, count, max_results,
                                    [&](const Vec3& point, std::span<dtPolyRef> room) {
                                        return detail::classic_search(detail::DetourMeshView(query, filter),
                                                                      start, point, radius, room, parents);
                                    });
}

}  // namespace vicinity::classic

#endif
