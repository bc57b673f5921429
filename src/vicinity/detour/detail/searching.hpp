#pragma once

#include "vicinity/core/detail/nearest.hpp"
#include "vicinity/core/detail/path.hpp"
#include "vicinity/detour/detail/boxes.hpp"
#include "vicinity/detour/detail/walking.hpp"

// The queries that search, with the arguments and the statuses of Detour's methods.
namespace vicinity::detail {

/// Detour's closest point crashes on a polygon that has none.
inline bool has_flagged_rim(DetourPolygon polygon) noexcept {
    const dtMeshTile& tile = *polygon.tile;
    if (polygon.poly - tile.polys >= tile.header->detailMeshCount) return false;
    const dtPolyDetail& detail = tile.detailMeshes[polygon.poly - tile.polys];
    for (std::size_t i = 0; i < detail.triCount; ++i)
        if ((tile.detailTris[4 * (detail.triBase + i) + 3] & 0x15) != 0) return true;
    return false;
}

/// Detour's own point if that is right, and its score in floats, so that ties fall as they always did.
inline NearestOf<DetourMeshView::Polygon> measure_as_detour(const dtNavMeshQuery& query,
                                                            DetourMeshView::Polygon polygon, const Space& box,
                                                            const float* centre, float tolerance) {
    const Vec3 from = to_vec3(centre);
    NearestPoint nearest = nearest_point_on<DetourMeshView>(polygon, from);
    const float climb = DetourMeshView::climb(polygon);
    const float size =
        std::max({std::abs(box.x.low), std::abs(box.x.high), std::abs(box.z.low), std::abs(box.z.high)});
    if (!(nearest.distance_squared() < 1e24 && size < 1e12F)) return {polygon, nearest, nearest.score(climb)};

    std::array<float, 3> stock{};
    bool is_over = false;
    if (has_flagged_rim(polygon) &&
        dtStatusSucceed(query.closestPointOnPoly(polygon.ref, centre, stock.data(), &is_over)) &&
        length_between(to_vec3(stock.data()), nearest.point) <=
            std::max(std::min(tolerance, default_tolerance) / 2, 2 * float_step(size)) &&
        (is_over == nearest.over ||
         nearest_on_outline(DetourMeshView::outline(polygon), spot_of(from)).distance_squared <=
             16.0 * float_step(size) * float_step(size))) {
        nearest.point = to_vec3(stock.data());
        nearest.over = is_over;
    }
    const Vec3 gap{from.x - nearest.point.x, from.y - nearest.point.y, from.z - nearest.point.z};
    const float past_climb = std::max(0.0F, std::abs(gap.y) - climb);
    return {polygon, nearest,
            nearest.over ? past_climb * past_climb : gap.x * gap.x + gap.y * gap.y + gap.z * gap.z};
}

/// findNearestPoly.
inline dtStatus nearest_on_detour(const dtNavMeshQuery& query, const float* centre, const float* extents,
                                  const dtQueryFilter* filter, dtPolyRef* ref, float* position,
                                  bool* is_over = nullptr, float tolerance = default_tolerance) {
    if (!is_point(centre) || !is_point(extents) || filter == nullptr || ref == nullptr) return refused;
    const Space whole = Space::around(to_vec3(centre), to_vec3(extents));
    const auto best = nearest_among(
        DetourMeshView(query, filter), to_vec3(centre), to_vec3(extents),
        [&](const Space& space, auto visit) {
            for_each_in(*query.getAttachedNavMesh(), whole, space, visit);
        },
        [&](DetourMeshView::Polygon polygon, const Space& box, double /*bound*/) {
            return measure_as_detour(query, polygon, box, centre, tolerance);
        });
    *ref = best.polygon ? best.polygon->ref : 0;
    if (!best.polygon || position == nullptr) return DT_SUCCESS;
    write(position, best.point.point);
    if (is_over != nullptr) *is_over = best.point.over;
    return DT_SUCCESS;
}

/// Calls `take(polygon)` for what queryPolygons lists, until that gives false.
template <class Take>
dtStatus list_on_detour(const dtNavMeshQuery& query, const float* centre, const float* extents,
                        const dtQueryFilter* filter, Take take) {
    if (!is_point(centre) || !is_point(extents) || filter == nullptr) return refused;
    const DetourMeshView view(query, filter);
    const Space whole = Space::around(to_vec3(centre), to_vec3(extents));
    for_each_in(*query.getAttachedNavMesh(), whole, whole,
                [&](DetourMeshView::Polygon polygon, const Space& /*box*/) {
                    return !view.passes(polygon) || take(polygon);
                });
    return DT_SUCCESS;
}

/// queryPolygons.
inline dtStatus polygons_on_detour(const dtNavMeshQuery& query, const float* centre, const float* extents,
                                   const dtQueryFilter* filter, dtPolyRef* refs, int* count, int max_refs) {
    if (refs == nullptr || count == nullptr || max_refs < 0) return refused;
    int met = 0;
    const dtStatus status =
        list_on_detour(query, centre, extents, filter, [&](DetourMeshView::Polygon polygon) {
            if (met < max_refs) refs[met] = polygon.ref;
            return met++ < max_refs;
        });
    if (dtStatusSucceed(status)) *count = std::min(met, max_refs);
    return status | (met > max_refs ? DT_BUFFER_TOO_SMALL : 0);
}

/// Its other form, for a dtPolyQuery, which is given a few polygons of one tile at a time.
template <class PolyQuery>
dtStatus batches_on_detour(const dtNavMeshQuery& query, const float* centre, const float* extents,
                           const dtQueryFilter* filter, PolyQuery* taker) {
    if constexpr (requires { sizeof(PolyQuery); }) {
        if (taker == nullptr) return refused;
        const dtMeshTile* tile = nullptr;
        std::array<dtPoly*, 32> polygons{};
        std::array<dtPolyRef, 32> refs{};
        std::size_t count = 0;
        const auto hand_over = [&] {
            if (count > 0)
                taker->process(tile, polygons.data(), refs.data(), static_cast<int>(std::exchange(count, 0)));
        };
        const dtStatus status =
            list_on_detour(query, centre, extents, filter, [&](DetourMeshView::Polygon polygon) {
                if (count == refs.size() || polygon.tile != tile) hand_over();
                tile = polygon.tile;
                polygons[count] = tile->polys + (polygon.poly - tile->polys);
                refs[count++] = polygon.ref;
                return true;
            });
        hand_over();
        return status;
    }
    return refused;
}

template <std::size_t Nodes>
struct DetourPathNodes : PathNodes<DetourRef, DetourMeshView::Polygon, Nodes> {
    using PathNodes<DetourRef, DetourMeshView::Polygon, Nodes>::PathNodes;
};

struct PathPrice {
    using Polygon = DetourMeshView::Polygon;

