#pragma once

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/detour/detail/cursor.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"
#include "vicinity/detour/detail/query_scratch.hpp"

/// The most polygons that one replaced method can reach, but for findDistanceToWall and raycast, which
/// go on. Past it, the status has DT_OUT_OF_NODES.
#ifndef VICINITY_REPLACEMENT_NODES
#define VICINITY_REPLACEMENT_NODES 512
#endif

// Where a query on a dtNavMesh works. Each kind of memory has `run<Part, NodesOnStack>(work)`, which
// calls `work(part)` with a scratch of that kind. The work gives a result with a `status`, and may be done
// again in a larger scratch.
namespace vicinity::detail {

// A query keeps within 8 KB of stack. Unoptimised, its frames take most of that, and AVX2's would take more.
#if defined(__GNUC__) && !defined(__OPTIMIZE__)
constexpr bool is_optimised = false;
#else
constexpr bool is_optimised = true;
#endif

template <std::size_t Nodes>
struct DetourFlood : FloodScratch<DetourRef, DetourMeshView::Polygon, Nodes> {
    static constexpr char kind = 'f';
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
using CureScratch = ScratchOf<Nodes, DetourScratch, DetourFlood>;

template <class Scratch>
struct InScratch {
    Scratch& scratch;
    VectorPath path = is_optimised ? best_path() : VectorPath::portable;  ///< for checks to choose

    template <template <std::size_t> class Part, std::size_t /*NodesOnStack*/, class Work>
    auto run(Work work) const {
        Part<Scratch::nodes>& part = scratch;
        if (scratch.in_use) return decltype(work(part)){.status = Status::invalid_param};
        const InUse mark(scratch.in_use);
        return work(part);
    }
};

template <class Part, class Work>
VICINITY_APART auto run_on_stack(Work& work) {
    Part part;
    return work(part);
}

using Temporary = std::unique_ptr<void, void (*)(void*)>;

inline Temporary take_temporary(std::size_t size) {
    return {dtAlloc(size, DT_ALLOC_TEMP), [](void* taken) { dtFree(taken); }};
}

/// Leaves `found` as it is if dtAlloc has no memory.
template <class Part, class Work, class Found>
VICINITY_APART void run_in_temporary(Work& work, Found& found) {
    static_assert(std::is_trivially_destructible_v<Part>);
    const Temporary block = take_temporary(sizeof(Part) + alignof(Part));
    if (block != nullptr) found = work(*::new (aligned_for<Part>(block.get())) Part);
}

/// The stack, then `Nodes` nodes, then each of `More`. What is not a query's own is taken for the call alone.
template <std::size_t Nodes, std::size_t... More>
struct GrowingMemory {
    using Owned = QueryScratch<std::max(sizeof(DetourScratch<Nodes>), sizeof(DetourFlood<Nodes>))>;

    Owned* owned = nullptr;
    std::size_t enough = max_search_nodes;  ///< it stops growing once it has so many nodes
    VectorPath path = is_optimised ? best_path() : VectorPath::portable;

    template <template <std::size_t> class Part, std::size_t NodesOnStack, class Work>
    auto run(Work work) const {
        // A neighbourhood often outgrows the stack, and a flood seldom does.
        constexpr bool is_flood = std::is_same_v<Part<Nodes>, DetourFlood<Nodes>>;
        if constexpr (std::is_same_v<Part<Nodes>, DetourScratch<Nodes>>) {
            if (claim()) return owned->template run_claimed<Part<Nodes>>(work);
        }

        constexpr std::size_t on_stack = std::min(Nodes, is_optimised ? NodesOnStack : 1);
        auto found = run_on_stack<Part<on_stack>>(work);
        if (found.status != Status::out_of_nodes || Nodes == on_stack) return found;
        bool is_done = false;
        if constexpr (is_flood) {
            is_done = claim();
            if (is_done) found = owned->template run_claimed<Part<Nodes>>(work);
        }
        if (!is_done) run_in_temporary<Part<Nodes>>(work, found);
        [[maybe_unused]] std::size_t had = Nodes;
        ((found.status == Status::out_of_nodes && had < More && std::exchange(had, More) < enough
              ? run_in_temporary<Part<More>>(work, found)
              : void()),
         ...);
        return found;
    }

    bool claim() const noexcept { return owned != nullptr && owned->claim(); }
};

/// For the methods that replace Detour's.
using MethodMemory = GrowingMemory<VICINITY_REPLACEMENT_NODES>;

inline MethodMemory memory_of(const dtNavMeshQuery& query) noexcept {
    return {MethodMemory::Owned::of(query)};
}

}  // namespace vicinity::detail
