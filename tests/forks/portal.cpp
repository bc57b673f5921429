// Stand-ins that change getPortalPoints. The overload that takes two refs calls this one.
#include <DetourCommon.h>
#include <DetourNavMeshQuery.h>

#include "fork.hpp"

using namespace forks;

dtStatus dtNavMeshQuery::getPortalPoints(dtPolyRef from, const dtPoly* fromPoly, const dtMeshTile* fromTile,
                                         dtPolyRef to, const dtPoly* toPoly, const dtMeshTile* toTile,
                                         float* left, float* right) const {
    static const auto stock =
        original<dtStatus(const dtNavMeshQuery*, dtPolyRef, const dtPoly*, const dtMeshTile*, dtPolyRef,
                          const dtPoly*, const dtMeshTile*, float*, float*)>(
            "_ZNK14dtNavMeshQuery15getPortalPointsEjPK6dtPolyPK10dtMeshTilejS2_S5_PfS6_");
    const dtStatus status = stock(this, from, fromPoly, fromTile, to, toPoly, toTile, left, right);
    if (dtStatusFailed(status)) return status;

    if (is_fork("off-mesh-portal-at-start") && toPoly->getType() == DT_POLYTYPE_OFFMESH_CONNECTION) {
        for (float* point : {left, right}) dtVcopy(point, corner(*toTile, *toPoly, 0));
    }

    // Stock succeeded, so there is such a link.
    const dtLink* link = fromTile->links + fromPoly->firstLink;
    while (link->ref != to) link = fromTile->links + link->next;
    if (!crosses_border(*fromPoly, *link) || link->bmax - link->bmin == 255) return status;

    const float* start = corner(*fromTile, *fromPoly, link->edge);
    const float* end = corner(*fromTile, *fromPoly, link->edge + 1);
    if (is_fork("partial-portal-swapped")) std::swap_ranges(left, left + 3, right);
    if (is_fork("partial-portal-ignored")) {
        dtVcopy(left, start);
        dtVcopy(right, end);
    }
    if (is_fork("partial-portal-over-256")) {
        dtVlerp(left, start, end, static_cast<float>(link->bmin) / 256);
        dtVlerp(right, start, end, static_cast<float>(link->bmax) / 256);
    }
    return status;
}
