#pragma once

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"
#include "vicinity/detour/detail/thread_scratch.hpp"
#include "vicinity/detour/detail/walker.hpp"

/// The most polygons that one replaced method can reach, but for findDistanceToWall and raycast, which
/// go on. Past it, the status has DT_OUT_OF_NODES.
#ifndef VICINITY_REPLACEMENT_NODES
#define VICINITY_REPLACEMENT_NODES 512
#endif

// Where a query on a live dtNavMesh works. Each kind of memory has `run<Part, NodesOnStack>(work)`, which
// calls `work(part)` with a scratch of that kind. The work gives a result with a `status`, and may be done
// twice.
namespace vicinity::detail {

// A query keeps within 8 KB of stack. Unoptimised, its frames take most of that, and AVX2's would take more.
#if defined(__GNUC__) && !defined(__OPTIMIZE__)
constexpr bool is_optimised = false;
#else
constexpr bool is_optimised = true;
#endif

template <std::size_t Nodes>
struct DetourFlood : FloodScratch<DetourRef, DetourMeshView::Polygon, Nodes> {
    using FloodScratch<DetourRef, DetourMeshView::Polygon, Nodes>::FloodScratch;
};

template <std::size_t Nodes, template <std::size_t> class... Parts>
struct ScratchOf : Parts<Nodes>... {
    static constexpr std::size_t nodes = Nodes;

    constexpr ScratchOf() = default;
    explicit ScratchOf(std::size_t count) : Parts<Nodes>(count)... {}

    bool in_use = false;
};

/// For every query.
template <std::size_t Nodes>
using LiveScratch = ScratchOf<Nodes, DetourScratch, DetourFlood>;

template <class Scratch>
struct InScratch {
    Scratch& scratch;
    VectorPath path = is_optimised ? best_path() : VectorPath::portable;  ///< for checks to choose

    template <template <std::size_t> class Part, std::size_t /*NodesOnStack*/, class Work>
    auto run(Work work) const noexcept {
        Part<Scratch::nodes>& part = scratch;
        if (scratch.in_use) return decltype(work(part)){.status = Status::invalid_param};
        const InUse mark(scratch.in_use);
        return work(part);
    }
};

template <class Part, class Work>
VICINITY_APART auto run_on_stack(Work& work) noexcept {
    Part part;
    return work(part);
}

/// On the stack, until the thread has once needed more.
template <class Scratch>
struct InThreadsMemory {
    VectorPath path = is_optimised ? best_path() : VectorPath::portable;

    template <template <std::size_t> class Part, std::size_t NodesOnStack, class Work>
    auto run(Work work) const noexcept {
        constexpr std::size_t on_stack = std::min(Scratch::nodes, is_optimised ? NodesOnStack : 1);
        auto* scratch = ThreadScratches::find_idle<Scratch>();
        if (scratch == nullptr) {
            const auto found = run_on_stack<Part<on_stack>>(work);
            if (found.status != Status::out_of_nodes || Scratch::nodes == on_stack) return found;
            scratch = ThreadScratches::take_new<Scratch>();
            if (scratch == nullptr) return found;
        }
        return InScratch<Scratch>{*scratch, path}.template run<Part, 0>(work);
    }
};

template <std::size_t Nodes>
using ThreadsNodes = InThreadsMemory<LiveScratch<Nodes>>;

}  // namespace vicinity::detail
