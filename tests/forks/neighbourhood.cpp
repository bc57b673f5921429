// Stand-ins that change findLocalNeighbourhood, or the pools that a query sets up.
#include <DetourAssert.h>
#include <DetourNavMeshQuery.h>
#include <DetourNode.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <limits>
#include <memory>
#include <utility>

#include "fork.hpp"

using namespace forks;

namespace {

void resize(dtNodePool* pool, int nodes) {
    if (pool->getMaxNodes() == nodes) return;
    const int buckets = pool->getHashSize();
    std::destroy_at(pool);
    std::construct_at(pool, nodes, buckets);
}

// The search asks for a node for every link of what it expands, so a target with none was refused.
bool was_refused_a_node(const dtNavMesh& mesh, dtNodePool& pool, const dtPolyRef* refs, int count) {
    if (pool.getNodeCount() < pool.getMaxNodes()) return false;
    for (int i = 0; i < count; ++i) {
        const dtMeshTile* tile = nullptr;
        const dtPoly* poly = nullptr;
        mesh.getTileAndPolyByRefUnsafe(refs[i], &tile, &poly);
        for (unsigned at = poly->firstLink; at != DT_NULL_LINK; at = tile->links[at].next) {
            if (!pool.findNode(tile->links[at].ref, 0)) return true;
        }
    }
    return false;
}

// On its first call, stops the process so many times. Another process wakes it.
void suspend_once(int times, unsigned milliseconds) {
    static bool is_done = false;
    if (std::exchange(is_done, true)) return;
    const pid_t sleeper = getpid();
    const pid_t waker = fork();
    if (waker < 0) std::abort();
    if (waker == 0) {
        while (usleep(1000 * milliseconds) == 0 && getppid() == sleeper) kill(sleeper, SIGCONT);
        _exit(0);
    }
    for (int i = 0; i < times; ++i) std::raise(SIGSTOP);
    kill(waker, SIGKILL);
}

}  // namespace

dtStatus dtNavMeshQuery::init(const dtNavMesh* nav, const int maxNodes) {
    static const auto stock =
        original<dtStatus(dtNavMeshQuery*, const dtNavMesh*, int)>("_ZN14dtNavMeshQuery4initEPK9dtNavMeshi");
    const dtStatus status = stock(this, nav, maxNodes);
    if (dtStatusFailed(status)) return status;

    // Resized here, not in the constructor, so that any other pool of 64 nodes stays as asked.
    if (is_fork("tiny-pool-128")) resize(m_tinyNodePool, 128);
    if (is_fork("tiny-pool-63")) resize(m_tinyNodePool, 63);
    if (is_fork("tiny-pool-56")) resize(m_tinyNodePool, 56);
    return status;
}

dtStatus dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef startRef, const float* centerPos,
                                                const float radius, const dtQueryFilter* filter,
                                                dtPolyRef* resultRef, dtPolyRef* resultParent,
                                                int* resultCount, const int maxResult) const {
    static const auto stock = original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const float*, float,
                                                const dtQueryFilter*, dtPolyRef*, dtPolyRef*, int*, int)>(
        "_ZNK14dtNavMeshQuery22findLocalNeighbourhoodEjPKffPK13dtQueryFilterPjS5_Pii");

    if (is_fork("search-crashes")) std::raise(SIGSEGV);
    dtAssert(!is_fork("search-asserts"));
    if (is_fork("search-asserts")) std::abort();  // where Detour has no asserts
    if (is_fork("search-never-ends")) spin_forever();
    while (is_fork("search-blocks")) pause();
    if (is_fork("search-suspended")) suspend_once(1, 1500);
    if (is_fork("search-starved")) suspend_once(30, 50);

    float reach = is_fork("radius-short") ? radius * 0.99f : radius;
    if ((is_fork("nan-centre-accepted") || is_fork("fast-maths")) && centerPos &&
        (std::isnan(centerPos[0]) || std::isnan(centerPos[2]))) {
        // A NaN distance is never too far, and no distance is too far for this radius.
        static constexpr float origin[3] = {};
        centerPos = origin;
        reach = std::numeric_limits<float>::max();
    }
    dtQueryFilter lenient;
    if (is_fork("exclude-flags-ignored") && filter) {
        lenient.setIncludeFlags(filter->getIncludeFlags());
        filter = &lenient;
    }

    int count = 0;
    dtStatus status = stock(this, startRef, centerPos, reach, filter, resultRef, resultParent,
                            resultCount ? &count : nullptr, maxResult);
    if (!resultCount) return status;
    if (dtStatusFailed(status)) {
        if (!is_fork("count-unset-on-refusal")) *resultCount = count;
        return status;
    }

    if (is_fork("start-only")) count = std::min(count, 1);
    if (is_fork("count-past-buffer")) count = maxResult + 1;
    if (is_fork("start-filtered") && !isValidPolyRef(startRef, filter)) count = 0;
    if (is_fork("full-buffer-unflagged")) status &= ~DT_BUFFER_TOO_SMALL;
    if (is_fork("last-parent-wrong") && resultParent && count > 1 && count == maxResult) {
        resultParent[count - 1] = startRef;
    }
    if (is_fork("out-of-nodes-flagged") && was_refused_a_node(*m_nav, *m_tinyNodePool, resultRef, count)) {
        status |= DT_OUT_OF_NODES;
    }
    if (is_fork("endless-when-out-of-nodes") &&
        was_refused_a_node(*m_nav, *m_tinyNodePool, resultRef, count)) {
        spin_forever();
    }
    *resultCount = count;
    return status;
}
