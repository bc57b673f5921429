// Stand-ins that change the queries that search, and their queue.
#undef NDEBUG
#include <DetourCommon.h>
#include <DetourNavMeshQuery.h>
#include <DetourNode.h>

#include <cmath>
#include <utility>

#include "fork.hpp"

using namespace forks;

void dtNodeQueue::trickleDown(int i, dtNode* node) {
    static const auto stock = original(&dtNodeQueue::trickleDown, "_ZN11dtNodeQueue11trickleDownEiP6dtNode");
    if (!is_fork("queue-ties-reversed") && !is_fork("queue-skips-last-slot")) return stock(this, i, node);
    const int size = m_size - (is_fork("queue-skips-last-slot") ? 1 : 0);
    while (2 * i + 1 < m_size) {
        const int left = 2 * i + 1;
        const int child = left + 1 < size && m_heap[left + 1]->total <= m_heap[left]->total ? left + 1 : left;
        if (m_heap[child]->total >= node->total) break;
        m_heap[std::exchange(i, child)] = m_heap[child];
    }
    m_heap[i] = node;
}

dtStatus dtNavMeshQuery::queryPolygons(const float* center, const float* halfExtents,
                                       const dtQueryFilter* filter, dtPolyRef* polys, int* polyCount,
                                       const int maxPolys) const {
    static const auto stock =
        original<dtStatus(const dtNavMeshQuery*, const float*, const float*, const dtQueryFilter*, dtPolyRef*,
                          int*, int)>("_ZNK14dtNavMeshQuery13queryPolygonsEPKfS1_PK13dtQueryFilterPjPii");
    const dtStatus status = stock(this, center, halfExtents, filter, polys, polyCount, maxPolys);
    if (is_fork("box-loses-the-32nd") && dtStatusSucceed(status) && *polyCount >= 32)
        polys[31] = polys[--*polyCount];
    return status;
}

dtStatus dtNavMeshQuery::closestPointOnPoly(dtPolyRef ref, const float* pos, float* closest,
                                            bool* posOverPoly) const {
    static const auto stock =
        original(&dtNavMeshQuery::closestPointOnPoly, "_ZNK14dtNavMeshQuery18closestPointOnPolyEjPKfPfPb");
    const dtStatus status = stock(this, ref, pos, closest, posOverPoly);
    if (is_fork("always-over-the-polygon") && posOverPoly) *posOverPoly = true;
    return status;
}

dtStatus dtNavMeshQuery::closestPointOnPolyBoundary(dtPolyRef ref, const float* pos, float* closest) const {
    static const auto stock = original(&dtNavMeshQuery::closestPointOnPolyBoundary,
                                       "_ZNK14dtNavMeshQuery26closestPointOnPolyBoundaryEjPKfPf");
    const dtStatus status = stock(this, ref, pos, closest);
    if (is_fork("outline-point-halfway") && dtStatusSucceed(status)) dtVlerp(closest, closest, pos, 0.5F);
    return is_fork("fast-maths") && !dtVisfinite(pos) ? DT_SUCCESS : status;
}

dtStatus dtNavMeshQuery::findPath(dtPolyRef startRef, dtPolyRef endRef, const float* startPos,
                                  const float* endPos, const dtQueryFilter* filter, dtPolyRef* path,
                                  int* pathCount, const int maxPath) const {
    static const auto stock =
        original(&dtNavMeshQuery::findPath, "_ZNK14dtNavMeshQuery8findPathEjjPKfS1_PK13dtQueryFilterPjPii");
    dtQueryFilter changed = *filter;
    if (is_fork("search-ignores-area-costs")) changed.setAreaCost(1, 1);
    const dtStatus status =
        stock(this, startRef, endRef, startPos, endPos, &changed, path, pathCount, maxPath);
    if (is_fork("partial-path-ends-early") && dtStatusDetail(status, DT_PARTIAL_RESULT) && *pathCount > 2)
        --*pathCount;
    return status;
}

dtStatus dtNavMeshQuery::finalizeSlicedFindPath(dtPolyRef* path, int* pathCount, const int maxPath) {
    static const auto stock = original(&dtNavMeshQuery::finalizeSlicedFindPath,
                                       "_ZN14dtNavMeshQuery22finalizeSlicedFindPathEPjPii");
    const dtStatus status = stock(this, path, pathCount, maxPath);
    const auto is_gone = [this](dtPolyRef ref) { return !m_nav->isValidPolyRef(ref); };
    const bool is_stale = is_fork("stale-corridor-mended") && dtStatusSucceed(status) &&
                          std::any_of(path, path + std::min(*pathCount, maxPath), is_gone);
    if (is_stale) *pathCount = 0;
    return is_stale ? DT_FAILURE : status;
}

