#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <algorithm>
#include <cstddef>
#include <span>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/detour/detail/searching.hpp"

// The corrected queries on a dtNavMesh: headers only, with no preparation and no copy of the mesh.
// Compile it with the defines that your Detour was compiled with.
namespace vicinity::detour {

/// The memory that a query works in: make one for each thread, and reuse it. A query takes a node for each
/// polygon that it returns or drops for overlap. `Scratch<512>` holds its nodes in place and never allocates;
/// `Scratch<>(512)` allocates them when it is made.
template <std::size_t Nodes = std::dynamic_extent>
class Scratch {
public:
    constexpr Scratch()
        requires(Nodes != std::dynamic_extent)
    = default;

    /// `max_nodes` is brought within 1 to 2^24.
    explicit Scratch(std::size_t max_nodes)
        requires(Nodes == std::dynamic_extent)
        : state_(std::clamp<std::size_t>(max_nodes, 1, detail::max_search_nodes)) {}

    /// After the mesh, the arguments and the status are those of dtNavMeshQuery::findLocalNeighbourhood.
    /// DT_BUFFER_TOO_SMALL asks for longer buffers and DT_OUT_OF_NODES for a larger scratch; with either,
    /// the result is the start of the whole answer. A filter that asks this same scratch is refused. For
    /// `tolerance`, see `MeshOptions`.
    dtStatus find_local_neighbourhood(const dtNavMesh& mesh, dtPolyRef start, const float* centre,
                                      float radius, const dtQueryFilter* filter, dtPolyRef* refs,
                                      dtPolyRef* parents, int* count, int max_results,
                                      float tolerance = default_tolerance) {
        return detail::find_on_detour(memory(), detail::BareQuery(mesh), start, centre, radius, filter, refs,
                                      parents, count, max_results, tolerance);
    }

    /// As dtNavMeshQuery::findDistanceToWall. With no wall in range, `position` and `normal` are left alone.
    dtStatus find_distance_to_wall(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                                   const dtQueryFilter* filter, float* distance, float* position,
                                   float* normal, float tolerance = default_tolerance) {
        return detail::distance_on_detour(memory(), detail::BareQuery(mesh), start, centre, radius, filter,
                                          distance, position, normal, tolerance);
    }

    /// What dtLocalBoundary::update works out. The buffers are those of `vicinity::find_local_boundary`.
    Boundary find_local_boundary(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                                 const dtQueryFilter* filter, std::span<BoundaryWall> walls,
                                 std::span<dtPolyRef> polygons = {}, float tolerance = default_tolerance) {
        return detail::boundary_on_detour(memory(), detail::BareQuery(mesh), start, centre, radius, filter,
                                          walls, polygons, tolerance);
    }

    /// As dtNavMeshQuery::moveAlongSurface.
    dtStatus move_along_surface(const dtNavMesh& mesh, dtPolyRef start, const float* from, const float* to,
                                const dtQueryFilter* filter, float* position, dtPolyRef* visited, int* count,
                                int max_visited, float tolerance = default_tolerance) {
        return detail::move_on_detour(memory(), detail::BareQuery(mesh), start, from, to, filter, position,
                                      visited, count, max_visited, tolerance);
    }

    /// As the two forms of dtNavMeshQuery::raycast.
    dtStatus raycast(const dtNavMesh& mesh, dtPolyRef start, const float* from, const float* to,
                     const dtQueryFilter* filter, unsigned options, dtRaycastHit* hit, dtPolyRef previous = 0,
                     float tolerance = default_tolerance) {
        return detail::ray_on_detour(memory(), detail::BareQuery(mesh), start, from, to, filter, options, hit,
                                     previous, tolerance);
    }

    dtStatus raycast(const dtNavMesh& mesh, dtPolyRef start, const float* from, const float* to,
                     const dtQueryFilter* filter, float* t, float* normal, dtPolyRef* path, int* count,
                     int max_path, float tolerance = default_tolerance) {
        return detail::ray_in_parts(t, normal, path, count, max_path, [&](dtRaycastHit* hit) {
            return raycast(mesh, start, from, to, filter, 0, hit, 0, tolerance);
        });
    }

private:
    detail::InScratch<detail::CureScratch<Nodes>> memory() noexcept { return {state_}; }

    detail::CureScratch<Nodes> state_;
};

/// The memory that a path search works in, with a node for each polygon that it meets. It is like `Scratch`.
template <std::size_t Nodes = std::dynamic_extent>
class PathScratch {
public:
    constexpr PathScratch()
        requires(Nodes != std::dynamic_extent)
    = default;
    explicit PathScratch(std::size_t max_nodes)
        requires(Nodes == std::dynamic_extent)
        : state_(std::clamp<std::size_t>(max_nodes, 1, detail::max_search_nodes)) {}

