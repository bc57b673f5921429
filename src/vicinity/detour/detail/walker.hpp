#pragma once

#include <array>
#include <cstdint>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/footprints.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/detour/detail/polygon.hpp"

namespace vicinity::detail {

template <std::size_t Nodes>
struct DetourScratch {
    struct Trail {
        DetourPolygon polygon;
        std::uint32_t parent;
        bool dropped;
    };
    using Pool = NodePool<DetourRef, Trail, std::uint32_t, Nodes, derived_extent(Nodes, buckets_for)>;

    constexpr DetourScratch() = default;
    explicit DetourScratch(std::size_t nodes)
        : pool(*Pool::create(nodes, buckets_for(nodes))), footprints(nodes) {}

    Pool pool;
    Footprints<Nodes> footprints;
};

/// Takes the search over a live dtNavMesh, working out portals and overlaps as it goes.
template <class Kernels, std::size_t Nodes>
class DetourWalker {
public:
    using Node = typename DetourScratch<Nodes>::Pool::Node;

    DetourWalker(const dtNavMesh& mesh, DetourScratch<Nodes>& scratch, dtPolyRef start, const Vec3& centre,
                 float radius, const dtQueryFilter& filter, float tolerance) noexcept
        : mesh_(mesh),
          scratch_(scratch),
          centre_(centre),
          radius_(radius),
          filter_(filter),
          tolerance_(tolerance) {
        const DetourPolygon polygon = DetourPolygon::find(mesh, start);
        scratch.pool.clear();
        scratch.pool.get(start)->payload.polygon = polygon;
        scratch.footprints.clear(polygon.corner(0));
    }

    static dtPolyRef ref_of(const Node& node) noexcept { return node.ref; }

    bool admit(const Node& node) noexcept {
        const DetourPolygon polygon = node.payload.polygon;
        auto& footprints = scratch_.footprints;
        footprints.template introduce<Kernels>([polygon](std::size_t i) { return polygon.corner(i); },
                                               polygon.poly->vertCount);
        const auto overlaps = [&](std::size_t other) {
            return overlap(polygon, scratch_.pool.at(other)->payload.polygon);
        };
        if (footprints.template any_under_newcomer<Kernels>(tolerance_, overlaps)) return false;
        footprints.keep_newcomer(scratch_.pool.index_of(&node));
        return true;
    }

    bool expand(const Node& node) noexcept {
        const DetourPolygon from = node.payload.polygon;
        for (unsigned i = from.poly->firstLink; i != DT_NULL_LINK; i = from.tile->links[i].next) {
            const dtLink& link = from.tile->links[i];
            if (link.ref == 0 || scratch_.pool.find(link.ref) != nullptr) continue;
            const DetourPolygon target = DetourPolygon::find(mesh_, link.ref);
            if (!target.is_open(link.ref, filter_) || !in_reach(from.opening_of(link), centre_, radius_))
                continue;

            Node* const closed = scratch_.pool.get(link.ref);
            if (closed == nullptr) return false;
            closed->payload = {target, scratch_.pool.index_of(&node), false};
        }
        return true;
    }

private:
    VICINITY_APART bool overlap(DetourPolygon first, DetourPolygon second) const noexcept {
        std::array<Vec3, DT_VERTS_PER_POLYGON> room_a;
        std::array<Vec3, DT_VERTS_PER_POLYGON> room_b;
        const Corners a = first.corners(room_a);
        const Corners b = second.corners(room_b);
        return exactly_overlap(a, b, pair_tolerance(a, b, tolerance_));
    }

    const dtNavMesh& mesh_;
    DetourScratch<Nodes>& scratch_;
    Vec3 centre_;
    float radius_;
    const dtQueryFilter& filter_;
    float tolerance_;
};

/// The drop-in on a chosen path, so that checks can hold each to the same answers.
template <std::size_t Nodes>
dtStatus find_on_detour(VectorPath path, DetourScratch<Nodes>& scratch, const dtNavMesh& mesh,
                        dtPolyRef start, const float* centre, float radius, const dtQueryFilter* filter,
                        dtPolyRef* refs, dtPolyRef* parents, int* count, int max_results,
                        float tolerance) noexcept {
    // A bad tolerance is refused as a bad radius is.
    const float checked_radius = is_length(tolerance) ? radius : tolerance;
    return answer_as_detour(mesh, start, centre, checked_radius, filter, refs, count, max_results,
                            [&](const Vec3& point, std::span<dtPolyRef> room) {
                                return with_kernels(path, [&]<class Kernels>(Kernels) {
                                    DetourWalker<Kernels, Nodes> walker(mesh, scratch, start, point, radius,
                                                                        *filter, tolerance);
                                    return search(walker, scratch.pool, room, parents);
                                });
                            });
}

}  // namespace vicinity::detail
