// The cure: the methods of Detour that we replace. Compile it as C++20 without fast maths, with the defines
// of your Detour; CMake's vicinity::cure and vicinity_cure_detour do. docs/detour.md has the rest.
//
// Define VICINITY_KEEP_ and a method's name to leave that one to Detour.

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include "vicinity/detour/cure.hpp"

#include "vicinity/detour/detail/mend.hpp"
#include "vicinity/detour/detail/neighbourhood.hpp"

#ifndef VICINITY_KEEP_findLocalNeighbourhood
#include "vicinity/detour/detail/replaced_neighbourhood.hpp"
#endif

/// A linker takes this file out of a static library only if it is asked for something that nothing else has:
/// link with -Wl,-u,vicinity_cures_detour. The CMake target does.
extern "C" VICINITY_EXPORT void vicinity_cures_detour() {}

namespace vicinity::cure {

dtStatus mend_links(dtNavMesh& mesh, dtTileRef tile, int* unmade_count, UnmadeLink* unmade, int max_unmade) {
    if (unmade_count != nullptr) *unmade_count = 0;
    const dtMeshTile* const found = mesh.getTileByRef(tile);
    if (found == nullptr || found->header == nullptr || max_unmade < 0 ||
        (max_unmade > 0 && unmade == nullptr))
        return DT_FAILURE | DT_INVALID_PARAM;

    detail::LinkEditor editor(mesh, {unmade, static_cast<std::size_t>(max_unmade)});
    mend_tile(editor, *found);
    if (unmade_count != nullptr) *unmade_count = editor.unmade_count();
    return DT_SUCCESS | (editor.unmade_count() > 0 ? DT_PARTIAL_RESULT : 0);
}

void release_scratch() {
    detail::ThreadScratches::release();
}

}  // namespace vicinity::cure

#endif
