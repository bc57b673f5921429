#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/footprints.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/detour/detail/border.hpp"
#include "vicinity/detour/detail/filter.hpp"

namespace vicinity::detail {

template <std::size_t Nodes>
struct DetourScratch {
    static constexpr char kind = 'n';

    /// A node's polygon is null unless it was admitted.
    struct Visited {
        DetourPolygon polygon;
        dtPolyRef parent;
        Reach edges;
    };
    using Pool = NodePool<DetourRef, Visited, std::uint32_t, Nodes, derived_extent(Nodes, buckets_for)>;

    constexpr DetourScratch() = default;
    explicit DetourScratch(std::size_t nodes)
        : pool(*Pool::create(nodes, buckets_for(nodes))), footprints(nodes) {
        reserve(refs, nodes);
    }

    Pool pool;
    Footprints<Nodes> footprints;
    UnwrittenStorage<dtPolyRef, Nodes> refs;  ///< the neighbourhood of a boundary
};

VICINITY_APART inline bool polygons_overlap(DetourPolygon first, DetourPolygon second,
                                            float tolerance) noexcept {
    std::array<Vec3, DT_VERTS_PER_POLYGON> room_a;
    std::array<Vec3, DT_VERTS_PER_POLYGON> room_b;
    const Corners a = first.corners(room_a);
    const Corners b = second.corners(room_b);
    return exactly_overlap(a, b, pair_tolerance(a, b, tolerance));
}

inline bool is_way_in_reach(DetourPolygon from, const dtLink& link, DetourPolygon to, const Vec3& centre,
                            float radius) noexcept {
    if (to.off_mesh() || !in_reach(from.portal_of(link), centre, radius)) return false;
    return link.side == Tile::no_side || from.off_mesh() || !is_false_link(from, link, to);
}

/// The arguments of a search, once they are checked.
struct DetourRequest {
    const dtNavMeshQuery& query;
    const dtQueryFilter& filter;
    dtPolyRef start;
    Vec3 centre;
    float radius;
    float tolerance;
    std::span<dtPolyRef> refs;
    dtPolyRef* parents;
};

/// Takes the search over a dtNavMesh, working out portals and overlaps as it goes.
template <class Kernels, std::size_t Nodes>
class DetourCursor {
public:
    using Node = typename DetourScratch<Nodes>::Pool::Node;

    struct Queued {
        const dtLink* link;
        const Node* from;
    };
    using Queue = std::array<Queued, std::min(Nodes, queue_length)>;

    DetourCursor(const DetourRequest& request, DetourScratch<Nodes>& scratch, Queue& queue) noexcept
        : query_(request.query),
          mesh_(*request.query.getAttachedNavMesh()),
          scratch_(scratch),
          queue_(queue),
          ref_(request.start),
          target_(DetourPolygon::find(mesh_, request.start)),
          centre_(request.centre),
          radius_(request.radius),
          band_(band_around(radius_)),
          filter_(request.filter),
          tolerance_(request.tolerance),
          // Far out, even a link of a whole edge may be a false one.
          trusted_steps_(std::max(std::abs(centre_.x), std::abs(centre_.z)) + radius_ < far_for_linking - 1
                             ? edge_steps
                             : -1) {
        scratch.footprints.clear(centre_);
    }

    DetourRef key() const noexcept { return ref_; }
    dtPolyRef ref() const noexcept { return ref_; }
    dtPolyRef parent() const noexcept { return parent_; }
    void rewind() noexcept { head_ = tail_ = 0; }

    bool advance() noexcept {
        if (head_ == tail_) return false;
        ++head_;
        return true;
    }

    bool is_open() {
        const dtLink& link = *queue_[head_ - 1].link;
        const Node& from = *queue_[head_ - 1].from;

        ref_ = link.ref;
        parent_ = from.ref;

        // Detour's filter is a call away, so it is asked last.
        if (scratch_.pool.find(ref_) != nullptr) return false;
        target_ = DetourPolygon::find(mesh_, ref_);

        const unsigned is_whole =
            unsigned{link.side == Tile::no_side} | unsigned{link.bmax - link.bmin == trusted_steps_};
        return ((from.payload.edges.surely >> link.edge % 32 & is_whole) != 0 ||
                is_way_in_reach(from.payload.polygon, link, target_, centre_, radius_)) &&
               may_enter(query_, filter_, ref_, target_);
    }

    bool admit(Node& node) noexcept {
        const DetourPolygon polygon = target_;
        auto& footprints = scratch_.footprints;
        const Shape& shape = footprints.template introduce<Kernels>(
            [polygon](std::size_t i) { return polygon.corner(i); }, polygon.poly->vertCount);
        Reach edges = Kernels::edges_in_reach(shape, band_);
        // A connection opens at its ends, and a fork's larger polygons have edges that no lane holds.
        if (polygon.off_mesh() || polygon.poly->vertCount > Shape::max_corners) [[unlikely]]
            edges = {0, ~0U};

        const auto overlaps = [&pool = scratch_.pool, polygon, tolerance = tolerance_](std::size_t other) {
            return polygons_overlap(polygon, pool.at(other)->payload.polygon, tolerance);
        };

        if (footprints.template any_under_newcomer<Kernels>(tolerance_, overlaps)) return false;
        footprints.keep_newcomer(scratch_.pool.size());
        node.payload = {polygon, parent_, edges};
        return true;
    }

    bool expand(const Node& node) noexcept {
        const auto [from, parent, edges] = node.payload;
        if (from.poly == nullptr) return true;
        unsigned i =
            next_link_ == DT_NULL_LINK ? from.poly->firstLink : std::exchange(next_link_, DT_NULL_LINK);
        for (; i != DT_NULL_LINK; i = from.tile->links[i].next) {
            if (tail_ == queue_.size()) [[unlikely]] {
                next_link_ = i;
                return false;
            }
            // A link to a connection has edge 0xff, and is passed over here or when it comes out.
            const dtLink& link = from.tile->links[i];
            queue_[tail_] = {&link, &node};

            tail_ += edges.perhaps >> link.edge % 32 & unsigned{link.ref != parent} & unsigned{link.ref != 0};
        }
        return true;
    }

private:
    const dtNavMeshQuery& query_;
    const dtNavMesh& mesh_;
    DetourScratch<Nodes>& scratch_;
    Queue& queue_;

    std::size_t head_ = 0;
    std::size_t tail_ = 0;
    unsigned next_link_ = DT_NULL_LINK;  ///< where to go on with a polygon whose links did not all fit
    dtPolyRef ref_;
    dtPolyRef parent_ = 0;
    DetourPolygon target_;
    Vec3 centre_;
    float radius_;
    Band band_;
    const dtQueryFilter& filter_;
    float tolerance_;
    int trusted_steps_;
};

}  // namespace vicinity::detail
