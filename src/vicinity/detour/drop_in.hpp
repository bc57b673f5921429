#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <algorithm>
#include <cstddef>
#include <span>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/detour/detail/neighbourhood.hpp"

// The corrected search on a live dtNavMesh: headers only, with no preparation and no copy of the mesh.
// Compile it with the defines that your Detour was compiled with.
namespace vicinity::detour {

/// The memory that a query works in: make one for each thread, and reuse it. A query takes a node for each
/// polygon that it returns or drops for overlap. `Scratch<512>` holds its nodes in place and never allocates;
/// `Scratch<>(512)` allocates them when it is made.
template <std::size_t Nodes = std::dynamic_extent>
class Scratch {
public:
    constexpr Scratch()
        requires(Nodes != std::dynamic_extent)
    = default;

    /// `max_nodes` is brought within 1 to 2^24.
    explicit Scratch(std::size_t max_nodes)
        requires(Nodes == std::dynamic_extent)
        : state_(std::clamp<std::size_t>(max_nodes, 1, detail::max_search_nodes)) {}

    /// After the mesh, the arguments and the status are those of dtNavMeshQuery::findLocalNeighbourhood.
    /// DT_BUFFER_TOO_SMALL asks for longer buffers and DT_OUT_OF_NODES for a larger scratch; with either,
    /// the result is the start of the whole answer. A filter that asks this same scratch is refused. For
    /// `tolerance`, see `MeshOptions`.
    dtStatus find_local_neighbourhood(const dtNavMesh& mesh, dtPolyRef start, const float* centre,
                                      float radius, const dtQueryFilter* filter, dtPolyRef* refs,
                                      dtPolyRef* parents, int* count, int max_results,
                                      float tolerance = default_tolerance) noexcept {
        const auto search = [this](const detail::DetourRequest& request) {
            return search_in(state_, request);
        };
        return detail::find_on_detour(search, detail::BareQuery(mesh), start, centre, radius, filter, refs,
                                      parents, count, max_results, tolerance);
    }

private:
    detail::DetourScratch<Nodes> state_;
};

/// The same with `Nodes` nodes, for where no scratch can be passed in. Small queries work on the stack. A
/// thread that needs more takes it once, through dtAlloc; if that fails, the status has DT_OUT_OF_NODES.
template <std::size_t Nodes = 512>
dtStatus find_local_neighbourhood(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                                  const dtQueryFilter* filter, dtPolyRef* refs, dtPolyRef* parents,
                                  int* count, int max_results, float tolerance = default_tolerance) noexcept {
    return detail::find_on_detour(detail::SearchInThreadsMemory<Nodes>(), detail::BareQuery(mesh), start,
                                  centre, radius, filter, refs, parents, count, max_results, tolerance);
}

/// Gives back what this thread has taken through dtAlloc. Every thread but the program's first does so as it
/// ends.
inline void release_scratch() noexcept {
    detail::ThreadScratches::release();
}

}  // namespace vicinity::detour

#endif
