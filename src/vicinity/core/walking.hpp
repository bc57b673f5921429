#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <optional>
#include <span>

#include "vicinity/core/query.hpp"
#include "vicinity/core/walking_results.hpp"

// The queries that walk on the neighbourhood's parts. docs/walking.md says what the answers are. Like it,
// they allocate nothing, only read the mesh, and write nothing past their counts.
namespace vicinity {

/// The polygon's walls. If `beyond` is not empty, its open openings are listed too, and `beyond` gets the
/// polygon that each leads to, or none for a wall. It must then be at least as long as `segments`.
WallSegments get_wall_segments(const Mesh& mesh, PolyRef polygon, Filter filter, std::span<Segment> segments,
                               std::span<PolyRef> beyond = {}) noexcept;
WallSegments get_wall_segments(const Mesh& mesh, PolyRef polygon, Predicate filter,
                               std::span<Segment> segments, std::span<PolyRef> beyond = {}) noexcept;

/// How far from `centre` the ground first meets a wall, up to `radius`.
WallDistance find_distance_to_wall(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                   Filter filter, Scratch& scratch) noexcept;
WallDistance find_distance_to_wall(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                   Predicate filter, Scratch& scratch) noexcept;

/// Fills `walls` with the nearest within `radius`, nearest first, of the whole local neighbourhood.
/// `polygons` may be empty, and gets those walls' polygons and then the rest of the neighbourhood. A crowd
/// keeps 8 and 16.
Boundary find_local_boundary(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius, Filter filter,
                             Scratch& scratch, std::span<BoundaryWall> walls,
                             std::span<PolyRef> polygons = {}) noexcept;
Boundary find_local_boundary(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                             Predicate filter, Scratch& scratch, std::span<BoundaryWall> walls,
                             std::span<PolyRef> polygons = {}) noexcept;

/// Goes from `from`, in the polygon `start`, to `to`, or as near to it as the ground allows. `visited` gets
/// the polygons on the way; if it is empty, they are not wanted.
Move move_along_surface(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Filter filter,
                        Scratch& scratch, std::span<PolyRef> visited = {}) noexcept;
Move move_along_surface(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Predicate filter,
                        Scratch& scratch, std::span<PolyRef> visited = {}) noexcept;

/// The detail mesh's height. None for a stale ref, or a point that is farther from the polygon than the
/// tolerance.
std::optional<float> get_polygon_height(const Mesh& mesh, PolyRef polygon, const Vec3& point) noexcept;

/// The shortest line from `from` to `to` through the polygons of `corridor`, such as Detour's findPath gives.
StraightPath find_straight_path(const Mesh& mesh, std::span<const PolyRef> corridor, const Vec3& from,
                                const Vec3& to, std::span<PathPoint> points,
                                Crossings crossings = Crossings::none) noexcept;

/// Looks along the ground from `from`, in the polygon `start`, towards `to`. `path` gets the polygons on the
/// way; if it is empty, they are not wanted. Nor is the cost if `area_costs` is; an area past its end
/// costs 1.
Ray cast_ray(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Filter filter,
             Scratch& scratch, std::span<PolyRef> path = {}, std::span<const float> area_costs = {}) noexcept;
Ray cast_ray(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Predicate filter,
             Scratch& scratch, std::span<PolyRef> path = {}, std::span<const float> area_costs = {}) noexcept;

}  // namespace vicinity

#endif
