#pragma once

// What a cured game may call beside Detour's own methods. This header is C++98, and takes any compiler
// options.

#include <DetourNavMesh.h>

#if defined(__GNUC__) && !defined(_WIN32) && !defined(__CYGWIN__)
// Hidden, a method would replace nothing in the crowd's library.
#define VICINITY_EXPORT __attribute__((visibility("default")))
#else
#define VICINITY_EXPORT
#endif

/// For a DLL that exports only what is marked: define it as Detour's own mark.
#ifndef VICINITY_CURE_API
#define VICINITY_CURE_API VICINITY_EXPORT
#endif

namespace vicinity {
namespace cure {

struct UnmadeLink {
    dtPolyRef from;
    dtPolyRef to;
};

/// A cured `addTile` does this itself. It takes away the false links between the tile and its neighbours, and
/// makes those that Detour left out, as far as each tile's array of links has room. No query may be running.
///
/// If some did not fit, the status has DT_PARTIAL_RESULT. `unmade_count` gets their number, and `unmade` the
/// first `max_unmade` of them. It allocates nothing.
// NOLINTBEGIN(modernize-use-nullptr)
VICINITY_CURE_API dtStatus mend_links(dtNavMesh& mesh, dtTileRef tile, int* unmade_count = 0,
                                      UnmadeLink* unmade = 0, int max_unmade = 0);
// NOLINTEND(modernize-use-nullptr)

/// Does nothing: the memory of a query goes with its dtNavMeshQuery.
inline void release_scratch() {}

}  // namespace cure
}  // namespace vicinity
