// Stands for the file of a game's own Detour that defines the methods which we replace.

#include <DetourNavMeshQuery.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) dtStatus
dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef start, const float*, float, const dtQueryFilter*,
                                       dtPolyRef* refs, dtPolyRef*, int* count, int) const {
    refs[0] = start;
    *count = 1;
    return DT_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// The game calls it, so that this file is linked beside ours, as a real one would be.
__attribute__((visibility("default"))) int own_detours_version() {
    return 1;
}
