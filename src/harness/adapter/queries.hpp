#pragma once

#include <DetourNavMeshQuery.h>

#include "adapter.h"

#ifdef VICINITY_WITH_CROWD
#include <DetourLocalBoundary.h>
#endif

// The table of queries, for whatever has the methods of a dtNavMeshQuery: a Detour's, or the cure's.
namespace vicinity::adapter {

/// One that is too wide for this Detour must not wrap into a valid one.
inline dtPolyRef ref_of(uint64_t ref) {
    return static_cast<dtPolyRef>(ref) == ref ? static_cast<dtPolyRef>(ref) : 0;
}

inline dtPolyRef* list(void* refs) {
    return static_cast<dtPolyRef*>(refs);
}

inline const dtPolyRef* list(const void* refs) {
    return static_cast<const dtPolyRef*>(refs);
}

struct Asker {
    dtNavMeshQuery query;
    dtQueryFilter filter;
#ifdef VICINITY_WITH_CROWD
    dtLocalBoundary boundary;
#endif
};

template <class Query, class Hit = dtRaycastHit>
    requires requires(Hit hit) { hit.hitEdgeIndex; }
auto cast_with_costs(Query& query, const dtQueryFilter* filter, dtPolyRef start, const float* from,
                     const float* to, VicinityHit* out, void* refs, int* count, int room, dtPolyRef previous)
    -> decltype(query.raycast(start, from, to, filter, 0U, static_cast<Hit*>(nullptr), previous)) {
    Hit hit;
    hit.t = out->t;
    hit.pathCost = out->cost;
    hit.hitEdgeIndex = out->edge;
    for (int i = 0; i < 3; ++i) hit.hitNormal[i] = out->normal[i];
    hit.path = list(refs);
    hit.pathCount = *count;
    hit.maxPath = room;
    const dtStatus status =
        query.raycast(start, from, to, filter, unsigned{DT_RAYCAST_USE_COSTS}, &hit, previous);
    *out = {hit.t, {hit.hitNormal[0], hit.hitNormal[1], hit.hitNormal[2]}, hit.pathCost, hit.hitEdgeIndex};
    *count = hit.pathCount;
    return status;
}

/// Each `asker` is a `Holder`, which has a `query` and a `filter`. A call that does not compile stays null.
template <class Holder>
VicinityQueries queries_of() {
    VicinityQueries table{};
#define VICINITY_CALL(slot, parameters, ...)            \
    if constexpr (requires parameters { __VA_ARGS__; }) \
    table.slot = [] parameters -> uint32_t { return __VA_ARGS__; }
#define QUERY (static_cast<Holder*>(asker)->query)
#define FILTER static_cast<const dtQueryFilter*>(&static_cast<Holder*>(asker)->filter)
    VICINITY_CALL(neighbourhood,
                  (void* asker, uint64_t start, const float* centre, float radius, void* refs, void* parents,
                   int* count, int room),
                  QUERY.findLocalNeighbourhood(ref_of(start), centre, radius, FILTER, list(refs),
                                               list(parents), count, room));
    VICINITY_CALL(walls, (void* asker, uint64_t ref, float* ends, void* refs, int* count, int room),
                  QUERY.getPolyWallSegments(ref_of(ref), FILTER, ends, list(refs), count, room));
    VICINITY_CALL(
        distance,
        (void* asker, uint64_t start, const float* centre, float radius, float* distance, float* position,
         float* normal),
        QUERY.findDistanceToWall(ref_of(start), centre, radius, FILTER, distance, position, normal));
    VICINITY_CALL(move,
                  (void* asker, uint64_t start, const float* from, const float* to, float* position,
                   void* refs, int* count, int room),
                  QUERY.moveAlongSurface(ref_of(start), from, to, FILTER, position, list(refs), count, room));
    VICINITY_CALL(height, (void* asker, uint64_t ref, const float* at, float* height),
                  QUERY.getPolyHeight(ref_of(ref), at, height));
    VICINITY_CALL(straight,
                  (void* asker, const float* from, const float* to, const void* corridor, int length,
                   float* points, uint8_t* flags, void* refs, int* count, int room, int options),
                  QUERY.findStraightPath(from, to, list(corridor), length, points, flags, list(refs), count,
                                         room, options));
    VICINITY_CALL(
        ray,
        (void* asker, uint64_t start, const float* from, const float* to, VicinityHit* hit, void* refs,
         int* count, int room),
        QUERY.raycast(ref_of(start), from, to, FILTER, &hit->t, &hit->normal[0], list(refs), count, room));
    VICINITY_CALL(
        ray_with_costs,
        (void* asker, uint64_t start, const float* from, const float* to, VicinityHit* hit, void* refs,
         int* count, int room, uint64_t previous),
        cast_with_costs(QUERY, FILTER, ref_of(start), from, to, hit, refs, count, room, ref_of(previous)));
    VICINITY_CALL(nearest,
                  (void* asker, const float* centre, const float* extents, void* ref, float* position),
                  QUERY.findNearestPoly(centre, extents, FILTER, list(ref), position));
    VICINITY_CALL(
        nearest_over,
        (void* asker, const float* centre, const float* extents, void* ref, float* position, bool* is_over),
        QUERY.findNearestPoly(centre, extents, FILTER, list(ref), position, is_over));
    VICINITY_CALL(in_box,
                  (void* asker, const float* centre, const float* extents, void* refs, int* count, int room),
                  QUERY.queryPolygons(centre, extents, FILTER, list(refs), count, room));
    VICINITY_CALL(closest, (void* asker, uint64_t ref, const float* at, float* position, bool* is_over),
                  QUERY.closestPointOnPoly(ref_of(ref), at, position, is_over));
    VICINITY_CALL(closest_on_outline, (void* asker, uint64_t ref, const float* at, float* position),
                  QUERY.closestPointOnPolyBoundary(ref_of(ref), at, position));
    VICINITY_CALL(path,
                  (void* asker, uint64_t start, uint64_t goal, const float* from, const float* to, void* refs,
                   int* count, int room),
                  QUERY.findPath(ref_of(start), ref_of(goal), from, to, FILTER, list(refs), count, room));
    VICINITY_CALL(
        begin_path,
        (void* asker, uint64_t start, uint64_t goal, const float* from, const float* to, unsigned options),
        QUERY.initSlicedFindPath(ref_of(start), ref_of(goal), from, to, FILTER, options));
    VICINITY_CALL(continue_path, (void* asker, int most_steps, int* steps),
                  QUERY.updateSlicedFindPath(most_steps, steps));
    VICINITY_CALL(finish_path, (void* asker, void* refs, int* count, int room),
                  QUERY.finalizeSlicedFindPath(list(refs), count, room));
    VICINITY_CALL(finish_path_on,
                  (void* asker, const void* corridor, int length, void* refs, int* count, int room),
                  QUERY.finalizeSlicedFindPathPartial(list(corridor), length, list(refs), count, room));
    VICINITY_CALL(around_circle,
                  (void* asker, uint64_t start, const float* centre, float radius, void* refs, void* parents,
                   float* costs, int* count, int room),
                  QUERY.findPolysAroundCircle(ref_of(start), centre, radius, FILTER, list(refs),
                                              list(parents), costs, count, room));
    VICINITY_CALL(around_shape,
                  (void* asker, uint64_t start, const float* corners, int corner_count, void* refs,
                   void* parents, float* costs, int* count, int room),
                  QUERY.findPolysAroundShape(ref_of(start), corners, corner_count, FILTER, list(refs),
                                             list(parents), costs, count, room));
    VICINITY_CALL(path_from_flood, (void* asker, uint64_t goal, void* refs, int* count, int room),
                  QUERY.getPathFromDijkstraSearch(ref_of(goal), list(refs), count, room));
    VICINITY_CALL(random, (void* asker, float (*next)(), void* ref, float* position),
                  QUERY.findRandomPoint(FILTER, next, list(ref), position));
    VICINITY_CALL(
        random_around,
        (void* asker, uint64_t start, const float* centre, float radius, float (*next)(), void* ref,
         float* position),
        QUERY.findRandomPointAroundCircle(ref_of(start), centre, radius, FILTER, next, list(ref), position));
    VICINITY_CALL(is_closed, (void* asker, uint64_t ref), QUERY.isInClosedList(ref_of(ref)));
    VICINITY_CALL(passes, (void* asker, uint64_t ref), QUERY.isValidPolyRef(ref_of(ref), FILTER));
#undef FILTER
#undef QUERY
#undef VICINITY_CALL
    return table;
}

}  // namespace vicinity::adapter
