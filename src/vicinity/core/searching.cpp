#include "vicinity/core/searching.hpp"

#include "vicinity/core/detail/nearest.hpp"
#include "vicinity/core/mesh/landmark_table.hpp"

namespace vicinity {

struct detail::PathState : OwnPathNodes {
    using PathNodes::PathNodes;
    static PathState& of(PathScratch& scratch) noexcept { return *scratch.state_; }

    bool in_use = false;
};

namespace {

using detail::is_finite;
using detail::OwnMeshView;
using detail::Space;
using detail::StoredPolygon;

/// Calls `visit(polygon, its box)` until that gives false.
template <class Visit>
void for_each_in(const Mesh& mesh, const Space& space, Visit visit) noexcept {
    const auto visit_tile = [&](const detail::TileState& tile) {
        // In a small tile a height needs just these, and each read would otherwise wait for the last.
        for (const void* next : std::array<const void*, 4>{
                 tile.corners.data(), tile.corners.data() + std::min<std::size_t>(6, tile.corners.size()),
                 tile.detail_meshes.data(), tile.detail_triangles.data()})
            VICINITY_PREFETCH(next);
        return tile.box_index.all_meeting(space, [&](std::uint32_t index) {
            const Space box = tile.boxes[index].space();
            return !box.meets(space) || visit(&tile.polygons[index], box);
        });
    };
    const detail::MeshState& state = detail::MeshState::of(mesh);
    if (!state.grid.is_vast(space)) return state.grid.all_meeting(space, visit_tile);
    for (const detail::Slots::Slot& slot : state.slots.all())
        if (slot.tile && !visit_tile(*slot.tile)) return;
}

template <class View>
Nearest nearest_in(const Mesh& mesh, const View& view, const Vec3& centre, const Vec3& extents) noexcept {
    if (!is_finite(centre) || !detail::are_lengths(extents)) return {.status = Status::invalid_param};
    const auto best = nearest_among(
        view, centre, extents, [&mesh](const Space& space, auto visit) { for_each_in(mesh, space, visit); },
        [&](const StoredPolygon* polygon, const Space& /*box*/, double reach_squared) {
            const detail::NearestPoint point = detail::nearest_point_on<View>(polygon, centre, reach_squared);
            return detail::NearestOf<const StoredPolygon*>{polygon, point, point.score(view.climb(polygon))};
        });
    return best.polygon ? Nearest{(*best.polygon)->ref, best.point.point, best.point.over} : Nearest{};
}

template <class View>
PolygonList list_in(const Mesh& mesh, const View& view, const Vec3& centre, const Vec3& extents,
                    std::span<PolyRef> refs) noexcept {
    if (!is_finite(centre) || !detail::are_lengths(extents)) return {0, Status::invalid_param};
    PolygonList list;
    for_each_in(mesh, Space::around(centre, extents),
                [&](const StoredPolygon* polygon, const Space& /*box*/) {
                    if (!view.passes(polygon)) return true;
                    if (list.count == refs.size()) list.status = Status::buffer_too_small;
                    if (list.count < refs.size()) refs[list.count++] = polygon->ref;
                    return list.status == Status::ok;
                });
    return list;
}

template <class View>
Path path_in(const Mesh& mesh, const View& view, PolyRef start_ref, PolyRef goal_ref, const Vec3& from,
             const Vec3& to, detail::PathState& scratch, std::span<PolyRef> corridor,
             const PathOptions& options) noexcept {
    const StoredPolygon* const start = view.polygon(static_cast<std::uint64_t>(start_ref));
    const StoredPolygon* const goal = view.polygon(static_cast<std::uint64_t>(goal_ref));
    const std::span<const float> costs = options.area_costs;
    if (start == nullptr || goal == nullptr || scratch.in_use || !is_finite(from) || !is_finite(to) ||
        !std::all_of(costs.begin(), costs.end(), detail::is_length))
        return {.status = Status::invalid_param};
    const detail::InUse mark(scratch.in_use);

    const auto price = [costs](const StoredPolygon* here, const auto&... /*unused*/) {
        return here->area < costs.size() ? costs[here->area] : 1.0F;
    };
    const auto seek = [&](const auto& guide) {
        return seek_path(view, start, goal, from, price, guide, scratch, detail::max_search_nodes, corridor);
    };
    float least_price = costs.size() < 64 ? 1 : costs[0];
    for (const float cost : costs) least_price = std::min(least_price, cost);
    const detail::StraightGuide straight{to, least_price};
    const Landmarks* const landmarks = options.landmarks;
    return landmarks != nullptr && landmarks->is_current(mesh) &&
                   !landmarks->are_on_different_islands(mesh, start_ref, goal_ref)
               ? seek(detail::LandmarkGuide(straight, detail::LandmarkTable::of(*landmarks), goal))
               : seek(straight);
}

}  // namespace

Nearest find_nearest_polygon(const Mesh& mesh, const Vec3& centre, const Vec3& extents,
                             Filter filter) noexcept {
    return nearest_in(mesh, OwnMeshView(mesh, filter), centre, extents);
}

Nearest find_nearest_polygon(const Mesh& mesh, const Vec3& centre, const Vec3& extents,
                             Predicate filter) noexcept {
    return nearest_in(mesh, OwnMeshView(mesh, filter), centre, extents);
}

PolygonList query_polygons(const Mesh& mesh, const Vec3& centre, const Vec3& extents, Filter filter,
                           std::span<PolyRef> refs) noexcept {
    return list_in(mesh, OwnMeshView(mesh, filter), centre, extents, refs);
}

PolygonList query_polygons(const Mesh& mesh, const Vec3& centre, const Vec3& extents, Predicate filter,
                           std::span<PolyRef> refs) noexcept {
    return list_in(mesh, OwnMeshView(mesh, filter), centre, extents, refs);
}

PathScratch::PathScratch(std::size_t max_nodes)
    : state_(std::make_unique<detail::PathState>(
          std::clamp<std::size_t>(max_nodes, 1, detail::max_search_nodes))) {}
PathScratch::PathScratch(PathScratch&&) noexcept = default;
PathScratch& PathScratch::operator=(PathScratch&&) noexcept = default;
PathScratch::~PathScratch() = default;

Path find_path(const Mesh& mesh, PolyRef start, PolyRef goal, const Vec3& from, const Vec3& to, Filter filter,
               PathScratch& scratch, std::span<PolyRef> corridor, const PathOptions& options) noexcept {
    return path_in(mesh, OwnMeshView(mesh, filter), start, goal, from, to, detail::PathState::of(scratch),
                   corridor, options);
}

Path find_path(const Mesh& mesh, PolyRef start, PolyRef goal, const Vec3& from, const Vec3& to,
               Predicate filter, PathScratch& scratch, std::span<PolyRef> corridor,
               const PathOptions& options) noexcept {
    return path_in(mesh, OwnMeshView(mesh, filter), start, goal, from, to, detail::PathState::of(scratch),
                   corridor, options);
}

}  // namespace vicinity