    const dtQueryFilter& filter;

    float operator()(Polygon here, [[maybe_unused]] Polygon before, [[maybe_unused]] Polygon after,
                     [[maybe_unused]] const Vec3& from, [[maybe_unused]] const Portal& portal) const {
#ifdef DT_VIRTUAL_QUERYFILTER
        const Vec3 to = point_between(portal.left, portal.right, 0.5F);
        const std::array<float, 6> ends{from.x, from.y, from.z, to.x, to.y, to.z};
        const float length = length_between(from, to);
        if (length > 0) {
            return filter.getCost(ends.data(), ends.data() + 3, before.ref != here.ref ? before.ref : 0,
                                  before.tile, before.poly, here.ref, here.tile, here.poly, after.ref,
                                  after.tile, after.poly) /
                   length;
        }
#endif
        return filter.getAreaCost(here.poly->getArea());
    }
};

/// findPath.
template <class Memory>
dtStatus path_on_detour(Memory memory, std::size_t max_nodes, const dtNavMeshQuery& query, dtPolyRef start,
                        dtPolyRef goal, const float* from, const float* to, const dtQueryFilter* filter,
                        dtPolyRef* corridor, int* count, int max_polygons) {
    if (count == nullptr) return refused;
    *count = 0;
    const DetourMeshView view(query, filter);
    const auto first = view.find(start);
    const auto last = view.find(goal);
    if (!first || !last || !is_point(from) || !is_point(to) || filter == nullptr || corridor == nullptr ||
        max_polygons <= 0)
        return refused;

    float least_price = filter->getAreaCost(0);
    for (int area = 1; area < DT_MAX_AREAS; ++area)
        least_price = std::min(least_price, filter->getAreaCost(area));
    const Path path = memory.template run<DetourPathNodes, 14>([&](auto& nodes) {
        return seek_path(view, *first, *last, to_vec3(from), PathPrice{*filter},
                         StraightGuide{to_vec3(to), least_price}, nodes, max_nodes,
                         std::span(corridor, static_cast<std::size_t>(max_polygons)));
    });
    *count = static_cast<int>(path.count);
    return to_detour_status(path.status) | (path.is_cut_short ? DT_BUFFER_TOO_SMALL : 0) |
           (path.is_partial ? DT_PARTIAL_RESULT : 0);
}

}  // namespace vicinity::detail
