#pragma once

#include "vicinity/detour/detail/walking.hpp"

namespace vicinity::detail {

/// The crowd's boundary from the query's own methods, for a game that keeps its neighbourhood or its walls.
inline Boundary boundary_by_methods(const dtNavMeshQuery& query, dtPolyRef start, const float* centre,
                                    float radius, const dtQueryFilter* filter, std::span<BoundaryWall> walls,
                                    std::span<dtPolyRef> polygons) {
    // As many as the stack has room for.
    constexpr int most_polygons = 128;
    constexpr int most_walls = 32;

    std::array<dtPolyRef, most_polygons> refs;
    int count = 0;
    query.findLocalNeighbourhood(start, centre, radius, filter, refs.data(), nullptr, &count, most_polygons);
    const std::span neighbourhood = std::span(refs).first(count);

    Boundary result;
    for (const dtPolyRef ref : neighbourhood) {
        std::array<float, std::size_t{6} * most_walls> ends;
        count = 0;
        query.getPolyWallSegments(ref, filter, ends.data(), nullptr, &count, most_walls);
        for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
            const Segment wall{to_vec3(&ends[6 * i]), to_vec3(&ends[6 * i + 3])};
            const double squared =
                Edge{wall.from, wall.to}.nearest_to(spot_of(to_vec3(centre))).distance_squared;
            if (squared <= double{radius} * radius)
                keep_if_near(walls, result.wall_count,
                             {wall, static_cast<float>(std::sqrt(squared)), PolyRef{ref}});
        }
    }

    const auto remember = [&](dtPolyRef ref) {
        if (result.polygon_count < polygons.size() &&
            std::count(polygons.data(), polygons.data() + result.polygon_count, ref) == 0)
            polygons[result.polygon_count++] = ref;
    };
    for (const BoundaryWall& wall : walls.first(result.wall_count))
        remember(static_cast<dtPolyRef>(wall.polygon));
    for (const dtPolyRef ref : neighbourhood) remember(ref);
    return result;
}

}  // namespace vicinity::detail