    /// As dtNavMeshQuery::findPath.
    dtStatus find_path(const dtNavMesh& mesh, dtPolyRef start, dtPolyRef goal, const float* from,
                       const float* to, const dtQueryFilter* filter, dtPolyRef* corridor, int* count,
                       int max_polygons) {
        return detail::path_on_detour(detail::InScratch<State>{state_}, detail::max_search_nodes,
                                      detail::BareQuery(mesh), start, goal, from, to, filter, corridor, count,
                                      max_polygons);
    }

private:
    using State = detail::ScratchOf<Nodes, detail::DetourPathNodes>;
    State state_;
};

/// The queries of `Scratch` with `Nodes` nodes, for where no scratch can be passed in. Small queries work on
/// the stack. A larger one takes DT_ALLOC_TEMP memory for the call; if dtAlloc fails, the status has
/// DT_OUT_OF_NODES.
template <std::size_t Nodes = 512>
dtStatus find_local_neighbourhood(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                                  const dtQueryFilter* filter, dtPolyRef* refs, dtPolyRef* parents,
                                  int* count, int max_results, float tolerance = default_tolerance) {
    return detail::find_on_detour(detail::GrowingMemory<Nodes>(), detail::BareQuery(mesh), start, centre,
                                  radius, filter, refs, parents, count, max_results, tolerance);
}

template <std::size_t Nodes = 512>
dtStatus find_distance_to_wall(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                               const dtQueryFilter* filter, float* distance, float* position, float* normal,
                               float tolerance = default_tolerance) {
    return detail::distance_on_detour(detail::GrowingMemory<Nodes>(), detail::BareQuery(mesh), start, centre,
                                      radius, filter, distance, position, normal, tolerance);
}

template <std::size_t Nodes = 512>
Boundary find_local_boundary(const dtNavMesh& mesh, dtPolyRef start, const float* centre, float radius,
                             const dtQueryFilter* filter, std::span<BoundaryWall> walls,
                             std::span<dtPolyRef> polygons = {}, float tolerance = default_tolerance) {
    return detail::boundary_on_detour(detail::GrowingMemory<Nodes>(), detail::BareQuery(mesh), start, centre,
                                      radius, filter, walls, polygons, tolerance);
}

template <std::size_t Nodes = 512>
dtStatus move_along_surface(const dtNavMesh& mesh, dtPolyRef start, const float* from, const float* to,
                            const dtQueryFilter* filter, float* position, dtPolyRef* visited, int* count,
                            int max_visited, float tolerance = default_tolerance) {
    return detail::move_on_detour(detail::GrowingMemory<Nodes>(), detail::BareQuery(mesh), start, from, to,
                                  filter, position, visited, count, max_visited, tolerance);
}

template <std::size_t Nodes = 512>
dtStatus raycast(const dtNavMesh& mesh, dtPolyRef start, const float* from, const float* to,
                 const dtQueryFilter* filter, unsigned options, dtRaycastHit* hit, dtPolyRef previous = 0,
                 float tolerance = default_tolerance) {
    return detail::ray_on_detour(detail::GrowingMemory<Nodes>(), detail::BareQuery(mesh), start, from, to,
                                 filter, options, hit, previous, tolerance);
}

template <std::size_t Nodes = 512>
dtStatus raycast(const dtNavMesh& mesh, dtPolyRef start, const float* from, const float* to,
                 const dtQueryFilter* filter, float* t, float* normal, dtPolyRef* path, int* count,
                 int max_path, float tolerance = default_tolerance) {
    return detail::ray_in_parts(t, normal, path, count, max_path, [&](dtRaycastHit* hit) {
        return raycast<Nodes>(mesh, start, from, to, filter, 0, hit, 0, tolerance);
    });
}

/// As dtNavMeshQuery::findStraightPath. It needs no scratch, and nor do those that follow.
inline dtStatus find_straight_path(const dtNavMesh& mesh, const float* from, const float* to,
                                   const dtPolyRef* corridor, int length, float* points, unsigned char* flags,
                                   dtPolyRef* refs, int* count, int max_points, int options = 0) noexcept {
    return detail::straight_on_detour(detail::BareQuery(mesh), from, to, corridor, length, points, flags,
                                      refs, count, max_points, options);
}

/// As dtNavMeshQuery::getPolyWallSegments.
inline dtStatus get_wall_segments(const dtNavMesh& mesh, dtPolyRef polygon, const dtQueryFilter* filter,
                                  float* segments, dtPolyRef* beyond, int* count, int max_segments,
                                  float tolerance = default_tolerance) {
    return detail::walls_on_detour(detail::BareQuery(mesh), polygon, filter, segments, beyond, count,
                                   max_segments, tolerance);
}

/// As dtNavMeshQuery::getPolyHeight.
inline dtStatus get_polygon_height(const dtNavMesh& mesh, dtPolyRef polygon, const float* point,
                                   float* height, float tolerance = default_tolerance) noexcept {
    return detail::height_on_detour(detail::BareQuery(mesh), polygon, point, height, tolerance);
}

/// As dtNavMeshQuery::findNearestPoly.
inline dtStatus find_nearest_polygon(const dtNavMesh& mesh, const float* centre, const float* extents,
                                     const dtQueryFilter* filter, dtPolyRef* ref, float* position,
                                     bool* is_over = nullptr, float tolerance = default_tolerance) {
    return detail::nearest_on_detour(detail::BareQuery(mesh), centre, extents, filter, ref, position, is_over,
                                     tolerance);
}

/// As dtNavMeshQuery::queryPolygons.
inline dtStatus query_polygons(const dtNavMesh& mesh, const float* centre, const float* extents,
                               const dtQueryFilter* filter, dtPolyRef* refs, int* count, int max_refs) {
    return detail::polygons_on_detour(detail::BareQuery(mesh), centre, extents, filter, refs, count,
                                      max_refs);
}

}  // namespace vicinity::detour

#endif
