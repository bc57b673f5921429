#pragma once

#include "vicinity/detour/detail/thread_scratch.hpp"
#include "vicinity/detour/detail/walker.hpp"

// The neighbourhood search on a live dtNavMesh, in each kind of memory.
namespace vicinity::detail {

// A query keeps within 8 KB of stack. Unoptimised, its frames take most of that, and AVX2's would take more.
#if defined(__GNUC__) && !defined(__OPTIMIZE__)
constexpr bool is_optimised = false;
#else
constexpr bool is_optimised = true;
#endif

/// Enough for a crowd's 16 results and a polygon or two dropped, in under 4 KB.
constexpr std::size_t stack_nodes = is_optimised ? 18 : 2;

/// The path can be chosen so that checks can hold each to the same answers.
template <std::size_t Nodes>
Neighbourhood search_in(DetourScratch<Nodes>& scratch, const DetourRequest& request,
                        VectorPath path = is_optimised ? best_path() : VectorPath::portable) noexcept {
    if (scratch.in_use) return {0, Status::invalid_param};
    const InUse mark(scratch.in_use);
    return with_kernels(path, [&]<class Kernels>(Kernels) {
        typename DetourWalker<Kernels, Nodes>::Queue queue;
        DetourWalker<Kernels, Nodes> walker(request, scratch, queue);
        return search(walker, scratch.pool, request.refs, request.parents);
    });
}

template <std::size_t Nodes>
VICINITY_APART Neighbourhood search_on_stack(const DetourRequest& request) noexcept {
    DetourScratch<Nodes> scratch;
    return search_in(scratch, request);
}

/// On the stack, until the thread has once needed more.
template <std::size_t Nodes>
struct SearchInThreadsMemory {
    Neighbourhood operator()(const DetourRequest& request) const noexcept {
        auto* scratch = ThreadScratches::find_idle<DetourScratch<Nodes>>();
        if (scratch == nullptr) {
            const Neighbourhood found = search_on_stack<std::min(Nodes, stack_nodes)>(request);
            if (found.status != Status::out_of_nodes || Nodes <= stack_nodes) return found;
            scratch = ThreadScratches::take_new<DetourScratch<Nodes>>();
            if (scratch == nullptr) return found;
        }
        return search_in(*scratch, request);
    }
};

/// findLocalNeighbourhood, with `search(request)` to do the work.
template <class Search>
dtStatus find_on_detour(Search search, const dtNavMeshQuery& query, dtPolyRef start, const float* centre,
                        float radius, const dtQueryFilter* filter, dtPolyRef* refs, dtPolyRef* parents,
                        int* count, int max_results, float tolerance) noexcept {
    // A bad tolerance is refused as a bad radius is.
    const float checked_radius = is_length(tolerance) ? radius : tolerance;
    return answer_as_detour(
        *query.getAttachedNavMesh(), start, centre, checked_radius, filter, refs, count, max_results,
        [&](const Vec3& point, std::span<dtPolyRef> room) {
            return search({query, *filter, start, point, radius, tolerance, room, parents});
        });
}

}  // namespace vicinity::detail
