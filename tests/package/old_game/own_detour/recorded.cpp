// The other methods that the recorder stands in front of.

#include <DetourNavMeshQuery.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
dtStatus dtNavMesh::removeTile(dtTileRef, unsigned char**, int*) {
    return DT_FAILURE;
}

dtStatus dtNavMesh::setPolyFlags(dtPolyRef, unsigned short) {
    return DT_FAILURE;
}

dtStatus dtNavMesh::setPolyArea(dtPolyRef, unsigned char) {
    return DT_FAILURE;
}

dtStatus dtNavMesh::restoreTileState(dtMeshTile*, const unsigned char*, int) {
    return DT_FAILURE;
}

dtStatus dtNavMeshQuery::findNearestPoly(const float*, const float*, const dtQueryFilter*, dtPolyRef*,
                                         float*) const {
    return DT_FAILURE;
}

dtStatus dtNavMeshQuery::findNearestPoly(const float*, const float*, const dtQueryFilter*, dtPolyRef*, float*,
                                         bool*) const {
    return DT_FAILURE;
}

dtStatus dtNavMeshQuery::findPath(dtPolyRef, dtPolyRef, const float*, const float*, const dtQueryFilter*,
                                  dtPolyRef*, int*, int) const {
    return DT_FAILURE;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
