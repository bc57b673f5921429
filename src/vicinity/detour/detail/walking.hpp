#pragma once

#include "vicinity/core/detail/boundary.hpp"
#include "vicinity/core/detail/distance.hpp"
#include "vicinity/core/detail/height.hpp"
#include "vicinity/core/detail/move.hpp"
#include "vicinity/core/detail/walls.hpp"
#include "vicinity/detour/detail/neighbourhood.hpp"

// The queries that walk, with the arguments and the statuses of Detour's methods.
namespace vicinity::detail {

inline constexpr dtStatus refused = DT_FAILURE | DT_INVALID_PARAM;
inline constexpr std::size_t flood_nodes_on_stack = 30;

inline bool is_point(const float* xyz) noexcept {
    return xyz != nullptr && is_finite(to_vec3(xyz));
}

/// getPolyWallSegments.
inline dtStatus walls_on_detour(const dtNavMeshQuery& query, dtPolyRef ref, const dtQueryFilter* filter,
                                float* segments, dtPolyRef* beyond, int* count, int max_segments,
                                float tolerance) noexcept {
    if (count == nullptr) return refused;
    *count = 0;
    const DetourMeshView view(query, filter, tolerance);
    const auto polygon = view.find(ref);
    if (!polygon || filter == nullptr || segments == nullptr || max_segments < 0 || !is_length(tolerance))
        return refused;

    const WallSegments found =
        list_walls(view, *polygon, beyond != nullptr, static_cast<std::size_t>(max_segments),
                   [&](std::size_t i, const Segment& segment, dtPolyRef to) {
                       write(segments + 6 * i, segment.from);
                       write(segments + 6 * i + 3, segment.to);
                       if (beyond != nullptr) beyond[i] = to;
                   });
    *count = static_cast<int>(found.count);
    return to_detour_status(found.status);
}

/// findDistanceToWall.
template <class Memory>
dtStatus distance_on_detour(Memory memory, const dtNavMeshQuery& query, dtPolyRef start, const float* centre,
                            float radius, const dtQueryFilter* filter, float* distance, float* position,
                            float* normal, float tolerance) noexcept {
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
Boundary boundary_on_detour(Memory memory, const dtNavMeshQuery& query, dtPolyRef start, const float* centre,
                            float radius, const dtQueryFilter* filter, std::span<BoundaryWall> walls,
                            std::span<dtPolyRef> polygons, float tolerance) noexcept {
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

/// moveAlongSurface.
template <class Memory>
dtStatus move_on_detour(Memory memory, const dtNavMeshQuery& query, dtPolyRef start, const float* from,
                        const float* to, const dtQueryFilter* filter, float* position, dtPolyRef* visited,
                        int* count, int max_visited, float tolerance) noexcept {
    if (count == nullptr) return refused;
    *count = 0;
    const DetourMeshView view(query, filter, tolerance);
    const auto polygon = view.find(start);
    if (!polygon || !is_point(from) || !is_point(to) || !is_length(tolerance) || filter == nullptr ||
        position == nullptr || visited == nullptr || max_visited <= 0)
        return refused;

    const Move move = move_on(
        view, *polygon, to_vec3(from), to_vec3(to), std::span(visited, static_cast<std::size_t>(max_visited)),
        [&memory](auto work) { return memory.template run<DetourFlood, flood_nodes_on_stack>(work); });
    if (move.status != Status::invalid_param) write(position, move.position);
    *count = static_cast<int>(move.visited_count);
    return to_detour_status(move.status) | (move.is_visited_cut_short ? DT_BUFFER_TOO_SMALL : 0);
}

/// getPolyHeight.
inline dtStatus height_on_detour(const dtNavMeshQuery& query, dtPolyRef ref, const float* point,
                                 float* height, float tolerance) noexcept {
    const DetourMeshView view(query, nullptr, tolerance);
    const auto polygon = view.find(ref);
    if (!polygon || point == nullptr || !is_finite(point[0]) || !is_finite(point[2]) || !is_length(tolerance))
        return refused;
    const std::optional<float> found = height_on(view, *polygon, {point[0], 0, point[2]});
    if (found && height != nullptr) *height = *found;
    return found ? DT_SUCCESS : refused;
}

}  // namespace vicinity::detail
