// Stands for the file of a game's own Detour that defines the methods which we replace. Each gives next to
// nothing.

#include <DetourNavMeshQuery.h>

#include "installed.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
EXPORTED dtStatus dtNavMeshQuery::init(const dtNavMesh* mesh, int nodes) {
    return installed<dtStatus(dtNavMeshQuery*, const dtNavMesh*, int)>(
        "_ZN14dtNavMeshQuery4initEPK9dtNavMeshi")(this, mesh, nodes);
}

EXPORTED dtStatus dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef start, const float*, float,
                                                         const dtQueryFilter*, dtPolyRef* refs, dtPolyRef*,
                                                         int* count, int) const {
    refs[0] = start;
    *count = 1;
    return DT_SUCCESS;
}

EXPORTED dtStatus dtNavMeshQuery::getPolyWallSegments(dtPolyRef, const dtQueryFilter*, float*, dtPolyRef*,
                                                      int* count, int) const {
    *count = 0;
    return DT_FAILURE;
}

EXPORTED dtStatus dtNavMeshQuery::findDistanceToWall(dtPolyRef, const float*, float, const dtQueryFilter*,
                                                     float*, float*, float*) const {
    return DT_FAILURE;
}

EXPORTED dtStatus dtNavMeshQuery::moveAlongSurface(dtPolyRef, const float*, const float*,
                                                   const dtQueryFilter*, float*, dtPolyRef*, int*,
                                                   int) const {
    return DT_FAILURE;
}

EXPORTED dtStatus dtNavMeshQuery::getPolyHeight(dtPolyRef, const float*, float*) const {
    return DT_FAILURE;
}

EXPORTED dtStatus dtNavMeshQuery::findStraightPath(const float*, const float*, const dtPolyRef*, int, float*,
                                                   unsigned char*, dtPolyRef*, int*, int, int) const {
    return DT_FAILURE;
}

EXPORTED dtStatus dtNavMeshQuery::raycast(dtPolyRef, const float*, const float*, const dtQueryFilter*, float*,
                                          float*, dtPolyRef*, int*, int) const {
    return DT_FAILURE;
}

EXPORTED dtStatus dtNavMeshQuery::raycast(dtPolyRef, const float*, const float*, const dtQueryFilter*,
                                          unsigned, dtRaycastHit*, dtPolyRef) const {
    return DT_FAILURE;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)

/// The game calls it, so that this file is linked beside ours, as a real one would be.
EXPORTED int own_detours_version() {
    return 1;
}
