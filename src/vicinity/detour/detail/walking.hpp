#pragma once

#include "vicinity/core/detail/boundary.hpp"
#include "vicinity/core/detail/distance.hpp"
#include "vicinity/core/detail/height.hpp"
#include "vicinity/core/detail/move.hpp"
#include "vicinity/core/detail/ray.hpp"
#include "vicinity/core/detail/straight.hpp"
#include "vicinity/core/detail/walls.hpp"
#include "vicinity/detour/detail/neighbourhood.hpp"
#include "vicinity/detour/detail/stock_chain.hpp"

// The queries that walk, with the arguments and the statuses of Detour's methods.
namespace vicinity::detail {

inline constexpr dtStatus refused = DT_FAILURE | DT_INVALID_PARAM;
inline constexpr std::size_t flood_nodes_on_stack = 30;

/// A caller that gives a move's `visited` less room than this wants only the position.
inline constexpr std::size_t shortest_list_that_is_read = 8;

inline bool is_point(const float* xyz) noexcept {
    return xyz != nullptr && is_finite(to_vec3(xyz));
}

/// getPolyWallSegments.
VICINITY_FLATTEN inline dtStatus walls_on_detour(const dtNavMeshQuery& query, dtPolyRef ref,
                                                 const dtQueryFilter* filter, float* segments,
                                                 dtPolyRef* beyond, int* count, int max_segments,
                                                 float tolerance) {
    if (count == nullptr) return refused;
    *count = 0;
    const DetourMeshView view(query, filter, tolerance);
    const auto polygon = view.find(ref);
    if (!polygon || filter == nullptr || segments == nullptr || max_segments < 0 || !is_length(tolerance))
        return refused;

    const WallSegments found =
        list_walls(view, *polygon, beyond != nullptr, static_cast<std::size_t>(max_segments),
                   [=](std::size_t i, const Edge& edge, dtPolyRef to) {
                       write(segments + 6 * i, edge.a);
                       write(segments + 6 * i + 3, edge.b);
                       if (beyond != nullptr) beyond[i] = to;
                   });
    *count = static_cast<int>(found.count);
    return to_detour_status(found.status);
}

/// findDistanceToWall.
template <class Memory>
dtStatus distance_on_detour(const Memory& memory, const dtNavMeshQuery& query, dtPolyRef start,
                            const float* centre, float radius, const dtQueryFilter* filter, float* distance,
                            float* position, float* normal, float tolerance) {
    const DetourMeshView view(query, filter, tolerance);
    const auto polygon = view.find(start);
    if (!polygon || !is_point(centre) || !is_length(radius) || !is_length(tolerance) || filter == nullptr ||
        distance == nullptr || position == nullptr || normal == nullptr)
        return refused;

    const WallDistance found = memory.template run<DetourFlood, flood_nodes_on_stack>(
        [&](auto& scratch) { return measure_to_wall(view, *polygon, to_vec3(centre), radius, scratch); });
    if (found.status != Status::invalid_param) *distance = found.distance;
    if (found.hit) {
        write(position, found.hit->position);
        write(normal, found.hit->normal);
    }
    return to_detour_status(found.status);
}

/// What dtLocalBoundary::update works out.
template <class Memory>
Boundary boundary_on_detour(const Memory& memory, const dtNavMeshQuery& query, dtPolyRef start,
                            const float* centre, float radius, const dtQueryFilter* filter,
                            std::span<BoundaryWall> walls, std::span<dtPolyRef> polygons, float tolerance) {
    const DetourMeshView view(query, filter, tolerance);
    if (!view.contains(start) || !is_point(centre) || !is_length(radius) || !is_length(tolerance) ||
        filter == nullptr)
        return {.status = Status::invalid_param};

    // Fewer nodes than the search alone may have there, since this stands on the stack too.
    return memory.template run<DetourScratch, search_nodes_on_stack - 4>([&](auto& scratch) {
        const std::span<dtPolyRef> refs(scratch.refs.data(), scratch.refs.size());
        const Neighbourhood found = search_in(
            scratch, {query, *filter, start, to_vec3(centre), radius, tolerance, refs, nullptr}, memory.path);
        Boundary boundary = collect_boundary(view, std::span<const dtPolyRef>(refs.first(found.count)),
                                             to_vec3(centre), radius, walls, polygons);
        boundary.status = found.status;
        return boundary;
    });
}

template <class Memory>
VICINITY_APART dtStatus move_out_on_detour(const Memory& memory, const DetourMeshView& view, dtPolyRef start,
                                           const float* from, const float* to, float* position,
                                           std::span<dtPolyRef> list, int* count) {
    const DetourMeshView::Polygon polygon = view.polygon(start);
    const Vec3 here = to_vec3(from);
    const Vec3 there = to_vec3(to);
    const auto move_within = [&](std::size_t longest) {
        return memory.template run<DetourFlood, flood_nodes_on_stack>([&](auto& scratch) {
            return search_for_move(view, polygon, here, there, list, longest, scratch);
        });
    };
    Move move = move_within(std::numeric_limits<std::size_t>::max());
    const bool is_cut_short = move.is_visited_cut_short;
    // A corridor takes the list's last polygon for that of the result. Where stock's nodes run out soon
    // enough to make that true, the move stops where the list does.
    if (is_cut_short && list.size() >= shortest_list_that_is_read &&
        is_room_enough_for_stock(view, start, here, there, list.size()))
        move = move_within(list.size());
    if (move.status != Status::invalid_param) write(position, move.position);
    *count = static_cast<int>(move.visited_count);
    return to_detour_status(move.status) |
           (is_cut_short || move.visited_count == list.size() ? DT_BUFFER_TOO_SMALL : 0);
}

/// moveAlongSurface.
template <class Memory>
VICINITY_INLINE dtStatus move_on_detour(const Memory& memory, const dtNavMeshQuery& query, dtPolyRef start,
                                        const float* from, const float* to, const dtQueryFilter* filter,
                                        float* position, dtPolyRef* visited, int* count, int max_visited,
                                        float tolerance) {
    if (count == nullptr) return refused;
    *count = 0;
    const DetourMeshView view(query, filter, tolerance);
    const auto polygon = view.find(start);
    if (!polygon || !is_point(from) || !is_point(to) || !is_length(tolerance) || filter == nullptr ||
        position == nullptr || visited == nullptr || max_visited <= 0)
        return refused;
    if (!ends_within(view, *polygon, to_vec3(to)))
        return move_out_on_detour(memory, view, start, from, to, position,
                                  {visited, static_cast<std::size_t>(max_visited)}, count);
    write(position, to_vec3(to));
    *visited = start;
    *count = 1;
    return DT_SUCCESS | (max_visited == 1 ? DT_BUFFER_TOO_SMALL : 0);
}

/// getPolyHeight.
VICINITY_FLATTEN inline dtStatus height_on_detour(const dtNavMeshQuery& query, dtPolyRef ref,
                                                  const float* point, float* height,
                                                  float tolerance) noexcept {
    const DetourMeshView view(query, nullptr, tolerance);
    const auto polygon = view.find(ref);
    if (!polygon || point == nullptr || !is_finite(point[0]) || !is_finite(point[2]) || !is_length(tolerance))
        return refused;
    const std::optional<float> found = height_on(view, *polygon, {point[0], 0, point[2]});
    if (found && height != nullptr) *height = *found;
    return found ? DT_SUCCESS : refused;
}

/// findStraightPath.
inline dtStatus straight_on_detour(const dtNavMeshQuery& query, const float* from, const float* to,
                                   const dtPolyRef* corridor, int length, float* points, unsigned char* flags,
                                   dtPolyRef* refs, int* count, int max_points, int options) noexcept {
    if (count == nullptr) return refused;
    *count = 0;
    if (from == nullptr || to == nullptr || corridor == nullptr || length <= 0 || points == nullptr ||
        max_points <= 0)
        return refused;

    const Crossings crossings = (options & DT_STRAIGHTPATH_AREA_CROSSINGS) != 0  ? Crossings::areas
                                : (options & DT_STRAIGHTPATH_ALL_CROSSINGS) != 0 ? Crossings::all
                                                                                 : Crossings::none;
    const StraightPath path =
        pull_straight(DetourMeshView(query, nullptr), std::span(corridor, static_cast<std::size_t>(length)),
                      to_vec3(from), to_vec3(to), crossings, static_cast<std::size_t>(max_points),
                      [=](std::size_t i, const PathPoint& point) {
                          write(points + 3 * i, point.position);
                          if (flags != nullptr) flags[i] = static_cast<unsigned char>(point.kind);
                          if (refs != nullptr) refs[i] = static_cast<dtPolyRef>(point.polygon);
                      });
    *count = static_cast<int>(path.count);
    return to_detour_status(path.status) | (*count == max_points ? DT_BUFFER_TOO_SMALL : 0) |
           (path.is_partial ? DT_PARTIAL_RESULT : 0);
}

struct RayPrice {
    using Polygon = DetourMeshView::Polygon;

