#pragma once

#include <cstdint>

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/core/detail/footprints.hpp"
#include "vicinity/core/detail/search.hpp"
#include "vicinity/core/mesh/stored_polygon.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/query.hpp"

namespace vicinity::detail {

struct ScratchState {
    /// A node's payload is its parent, or null unless it was admitted.
    using Pool = NodePool<const StoredPolygon*, const StoredPolygon*, std::uint32_t>;

    explicit ScratchState(std::size_t nodes)
        : pool(*Pool::create(nodes, buckets_for(nodes))), footprints(nodes), flood(nodes), refs(nodes) {}

    static ScratchState& of(Scratch& scratch) noexcept { return *scratch.state_; }

    Pool pool;
    Footprints<> footprints;  ///< only used once a crowded polygon is met
    FloodScratch<const StoredPolygon*, const StoredPolygon*> flood;
    std::vector<PolyRef> refs;  ///< the neighbourhood of a boundary
    VectorPath path = best_path();
    bool in_use = false;
};

}  // namespace vicinity::detail
