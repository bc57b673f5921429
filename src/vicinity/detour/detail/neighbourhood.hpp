#pragma once

#include "vicinity/detour/detail/memory.hpp"

namespace vicinity::detail {

template <std::size_t Nodes>
Neighbourhood search_in(DetourScratch<Nodes>& scratch, const DetourRequest& request, VectorPath path) {
    return with_kernels(path, [&]<class Kernels>(Kernels) {
        typename DetourCursor<Kernels, Nodes>::Queue queue;
        DetourCursor<Kernels, Nodes> cursor(request, scratch, queue);
        return search(cursor, scratch.pool, request.refs, request.parents);
    });
}

/// Enough for a crowd's 16 results and a polygon or two dropped, in under 4 KB.
inline constexpr std::size_t search_nodes_on_stack = 18;

/// findLocalNeighbourhood.
template <class Memory>
dtStatus find_on_detour(Memory memory, const dtNavMeshQuery& query, dtPolyRef start, const float* centre,
                        float radius, const dtQueryFilter* filter, dtPolyRef* refs, dtPolyRef* parents,
                        int* count, int max_results, float tolerance) {
    const auto search = [&](const Vec3& point, std::span<dtPolyRef> room) {
        const DetourRequest request{query, *filter, start, point, radius, tolerance, room, parents};
        return memory.template run<DetourScratch, search_nodes_on_stack>(
            [&](auto& scratch) { return search_in(scratch, request, memory.path); });
    };
    // A bad tolerance is refused as a bad radius is.
    return answer_as_detour(*query.getAttachedNavMesh(), start, centre,
                            is_length(tolerance) ? radius : tolerance, filter, refs, count, max_results,
                            search);
}

}  // namespace vicinity::detail
