#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/footprints.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/detour/detail/polygon.hpp"

namespace vicinity::detail {

template <std::size_t Nodes>
struct DetourScratch {
    /// A node's polygon is null unless it was admitted.
    struct Visited {
        DetourPolygon polygon;
        dtPolyRef parent;
        Reach edges;
    };
    using Pool = NodePool<DetourRef, Visited, std::uint32_t, Nodes, derived_extent(Nodes, buckets_for)>;

    constexpr DetourScratch() = default;
    explicit DetourScratch(std::size_t nodes)
        : pool(*Pool::create(nodes, buckets_for(nodes))), footprints(nodes) {}

    Pool pool;
    Footprints<Nodes> footprints;
};

VICINITY_APART inline bool polygons_overlap(DetourPolygon first, DetourPolygon second,
                                            float tolerance) noexcept {
    std::array<Vec3, DT_VERTS_PER_POLYGON> room_a;
    std::array<Vec3, DT_VERTS_PER_POLYGON> room_b;
    const Corners a = first.corners(room_a);
    const Corners b = second.corners(room_b);
    return exactly_overlap(a, b, pair_tolerance(a, b, tolerance));
}

/// Takes the search over a live dtNavMesh, working out portals and overlaps as it goes.
template <class Kernels, std::size_t Nodes>
class DetourWalker {
public:
    using Node = typename DetourScratch<Nodes>::Pool::Node;

    struct Queued {
        const dtLink* link;
        const Node* from;
    };
    using Queue = std::array<Queued, queue_length>;

    DetourWalker(const dtNavMesh& mesh, DetourScratch<Nodes>& scratch, Queue& queue, dtPolyRef start,
                 const Vec3& centre, float radius, const dtQueryFilter& filter, float tolerance) noexcept
        : mesh_(mesh),
          scratch_(scratch),
          queue_(queue),
          ref_(start),
          target_(DetourPolygon::find(mesh, start)),
          centre_(centre),
          radius_(radius),
          band_(band_around(radius)),
          filter_(filter),
          tolerance_(tolerance) {
        scratch.footprints.clear(centre);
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

    bool is_open() noexcept {
        const dtLink& link = *queue_[head_ - 1].link;
        const Node& from = *queue_[head_ - 1].from;

        ref_ = link.ref;
        parent_ = from.ref;

        target_ = DetourPolygon::find(mesh_, ref_);
        if (!target_.is_open(ref_, filter_)) return false;

        const unsigned is_whole =
            unsigned{link.side == Tile::no_side} | unsigned{link.bmax - link.bmin == edge_steps};
        return (from.payload.edges.surely >> link.edge & is_whole) != 0 ||
               in_reach(from.payload.polygon.opening_of(link), centre_, radius_);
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
            if (tail_ == queue_length) [[unlikely]] {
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
                                    typename DetourWalker<Kernels, Nodes>::Queue queue;
                                    DetourWalker<Kernels, Nodes> walker(mesh, scratch, queue, start, point,
                                                                        radius, *filter, tolerance);
                                    return search(walker, scratch.pool, room, parents);
                                });
                            });
}

}  // namespace vicinity::detail
