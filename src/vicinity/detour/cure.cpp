// The cure: the methods of Detour that we replace. Compile it as C++20 without fast maths, with the defines
// of your Detour; CMake's vicinity::cure and vicinity_cure_detour do. docs/detour.md has the rest.
//
// Define VICINITY_KEEP_ and a method's name to leave that one to Detour.

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include "vicinity/detour/cure.hpp"

#include <DetourNode.h>

#include "vicinity/detour/detail/mend.hpp"
#include "vicinity/detour/detail/walking.hpp"

namespace {

[[maybe_unused]] constexpr float tolerance = vicinity::default_tolerance;
using Memory = vicinity::detail::ThreadsNodes<VICINITY_REPLACEMENT_NODES>;

/// For methods of which stock may reach more polygons than `Memory` has nodes: up to `enough`.
template <class Ask>
dtStatus in_growing_memory(std::size_t enough, Ask ask) {
    using namespace vicinity::detail;
    dtStatus status = 0;
    const auto has_room = [&]<class Scratch>(InThreadsMemory<Scratch> memory) {
        status = ask(memory);
        return !dtStatusDetail(status, DT_OUT_OF_NODES) || enough <= Scratch::nodes;
    };
    if (!has_room(Memory()) && !has_room(InThreadsMemory<ScratchOf<4096, DetourFlood>>()))
        has_room(InThreadsMemory<ScratchOf<65536, DetourFlood>>());
    return status;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Detour's names are in its own style

#if !defined(VICINITY_KEEP_update) && __has_include(<DetourLocalBoundary.h>)
#include <DetourLocalBoundary.h>

VICINITY_EXPORT
void dtLocalBoundary::update(dtPolyRef start, const float* centre, const float radius, dtNavMeshQuery* query,
                             const dtQueryFilter* filter) {
    using namespace vicinity::detail;
    m_nsegs = m_npolys = 0;
    constexpr float nowhere = std::numeric_limits<float>::max();
    write(m_center, start == 0 ? vicinity::Vec3{nowhere, nowhere, nowhere} : to_vec3(centre));
    if (start == 0) return;

    std::array<vicinity::BoundaryWall, MAX_LOCAL_SEGS> walls;
    const vicinity::Boundary found =
        boundary_on_detour(Memory(), *query, start, centre, radius, filter, walls, m_polys, tolerance);
    m_npolys = static_cast<int>(found.polygon_count);
    for (const vicinity::BoundaryWall& wall : std::span(walls).first(found.wall_count)) {
        Segment& kept = m_segs[m_nsegs++];
        write(kept.s, wall.segment.from);
        write(kept.s + 3, wall.segment.to);
        kept.d = wall.distance * wall.distance;
    }
}
#endif

// Where the crowd is a library of its own, that gets the method above, and Detour's gets the rest.
#ifndef VICINITY_CURE_ONLY_CROWD

#ifndef VICINITY_KEEP_findLocalNeighbourhood
#include "vicinity/detour/detail/replaced_neighbourhood.hpp"
#endif

#ifndef VICINITY_KEEP_getPolyWallSegments
VICINITY_EXPORT
dtStatus dtNavMeshQuery::getPolyWallSegments(dtPolyRef polygon, const dtQueryFilter* filter, float* segments,
                                             dtPolyRef* beyond, int* count, const int max_segments) const {
    return vicinity::detail::walls_on_detour(*this, polygon, filter, segments, beyond, count, max_segments,
                                             tolerance);
}
#endif

#ifndef VICINITY_KEEP_findDistanceToWall
VICINITY_EXPORT
dtStatus dtNavMeshQuery::findDistanceToWall(dtPolyRef start, const float* centre, const float radius,
                                            const dtQueryFilter* filter, float* distance, float* position,
                                            float* normal) const {
    // Stock has the nodes that the game gave this query.
    return in_growing_memory(static_cast<std::size_t>(m_nodePool->getMaxNodes()), [&](auto memory) {
        return distance_on_detour(memory, *this, start, centre, radius, filter, distance, position, normal,
                                  tolerance);
    });
}
#endif

#ifndef VICINITY_KEEP_moveAlongSurface
VICINITY_EXPORT
dtStatus dtNavMeshQuery::moveAlongSurface(dtPolyRef start, const float* from, const float* to,
                                          const dtQueryFilter* filter, float* position, dtPolyRef* visited,
                                          int* count, const int max_visited) const {
    return move_on_detour(Memory(), *this, start, from, to, filter, position, visited, count, max_visited,
                          tolerance);
}
#endif

#ifndef VICINITY_KEEP_getPolyHeight
VICINITY_EXPORT
dtStatus dtNavMeshQuery::getPolyHeight(dtPolyRef polygon, const float* point, float* height) const {
    return vicinity::detail::height_on_detour(*this, polygon, point, height, tolerance);
}
#endif

#ifndef VICINITY_KEEP_findStraightPath
VICINITY_EXPORT
dtStatus dtNavMeshQuery::findStraightPath(const float* from, const float* to, const dtPolyRef* corridor,
                                          const int length, float* points, unsigned char* flags,
                                          dtPolyRef* refs, int* count, const int max_points,
                                          const int options) const {
    return vicinity::detail::straight_on_detour(*this, from, to, corridor, length, points, flags, refs, count,
                                                max_points, options);
}
#endif

#ifndef VICINITY_KEEP_raycast
VICINITY_EXPORT
dtStatus dtNavMeshQuery::raycast(dtPolyRef start, const float* from, const float* to,
                                 const dtQueryFilter* filter, const unsigned options, dtRaycastHit* hit,
                                 dtPolyRef previous) const {
    return in_growing_memory(std::numeric_limits<std::size_t>::max(), [&](auto memory) {
        return ray_on_detour(memory, *this, start, from, to, filter, options, hit, previous, tolerance);
    });
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::raycast(dtPolyRef start, const float* from, const float* to,
                                 const dtQueryFilter* filter, float* t, float* normal, dtPolyRef* path,
                                 int* count, const int max_path) const {
    return vicinity::detail::ray_in_parts(t, normal, path, count, max_path, [&](dtRaycastHit* hit) {
        return raycast(start, from, to, filter, 0, hit, 0);
    });
}
#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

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
#endif
