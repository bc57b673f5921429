#pragma once

#include <DetourAlloc.h>
#include <DetourNode.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "vicinity/detour/detail/filter.hpp"

namespace vicinity::detail {

using TinyPoolOfQuery = dtNodePool* dtNavMeshQuery::*;
inline TinyPoolOfQuery member(Private<TinyPoolOfQuery>) noexcept;
template struct Reveal<TinyPoolOfQuery, &dtNavMeshQuery::m_tinyNodePool>;

/// Where `T` can begin, at or after `place`.
template <class T>
void* aligned_for(void* place) noexcept {
    std::size_t room = sizeof(T) + alignof(T);
    return std::align(alignof(T), sizeof(T), place, room);
}

/// Room that a dtNavMeshQuery owns, for one search at a time. It stands behind the query's tiny pool, in the
/// same block, so Detour's own destructor frees it.
template <std::size_t Size>
class QueryScratch {
public:
    /// Null if the query has none: its `init` was stock's, or dtAlloc failed.
    static QueryScratch* of(const dtNavMeshQuery& query) noexcept {
        dtNodePool* const pool = query.*member(Private<TinyPoolOfQuery>());
        if (pool == nullptr || pool->getHashSize() != marking_buckets(*pool)) return nullptr;
        auto* const scratch = std::launder(static_cast<QueryScratch*>(aligned_for<QueryScratch>(pool + 1)));
        return scratch->size_ == Size ? scratch : nullptr;
    }

    /// After stock's `init`, unless the query has one.
    static void give_to(dtNavMeshQuery& query) {
        dtNodePool*& pool = query.*member(Private<TinyPoolOfQuery>());
        if (pool == nullptr || of(query) != nullptr) return;
        void* const block =
            dtAlloc(sizeof(dtNodePool) + alignof(QueryScratch) + sizeof(QueryScratch), DT_ALLOC_PERM);
        if (block == nullptr) return;

        const int nodes = pool->getMaxNodes();
        const int buckets = marking_buckets(*pool);
        std::destroy_at(pool);
        dtFree(pool);
        pool = ::new (block) dtNodePool(nodes, buckets);
        ::new (aligned_for<QueryScratch>(pool + 1)) QueryScratch;
    }

    /// False if a search has it: the one whose filter is asking, or another thread's ray.
    bool claim() noexcept { return !is_claimed_.test_and_set(std::memory_order_acquire); }

    /// Calls `work(part)`, and ends the claim.
    template <class Part, class Work>
    auto run_claimed(Work& work) {
        static_assert(sizeof(Part) <= Size && alignof(Part) <= alignof(QueryScratch));
        const auto release = [](std::atomic_flag* flag) { flag->clear(std::memory_order_release); };
        const std::unique_ptr<std::atomic_flag, decltype(release)> claim(&is_claimed_, release);
        if (std::exchange(kind_, Part::kind) != Part::kind) ::new (room_.data()) Part;
        return work(*std::launder(reinterpret_cast<Part*>(room_.data())));
    }

private:
    /// Tells our pool from Detour's, which has fewer buckets than nodes.
    static int marking_buckets(const dtNodePool& pool) noexcept {
        return 8 * static_cast<int>(std::bit_ceil(static_cast<unsigned>(pool.getMaxNodes())));
    }

    std::size_t size_ = Size;  ///< the crowd's library may have been given another
    std::atomic_flag is_claimed_;
    char kind_ = 0;  ///< of the part that is in the room
    alignas(32) std::array<std::byte, Size> room_;
};

}  // namespace vicinity::detail
