// Compile this file into your program, and every call of findLocalNeighbourhood gets the corrected search,
// the crowd's included. It overrides a shared Detour on ELF systems; docs/detour.md covers the other cases.

#include "vicinity/detour/drop_in.hpp"

/// The most polygons that one query can return or drop. Past it, the status has DT_OUT_OF_NODES.
#ifndef VICINITY_REPLACEMENT_NODES
#define VICINITY_REPLACEMENT_NODES 512
#endif

#if defined(__GNUC__)
// Hidden, the method would replace nothing in the crowd's library.
#define VICINITY_EXPORT [[gnu::visibility("default")]]
#else
#define VICINITY_EXPORT
#endif

/// A linker takes this file out of a static library only if it is asked for something that nothing else has:
/// link with -Wl,-u,vicinity_replaces_detour. The CMake target does.
extern "C" VICINITY_EXPORT void vicinity_replaces_detour() {}

VICINITY_EXPORT
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): Detour's names are in its own style
dtStatus dtNavMeshQuery::findLocalNeighbourhood(dtPolyRef start, const float* centre, const float radius,
                                                const dtQueryFilter* filter, dtPolyRef* refs,
                                                dtPolyRef* parents, int* count, const int max_results) const {
    return vicinity::detour::find_local_neighbourhood<VICINITY_REPLACEMENT_NODES>(
        *getAttachedNavMesh(), start, centre, radius, filter, refs, parents, count, max_results);
}
