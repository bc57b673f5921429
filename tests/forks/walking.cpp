// Stand-ins that change the queries that walk.
#include <DetourCommon.h>
#include <DetourNavMeshQuery.h>

#include <set>
#include <utility>
#include <vector>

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
    const float reach = is_fork("distance-stops-early") ? 0.9F * maxRadius : maxRadius;
    const dtStatus status = stock(this, startRef, centerPos, reach, filter, hitDist, hitPos, hitNormal);
    if (reach != maxRadius && dtStatusSucceed(status) && *hitDist > 0.999F * reach) *hitDist = maxRadius;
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
    // A move passes over a link to no polygon.
    std::vector<std::pair<dtLink*, dtPolyRef>> hidden;
    for (int slot = 0; is_fork("move-tries-first-link-only") && slot < m_nav->getMaxTiles(); ++slot) {
        const dtMeshTile& tile = *m_nav->getTile(slot);
        if (!tile.header) continue;
        std::set<std::pair<const dtPoly*, int>> edges;
        each_link(tile, [&](const dtPoly& poly, dtLink& link) {
            if (crosses_border(poly, link) && !edges.emplace(&poly, link.edge).second)
                hidden.emplace_back(&link, std::exchange(link.ref, 0));
        });
    }
    const dtStatus status =
        stock(this, startRef, startPos, endPos, is_fork("move-ignores-filter") ? &anything : filter,
              resultPos, visited, visitedCount, maxVisitedSize);
    for (const auto& [link, ref] : hidden) link->ref = ref;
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
    if (dtStatusFailed(status) || dtStatusFailed(m_nav->getTileAndPolyByRef(ref, &tile, &poly)))
        return status;
    if (poly->getType() == DT_POLYTYPE_GROUND ? is_fork("height-of-first-corner")
                                              : is_fork("connection-is-level"))
        *height = corner(*tile, *poly, 0)[1];
    return status;
}

dtStatus dtNavMeshQuery::findStraightPath(const float* startPos, const float* endPos, const dtPolyRef* path,
                                          const int pathSize, float* straightPath,
                                          unsigned char* straightPathFlags, dtPolyRef* straightPathRefs,
                                          int* straightPathCount, const int maxStraightPath,
                                          const int options) const {
    static const auto stock =
        original<dtStatus(const dtNavMeshQuery*, const float*, const float*, const dtPolyRef*, int, float*,
                          unsigned char*, dtPolyRef*, int*, int, int)>(
            "_ZNK14dtNavMeshQuery16findStraightPathEPKfS1_PKjiPfPhPjPiii");
    const bool drops_areas = is_fork("path-ignores-areas") && options == DT_STRAIGHTPATH_AREA_CROSSINGS;
    const dtStatus status =
        stock(this, startPos, endPos, path, pathSize, straightPath, straightPathFlags, straightPathRefs,
              straightPathCount, maxStraightPath, drops_areas ? 0 : options);
    for (int i = 1; i + 1 < *straightPathCount; ++i) {
        if (is_fork("path-unflagged-connections")) straightPathFlags[i] = 0;
        if (is_fork("path-cuts-corners")) dtVlerp(straightPath + 3 * i, straightPath + 3 * i, startPos, 0.1F);
    }
    return status;
}

dtStatus dtNavMeshQuery::raycast(dtPolyRef startRef, const float* startPos, const float* endPos,
                                 const dtQueryFilter* filter, const unsigned int options, dtRaycastHit* hit,
                                 dtPolyRef prevRef) const {
    static const auto stock = original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const float*, const float*,
                                                const dtQueryFilter*, unsigned, dtRaycastHit*, dtPolyRef)>(
        "_ZNK14dtNavMeshQuery7raycastEjPKfS1_PK13dtQueryFilterjP12dtRaycastHitj");
    dtQueryFilter changed = *filter;
    if (is_fork("ray-ignores-filter")) changed.setExcludeFlags(0);
    if (is_fork("ray-ignores-area-costs")) changed.setAreaCost(1, 1);
    if (is_fork("ray-ignores-previous")) prevRef = 0;
    const dtStatus status = stock(this, startRef, startPos, endPos, &changed, options, hit, prevRef);
    if (dtStatusFailed(status)) return status;
    // Only the sliced search casts with costs and no room.
    if (is_fork("shortcut-through-wall") && m_query.options != 0 && hit->maxPath == 0 && hit->t >= 0.9F)
        hit->t = 1;
    if (is_fork("ray-normal-outward")) dtVscale(hit->hitNormal, hit->hitNormal, -1);
    if (!is_fork("ray-stops-when-full") || !dtStatusDetail(status, DT_BUFFER_TOO_SMALL)) return status;

    // It leaves its first polygon, and goes no farther.
    changed.setIncludeFlags(0);
    const float whole = hit->t;
    stock(this, startRef, startPos, endPos, &changed, options, hit, prevRef);
    if (hit->t == whole || hit->maxPath > 0)
        return stock(this, startRef, startPos, endPos, filter, options, hit, prevRef);
    dtVset(hit->hitNormal, 0, 0, 0);
    return status | DT_PARTIAL_RESULT;
}