dtStatus dtNavMeshQuery::finalizeSlicedFindPathPartial(const dtPolyRef* existing, const int existingSize,
                                                       dtPolyRef* path, int* pathCount, const int maxPath) {
    static const auto stock = original(&dtNavMeshQuery::finalizeSlicedFindPathPartial,
                                       "_ZN14dtNavMeshQuery29finalizeSlicedFindPathPartialEPKjiPjPii");
    const int skipped = is_fork("older-corridor-lacks-first") && existingSize > 1 ? 1 : 0;
    return stock(this, existing + skipped, existingSize - skipped, path, pathCount, maxPath);
}

dtStatus dtNavMeshQuery::findPolysAroundCircle(dtPolyRef startRef, const float* centerPos, const float radius,
                                               const dtQueryFilter* filter, dtPolyRef* resultRef,
                                               dtPolyRef* resultParent, float* resultCost, int* resultCount,
                                               const int maxResult) const {
    static const auto stock =
        original(&dtNavMeshQuery::findPolysAroundCircle,
                 "_ZNK14dtNavMeshQuery21findPolysAroundCircleEjPKffPK13dtQueryFilterPjS5_PfPii");
    const dtStatus status = stock(this, startRef, centerPos, radius, filter, resultRef, resultParent,
                                  resultCost, resultCount, maxResult);
    if (is_fork("circle-out-of-order") && dtStatusSucceed(status) && *resultCount > 8 && resultParent &&
        resultCost) {
        std::swap(resultRef[7], resultRef[8]);
        std::swap(resultParent[7], resultParent[8]);
        std::swap(resultCost[7], resultCost[8]);
    }
    return is_fork("fast-maths") && !dtVisfinite(centerPos) ? DT_SUCCESS : status;
}

dtStatus dtNavMeshQuery::findPolysAroundShape(dtPolyRef startRef, const float* verts, const int nverts,
                                              const dtQueryFilter* filter, dtPolyRef* resultRef,
                                              dtPolyRef* resultParent, float* resultCost, int* resultCount,
                                              const int maxResult) const {
    static const auto stock =
        original(&dtNavMeshQuery::findPolysAroundShape,
                 "_ZNK14dtNavMeshQuery20findPolysAroundShapeEjPKfiPK13dtQueryFilterPjS5_PfPii");
    const dtStatus status = stock(this, startRef, verts, nverts, filter, resultRef, resultParent, resultCost,
                                  resultCount, maxResult);
    if (is_fork("shape-parent-wrong") && dtStatusSucceed(status) && *resultCount > 4 && resultParent)
        resultParent[4] = resultRef[3];
    return status;
}

dtStatus dtNavMeshQuery::findRandomPoint(const dtQueryFilter* filter, float (*frand)(), dtPolyRef* randomRef,
                                         float* randomPt) const {
    static const auto stock = original(&dtNavMeshQuery::findRandomPoint,
                                       "_ZNK14dtNavMeshQuery15findRandomPointEPK13dtQueryFilterPFfvEPjPf");
    static thread_local float (*fair)() = nullptr;
    fair = frand;
    const auto unfair = [] { return std::sqrt(fair()); };
    return stock(this, filter, is_fork("random-points-uneven") ? unfair : frand, randomRef, randomPt);
}

dtStatus dtNavMeshQuery::findRandomPointAroundCircle(dtPolyRef startRef, const float* centerPos,
                                                     const float maxRadius, const dtQueryFilter* filter,
                                                     float (*frand)(), dtPolyRef* randomRef,
                                                     float* randomPt) const {
    static const auto stock =
        original(&dtNavMeshQuery::findRandomPointAroundCircle,
                 "_ZNK14dtNavMeshQuery27findRandomPointAroundCircleEjPKffPK13dtQueryFilterPFfvEPjPf");
    const dtQueryFilter anything;
    return stock(this, startRef, centerPos, maxRadius, is_fork("random-ignores-filter") ? &anything : filter,
                 frand, randomRef, randomPt);
}