    const DetourMeshView& view;
    const dtQueryFilter* filter;
    dtPolyRef previous;

    double operator()(const RayPart<Polygon>& part) const {
#ifdef DT_VIRTUAL_QUERYFILTER
        // Where there is no polygon, Detour gives a ref of 0 with the one in hand.
        const Polygon& here = part.polygon;
        const Polygon none{here, 0};
        const Polygon before = part.previous.value_or(previous != 0 ? view.polygon(previous) : none);
        const Polygon after = part.next.value_or(none);
        const std::array<float, 6> ends{part.from.x, part.from.y, part.from.z,
                                        part.to.x,   part.to.y,   part.to.z};
        return filter->getCost(ends.data(), ends.data() + 3, before.ref, before.tile, before.poly, here.ref,
                               here.tile, here.poly, after.ref, after.tile, after.poly);
#else
        // Unless it is virtual, Detour exports nothing that calls getCost alone.
        return cost_of(part, filter->getAreaCost(part.polygon.poly->getArea()));
#endif
    }
};

/// Before May 2014, Detour's hit has no edge.
template <class Hit>
void set_edge(Hit& hit, [[maybe_unused]] int edge) noexcept {
    if constexpr (requires { hit.hitEdgeIndex; }) hit.hitEdgeIndex = edge;
}

/// raycast, in the form with a dtRaycastHit.
template <class Memory>
dtStatus ray_on_detour(const Memory& memory, const dtNavMeshQuery& query, dtPolyRef start, const float* from,
                       const float* to, const dtQueryFilter* filter, unsigned options, dtRaycastHit* hit,
                       dtPolyRef previous, float tolerance) {
    if (hit == nullptr) return refused;
    hit->t = hit->pathCost = 0;
    hit->pathCount = 0;
    const DetourMeshView view(query, filter, tolerance);
    const auto polygon = view.find(start);
    if (!polygon || !is_point(from) || !is_point(to) || !is_length(tolerance) || filter == nullptr ||
        (previous != 0 && !view.contains(previous)))
        return refused;

    const RayPrice price{view, filter, previous};
    const std::span path(hit->path,
                         hit->path != nullptr ? static_cast<std::size_t>(std::max(hit->maxPath, 0)) : 0);
    const Ray ray = cast_on(view, *polygon, to_vec3(from), to_vec3(to), path,
                            (options & DT_RAYCAST_USE_COSTS) != 0 ? &price : nullptr, [&memory](auto work) {
                                return memory.template run<DetourFlood, flood_nodes_on_stack>(work);
                            });
    if (ray.status == Status::invalid_param) return refused;
    hit->t = ray.t;
    write(hit->hitNormal, ray.hit ? ray.hit->normal : Vec3{});
    if (ray.hit && ray.hit->edge == RayHit::no_edge) return DT_SUCCESS;
    set_edge(*hit, ray.hit ? static_cast<int>(ray.hit->edge) : -1);
    hit->pathCount = static_cast<int>(ray.path_count);
    hit->pathCost = ray.cost;
    return to_detour_status(ray.status) | (ray.is_path_cut_short || path.empty() ? DT_BUFFER_TOO_SMALL : 0);
}

/// raycast's other form, from `cast(hit)`.
template <class Cast>
dtStatus ray_in_parts(float* t, float* normal, dtPolyRef* path, int* count, int max_path, Cast cast) {
    if (t == nullptr) return refused;
    dtRaycastHit hit{};
    hit.path = path;
    hit.maxPath = max_path;
    const dtStatus status = cast(&hit);
    *t = hit.t;
    if (normal != nullptr) write(normal, to_vec3(hit.hitNormal));
    if (count != nullptr) *count = hit.pathCount;
    return status;
}

}  // namespace vicinity::detail
