// The same for its mesh.

#include <DetourNavMesh.h>

#include "installed.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,modernize-*)
EXPORTED dtStatus dtNavMesh::init(const dtNavMeshParams* params) {
    return installed<dtStatus(dtNavMesh*, const dtNavMeshParams*)>("_ZN9dtNavMesh4initEPK15dtNavMeshParams")(
        this, params);
}

EXPORTED dtStatus dtNavMesh::init(unsigned char* data, int size, int flags) {
    return installed<dtStatus(dtNavMesh*, unsigned char*, int, int)>("_ZN9dtNavMesh4initEPhii")(this, data,
                                                                                                size, flags);
}

EXPORTED dtStatus dtNavMesh::addTile(unsigned char* data, int size, int flags, dtTileRef last,
                                     dtTileRef* made) {
    const char* const symbol =
        sizeof last == 4 ? "_ZN9dtNavMesh7addTileEPhiijPj" : "_ZN9dtNavMesh7addTileEPhiimPm";
    return installed<dtStatus(dtNavMesh*, unsigned char*, int, int, dtTileRef, dtTileRef*)>(symbol)(
        this, data, size, flags, last, made);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,modernize-*)
