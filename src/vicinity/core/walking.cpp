#include "vicinity/core/walking.hpp"

#include "vicinity/core/detail/boundary.hpp"
#include "vicinity/core/detail/distance.hpp"
#include "vicinity/core/detail/height.hpp"
#include "vicinity/core/detail/move.hpp"
#include "vicinity/core/detail/ray.hpp"
#include "vicinity/core/detail/straight.hpp"
#include "vicinity/core/detail/walls.hpp"
#include "vicinity/core/mesh/own_mesh_view.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"

namespace vicinity {
namespace {

using detail::InUse;
using detail::is_finite;
using detail::OwnMeshView;
using detail::ScratchState;

template <class View>
VICINITY_FLATTEN WallSegments walls_of(const View& view, PolyRef ref, std::span<Segment> segments,
                                       std::span<PolyRef> beyond) noexcept {
    const auto polygon = view.polygon(static_cast<std::uint64_t>(ref));
    if (polygon == nullptr || (!beyond.empty() && beyond.size() < segments.size()))
        return {0, Status::invalid_param};
    return list_walls(view, polygon, !beyond.empty(), segments.size(),
                      [walls = segments.data(), refs = beyond.empty() ? nullptr : beyond.data()](
                          std::size_t i, const detail::Edge& edge, std::uint64_t to) {
                          walls[i] = {detail::copy_of(edge.a), detail::copy_of(edge.b)};
                          if (refs != nullptr) refs[i] = PolyRef{to};
                      });
}

template <class View>
WallDistance distance_from(const View& view, PolyRef start, const Vec3& centre, float radius,
                           ScratchState& scratch) noexcept {
    const auto polygon = view.polygon(static_cast<std::uint64_t>(start));
    if (polygon == nullptr || scratch.in_use || !detail::is_valid_request(centre, radius, 0, 0))
        return {.status = Status::invalid_param};
    const InUse mark(scratch.in_use);
    return measure_to_wall(view, polygon, centre, radius, scratch.flood);
}

template <class AnyFilter>
Boundary boundary_around(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius, AnyFilter filter,
                         Scratch& scratch, std::span<BoundaryWall> walls,
                         std::span<PolyRef> polygons) noexcept {
    ScratchState& state = ScratchState::of(scratch);
    const Neighbourhood found =
        find_local_neighbourhood(mesh, start, centre, radius, filter, scratch, state.refs);
    if (found.status == Status::invalid_param) return {.status = found.status};
    const InUse mark(state.in_use);
    Boundary boundary =
        collect_boundary(OwnMeshView(mesh, filter), std::span<const PolyRef>(state.refs).first(found.count),
                         centre, radius, walls, polygons);
    boundary.status = found.status;
    return boundary;
}

template <class View>
VICINITY_FLATTEN Move move_from(const View& view, PolyRef start, const Vec3& from, const Vec3& to,
                                ScratchState& scratch, std::span<PolyRef> visited) noexcept {
    const auto polygon = view.polygon(static_cast<std::uint64_t>(start));
    if (polygon == nullptr || scratch.in_use || !is_finite(from) || !is_finite(to))
        return {.status = Status::invalid_param};
    if (ends_within(view, polygon, to)) {
        if (!visited.empty()) visited[0] = start;
        return {detail::copy_of(to), start, visited.empty() ? 0U : 1U};
    }
    const InUse mark(scratch.in_use);
    return search_for_move(view, polygon, from, to, visited, std::numeric_limits<std::size_t>::max(),
                           scratch.flood);
}

template <class View>
Ray ray_from(const View& view, PolyRef start, const Vec3& from, const Vec3& to, ScratchState& scratch,
             std::span<PolyRef> path, std::span<const float> area_costs) noexcept {
    const auto polygon = view.polygon(static_cast<std::uint64_t>(start));
    if (polygon == nullptr || scratch.in_use || !is_finite(from) || !is_finite(to))
        return {.status = Status::invalid_param};
    const InUse mark(scratch.in_use);
    const auto price = [area_costs](const detail::RayPart<typename View::Polygon>& part) {
        return cost_of(part, part.polygon->area < area_costs.size() ? area_costs[part.polygon->area] : 1);
    };
    return cast_on(view, polygon, from, to, path, area_costs.empty() ? nullptr : &price,
                   [&scratch](auto work) { return work(scratch.flood); });
}

}  // namespace

WallSegments get_wall_segments(const Mesh& mesh, PolyRef polygon, Filter filter, std::span<Segment> segments,
                               std::span<PolyRef> beyond) noexcept {
    return walls_of(OwnMeshView(mesh, filter), polygon, segments, beyond);
}

WallSegments get_wall_segments(const Mesh& mesh, PolyRef polygon, Predicate filter,
                               std::span<Segment> segments, std::span<PolyRef> beyond) noexcept {
    return walls_of(OwnMeshView(mesh, filter), polygon, segments, beyond);
}

WallDistance find_distance_to_wall(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                   Filter filter, Scratch& scratch) noexcept {
    return distance_from(OwnMeshView(mesh, filter), start, centre, radius, ScratchState::of(scratch));
}

WallDistance find_distance_to_wall(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                   Predicate filter, Scratch& scratch) noexcept {
    return distance_from(OwnMeshView(mesh, filter), start, centre, radius, ScratchState::of(scratch));
}

Boundary find_local_boundary(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius, Filter filter,
                             Scratch& scratch, std::span<BoundaryWall> walls,
                             std::span<PolyRef> polygons) noexcept {
    return boundary_around(mesh, start, centre, radius, filter, scratch, walls, polygons);
}

Boundary find_local_boundary(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                             Predicate filter, Scratch& scratch, std::span<BoundaryWall> walls,
                             std::span<PolyRef> polygons) noexcept {
    return boundary_around(mesh, start, centre, radius, filter, scratch, walls, polygons);
}

Move move_along_surface(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Filter filter,
                        Scratch& scratch, std::span<PolyRef> visited) noexcept {
    return move_from(OwnMeshView(mesh, filter), start, from, to, ScratchState::of(scratch), visited);
}

Move move_along_surface(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Predicate filter,
                        Scratch& scratch, std::span<PolyRef> visited) noexcept {
    return move_from(OwnMeshView(mesh, filter), start, from, to, ScratchState::of(scratch), visited);
}

VICINITY_FLATTEN std::optional<float> get_polygon_height(const Mesh& mesh, PolyRef polygon,
                                                         const Vec3& point) noexcept {
    const OwnMeshView view(mesh);
    const auto found = view.polygon(static_cast<std::uint64_t>(polygon));
    if (found == nullptr || !is_finite(point.x) || !is_finite(point.z)) return std::nullopt;
    return height_on(view, found, point);
}

StraightPath find_straight_path(const Mesh& mesh, std::span<const PolyRef> corridor, const Vec3& from,
                                const Vec3& to, std::span<PathPoint> points, Crossings crossings) noexcept {
    return pull_straight(OwnMeshView(mesh), corridor, from, to, crossings, points.size(),
                         [points](std::size_t i, const PathPoint& point) {
                             points[i] = {detail::copy_of(point.position), point.kind, point.polygon};
                         });
}

Ray cast_ray(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Filter filter,
             Scratch& scratch, std::span<PolyRef> path, std::span<const float> area_costs) noexcept {
    return ray_from(OwnMeshView(mesh, filter), start, from, to, ScratchState::of(scratch), path, area_costs);
}

Ray cast_ray(const Mesh& mesh, PolyRef start, const Vec3& from, const Vec3& to, Predicate filter,
             Scratch& scratch, std::span<PolyRef> path, std::span<const float> area_costs) noexcept {
    return ray_from(OwnMeshView(mesh, filter), start, from, to, ScratchState::of(scratch), path, area_costs);
}

}  // namespace vicinity
