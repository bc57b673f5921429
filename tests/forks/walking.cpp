// Stand-ins that change the queries that walk.
#include <DetourCommon.h>
#include <DetourNavMeshQuery.h>

#include "fork.hpp"

using namespace forks;

dtStatus dtNavMeshQuery::getPolyWallSegments(dtPolyRef ref, const dtQueryFilter* filter, float* segmentVerts,
                                             dtPolyRef* segmentRefs, int* segmentCount,
                                             const int maxSegments) const {
    static const auto stock =
        original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const dtQueryFilter*, float*, dtPolyRef*, int*,
                          int)>("_ZNK14dtNavMeshQuery19getPolyWallSegmentsEjPK13dtQueryFilterPfPjPii");
    const dtQueryFilter anything;
    const dtStatus status = stock(this, ref, is_fork("walls-ignore-filter") ? &anything : filter,
                                  segmentVerts, segmentRefs, segmentCount, maxSegments);
    if (is_fork("walls-lose-the-fifth") && *segmentCount > 4) *segmentCount = 4;
    return status;
}

dtStatus dtNavMeshQuery::findDistanceToWall(dtPolyRef startRef, const float* centerPos, const float maxRadius,
                                            const dtQueryFilter* filter, float* hitDist, float* hitPos,
                                            float* hitNormal) const {
    static const auto stock = original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const float*, float,
                                                const dtQueryFilter*, float*, float*, float*)>(
        "_ZNK14dtNavMeshQuery18findDistanceToWallEjPKffPK13dtQueryFilterPfS5_S5_");
    const dtStatus status = stock(this, startRef, centerPos, maxRadius, filter, hitDist, hitPos, hitNormal);
    if (dtStatusFailed(status)) return status;
    if (is_fork("normal-into-the-wall")) dtVscale(hitNormal, hitNormal, -1);
    if (is_fork("distance-squared")) *hitDist = dtMin(*hitDist * *hitDist, maxRadius);
    return status;
}

dtStatus dtNavMeshQuery::moveAlongSurface(dtPolyRef startRef, const float* startPos, const float* endPos,
                                          const dtQueryFilter* filter, float* resultPos, dtPolyRef* visited,
                                          int* visitedCount, const int maxVisitedSize) const {
    static const auto stock = original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const float*, const float*,
                                                const dtQueryFilter*, float*, dtPolyRef*, int*, int)>(
        "_ZNK14dtNavMeshQuery16moveAlongSurfaceEjPKfS1_PK13dtQueryFilterPfPjPii");
    const dtQueryFilter anything;
    const dtStatus status =
        stock(this, startRef, startPos, endPos, is_fork("move-ignores-filter") ? &anything : filter,
              resultPos, visited, visitedCount, maxVisitedSize);
    if (dtStatusFailed(status)) return status;
    if (is_fork("move-does-not-slide") && !dtVequal(resultPos, endPos)) {
        dtVcopy(resultPos, startPos);
        *visitedCount = dtMin(*visitedCount, 1);
    }
    if (is_fork("move-visits-backwards")) std::reverse(visited, visited + *visitedCount);
    return status;
}

dtStatus dtNavMeshQuery::getPolyHeight(dtPolyRef ref, const float* pos, float* height) const {
    static const auto stock = original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const float*, float*)>(
        "_ZNK14dtNavMeshQuery13getPolyHeightEjPKfPf");
    const dtStatus status = stock(this, ref, pos, height);
    const dtMeshTile* tile = nullptr;
    const dtPoly* poly = nullptr;
    if (is_fork("height-of-first-corner") && dtStatusSucceed(status) &&
        dtStatusSucceed(m_nav->getTileAndPolyByRef(ref, &tile, &poly)))
        *height = corner(*tile, *poly, 0)[1];
    return status;
}
