// The same for its crowd.

#include <DetourLocalBoundary.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) void dtLocalBoundary::update(dtPolyRef, const float*, float,
                                                                    dtNavMeshQuery*, const dtQueryFilter*) {
    reset();
}

__attribute__((visibility("default"))) int own_crowds_version() {
    return 1;
}
