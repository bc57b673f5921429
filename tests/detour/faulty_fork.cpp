// Stands in for a user's fork of Detour with a regression in it. FORK_FAULT says which.

#include <DetourAssert.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

bool has_fault(std::string_view name) {
    const char* const chosen = std::getenv("FORK_FAULT");
    return chosen != nullptr && name == chosen;
}

}  // namespace

#ifdef FORK_CANNOT_ADD_TILES
dtStatus dtNavMesh::addTile(unsigned char* /*data*/, int /*size*/, int /*flags*/, dtTileRef /*restore*/,
                            dtTileRef* /*result*/) {
    if (has_fault("load")) std::raise(SIGSEGV);
    return DT_FAILURE;
}
#endif

/// Never looks past the start, which passes every check that asks only whether an answer is sound.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): Detour's names are in its own style
dtStatus dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef start, const float* /*centre*/,
                                                const float /*radius*/, const dtQueryFilter* /*filter*/,
                                                dtPolyRef* refs, dtPolyRef* parents, int* count,
                                                const int room) const {
    if (has_fault("crash")) std::raise(SIGSEGV);
    dtAssert(!has_fault("assert"));
    if (has_fault("assert")) std::abort();  // where Detour has no asserts
    *count = has_fault("overcount") ? room + 1 : room > 0 ? 1 : 0;
    if (room == 0) return DT_SUCCESS | DT_BUFFER_TOO_SMALL;
    refs[0] = start;
    if (parents != nullptr) parents[0] = 0;
    return DT_SUCCESS;
}
