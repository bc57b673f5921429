// The cure: the methods of Detour that we replace. Compile it as C++20 without fast maths, with the defines
// of your Detour; CMake's vicinity::cure and vicinity_cure_detour do. docs/cure.md has the rest.
//
// Define VICINITY_KEEP_ and a method's name to leave that one to Detour. findPath is left to it unless
// VICINITY_REPLACE_findPath is defined. VICINITY_RECORD adds the recorder of docs/calls.md.

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

// This must be the first to include Detour's headers.
#include "vicinity/detour/detail/stock_methods.hpp"
//
#include "vicinity/detour/cure.hpp"
#include "vicinity/detour/detail/mend.hpp"
#include "vicinity/detour/detail/searched_nodes.hpp"
#include "vicinity/detour/detail/searching.hpp"

namespace {

[[maybe_unused]] constexpr float tolerance = vicinity::default_tolerance;

/// For methods of which stock may reach more polygons than a query's scratch holds.
using LargeMemory = vicinity::detail::GrowingMemory<VICINITY_REPLACEMENT_NODES, 4096, 65536>;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Detour's names are in its own style

#if !defined(VICINITY_KEEP_update) && __has_include(<DetourLocalBoundary.h>)
#include <DetourLocalBoundary.h>

#include "vicinity/detour/detail/boundary_by_methods.hpp"

VICINITY_EXPORT
void dtLocalBoundary::update(dtPolyRef start, const float* centre, const float radius, dtNavMeshQuery* query,
                             const dtQueryFilter* filter) {
    using namespace vicinity::detail;
    m_nsegs = m_npolys = 0;
    constexpr float nowhere = std::numeric_limits<float>::max();
    write(m_center, start == 0 ? vicinity::Vec3{nowhere, nowhere, nowhere} : to_vec3(centre));
    if (start == 0) return;

    std::array<vicinity::BoundaryWall, MAX_LOCAL_SEGS> walls;
#if defined(VICINITY_KEEP_findLocalNeighbourhood) || defined(VICINITY_KEEP_getPolyWallSegments)
    const vicinity::Boundary found =
        boundary_by_methods(*query, start, centre, radius, filter, walls, m_polys);
#else
    const vicinity::Boundary found = boundary_on_detour(memory_of(*query), *query, start, centre, radius,
                                                        filter, walls, m_polys, tolerance);
#endif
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

#ifndef VICINITY_KEEP_init
VICINITY_WRAPPER
dtStatus dtNavMeshQuery::init(const dtNavMesh* mesh, const int max_nodes) {
    using namespace vicinity::detail;
    static const StockMethod<dtNavMeshQuery, const dtNavMesh*, int> stock(
        &dtNavMeshQuery::stock_init, "_ZN14dtNavMeshQuery4initEPK9dtNavMeshi");
    const dtStatus status = stock(this, mesh, max_nodes);
    if (dtStatusSucceed(status)) MethodMemory::Owned::give_to(*this);
    return status;
}
#endif

#ifndef VICINITY_KEEP_addTile
#include "vicinity/detour/detail/add_tile.hpp"

VICINITY_WRAPPER
dtStatus dtNavMesh::VICINITY_CURED(addTile)(unsigned char* data, int size, int flags, dtTileRef last_ref,
                                            dtTileRef* result) {
    using namespace vicinity::detail;
    static const StockMethod<dtNavMesh, unsigned char*, int, int, dtTileRef, dtTileRef*> stock(
        &dtNavMesh::stock_addTile, "_ZN9dtNavMesh7addTileEPhii#P#");
    return add_and_mend(*this, last_ref, result, [&](dtTileRef wanted, dtTileRef* made) {
        return stock(this, data, size, flags, wanted, made);
    });
}

// Detour's own calls the addTile that is in its file.
VICINITY_WRAPPER
dtStatus dtNavMesh::VICINITY_CURED(init)(unsigned char* data, const int size, const int flags) {
    static const vicinity::detail::StockMethod<dtNavMesh, unsigned char*, int, int> stock(
        &dtNavMesh::stock_init, "_ZN9dtNavMesh4initEPhii");
    const dtStatus status = stock(this, data, size, flags);
    if (dtStatusSucceed(status)) vicinity::detail::mend_new_tile(*this, m_tiles[0]);
    return status;
}

// It is set aside with the one above, whose name it has.
VICINITY_WRAPPER
dtStatus dtNavMesh::VICINITY_CURED(init)(const dtNavMeshParams* params) {
    static const vicinity::detail::StockMethod<dtNavMesh, const dtNavMeshParams*> stock(
        &dtNavMesh::stock_init, "_ZN9dtNavMesh4initEPK15dtNavMeshParams");
    return stock(this, params);
}
#endif

#ifndef VICINITY_KEEP_findLocalNeighbourhood
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(findLocalNeighbourhood)(dtPolyRef start, const float* centre,
                                                                const float radius,
                                                                const dtQueryFilter* filter, dtPolyRef* refs,
                                                                dtPolyRef* parents, int* count,
                                                                const int max_results) const {
    return find_on_detour(vicinity::detail::memory_of(*this), *this, start, centre, radius, filter, refs,
                          parents, count, max_results, tolerance);
}
#endif

#ifndef VICINITY_KEEP_getPolyWallSegments
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(getPolyWallSegments)(dtPolyRef polygon, const dtQueryFilter* filter,
                                                             float* segments, dtPolyRef* beyond, int* count,
                                                             const int max_segments) const {
    return vicinity::detail::walls_on_detour(*this, polygon, filter, segments, beyond, count, max_segments,
                                             tolerance);
}
#endif

#ifndef VICINITY_KEEP_findDistanceToWall
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(findDistanceToWall)(dtPolyRef start, const float* centre,
                                                            const float radius, const dtQueryFilter* filter,
                                                            float* distance, float* position,
                                                            float* normal) const {
    // Stock has the nodes that the game gave this query.
    const LargeMemory memory{vicinity::detail::memory_of(*this).owned,
                             static_cast<std::size_t>(m_nodePool->getMaxNodes())};
    const dtStatus status =
        distance_on_detour(vicinity::detail::ShownMemory<LargeMemory>{memory, *this, centre}, *this, start,
                           centre, radius, filter, distance, position, normal, tolerance);
    if (dtStatusSucceed(status)) m_openList->clear();
    return status;
}
#endif

#ifndef VICINITY_KEEP_moveAlongSurface
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(moveAlongSurface)(dtPolyRef start, const float* from, const float* to,
                                                          const dtQueryFilter* filter, float* position,
                                                          dtPolyRef* visited, int* count,
                                                          const int max_visited) const {
    return move_on_detour(vicinity::detail::memory_of(*this), *this, start, from, to, filter, position,
                          visited, count, max_visited, tolerance);
}
#endif

#ifndef VICINITY_KEEP_getPolyHeight
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(getPolyHeight)(dtPolyRef polygon, const float* point,
                                                       float* height) const {
    return vicinity::detail::height_on_detour(*this, polygon, point, height, tolerance);
}
#endif

#ifndef VICINITY_KEEP_findStraightPath
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(findStraightPath)(const float* from, const float* to,
                                                          const dtPolyRef* corridor, const int length,
                                                          float* points, unsigned char* flags,
                                                          dtPolyRef* refs, int* count, const int max_points,
                                                          const int options) const {
    return vicinity::detail::straight_on_detour(*this, from, to, corridor, length, points, flags, refs, count,
                                                max_points, options);
}
#endif

#ifndef VICINITY_KEEP_raycast
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(raycast)(dtPolyRef start, const float* from, const float* to,
                                                 const dtQueryFilter* filter, const unsigned options,
                                                 dtRaycastHit* hit, dtPolyRef previous) const {
    return ray_on_detour(LargeMemory{vicinity::detail::memory_of(*this).owned}, *this, start, from, to,
                         filter, options, hit, previous, tolerance);
}

VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(raycast)(dtPolyRef start, const float* from, const float* to,
                                                 const dtQueryFilter* filter, float* t, float* normal,
                                                 dtPolyRef* path, int* count, const int max_path) const {
    return vicinity::detail::ray_in_parts(t, normal, path, count, max_path, [&](dtRaycastHit* hit) {
        return raycast(start, from, to, filter, 0, hit, 0);
    });
}
#endif

#ifndef VICINITY_KEEP_findNearestPoly
VICINITY_WRAPPER
dtStatus dtNavMeshQuery::VICINITY_CURED(findNearestPoly)(const float* centre, const float* extents,
                                                         const dtQueryFilter* filter, dtPolyRef* ref,
                                                         float* position) const {
    return vicinity::detail::nearest_on_detour(*this, centre, extents, filter, ref, position);
}

VICINITY_WRAPPER
dtStatus dtNavMeshQuery::VICINITY_CURED(findNearestPoly)(const float* centre, const float* extents,
                                                         const dtQueryFilter* filter, dtPolyRef* ref,
                                                         float* position, bool* is_over) const {
    return vicinity::detail::nearest_on_detour(*this, centre, extents, filter, ref, position, is_over);
}
#endif

#ifndef VICINITY_KEEP_queryPolygons
VICINITY_WRAPPER
dtStatus dtNavMeshQuery::queryPolygons(const float* centre, const float* extents, const dtQueryFilter* filter,
                                       dtPolyRef* refs, int* count, const int max_refs) const {
    return vicinity::detail::polygons_on_detour(*this, centre, extents, filter, refs, count, max_refs);
}

VICINITY_WRAPPER
dtStatus dtNavMeshQuery::queryPolygons(const float* centre, const float* extents, const dtQueryFilter* filter,
                                       dtPolyQuery* taker) const {
    return vicinity::detail::batches_on_detour(*this, centre, extents, filter, taker);
}
#endif

#ifdef VICINITY_REPLACE_findPath
VICINITY_EXPORT
dtStatus dtNavMeshQuery::VICINITY_CURED(findPath)(dtPolyRef start, dtPolyRef goal, const float* from,
                                                  const float* to, const dtQueryFilter* filter,
                                                  dtPolyRef* corridor, int* count,
                                                  const int max_polygons) const {
    // As in stock, it ends a sliced search, and has the nodes that the game gave this query.
    m_openList->clear();
    m_nodePool->clear();
    const auto nodes = static_cast<std::size_t>(m_nodePool->getMaxNodes());
    return path_on_detour(vicinity::detail::GrowingMemory<4096, 65536>{nullptr, nodes}, nodes, *this, start,
                          goal, from, to, filter, corridor, count, max_polygons);
}
#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#ifdef VICINITY_RECORD
#include "vicinity/detour/detail/record.hpp"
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

    detail::LinkEditor editor(mesh, *found, {unmade, static_cast<std::size_t>(max_unmade)}, true);
    mend_tile(editor);
    if (unmade_count != nullptr) *unmade_count = editor.unmade_count();
    return DT_SUCCESS | (editor.unmade_count() > 0 ? DT_PARTIAL_RESULT : 0);
}

}  // namespace vicinity::cure

#endif
#endif
