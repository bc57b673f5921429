#include "vicinity/core/query.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/mesh/own_mesh_view.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"

namespace vicinity {
namespace detail {
namespace {

/// The start's parent.
constinit const StoredPolygon nowhere;

bool link_in_reach(const StoredPolygon& polygon, std::size_t lane, const Vec3& centre,
                   float radius) noexcept {
    return in_reach(polygon.tile->portal_of(polygon, polygon.tile->link_in_lane(polygon, lane)), centre,
                    radius);
}

/// Which of these lanes, in the group that starts at lane `first`, are out of reach.
VICINITY_RARE unsigned lanes_too_far(const StoredPolygon& polygon, std::size_t first, unsigned lanes,
                                     Vec3 centre, float radius) noexcept {
    unsigned too_far = 0;
    for (unsigned lane = 0; lane < LinkGroup::lanes; ++lane) {
        if ((lanes >> lane & 1) != 0 && !link_in_reach(polygon, first + lane, centre, radius))
            too_far |= 1U << lane;
    }
    return too_far;
}

/// Tests the newest node by geometry, after catching up with the polygons admitted since `caught_up`.
VICINITY_APART bool newest_overlaps_any(ScratchState& scratch, std::size_t caught_up,
                                        float tolerance) noexcept {
    return with_kernels(scratch.path, [&]<class Kernels>(Kernels) {
        const auto nodes = scratch.pool.nodes();
        Footprints<>& footprints = scratch.footprints;
        const auto introduce = [&footprints](const StoredPolygon& polygon) {
            footprints.introduce<Kernels>([&polygon](std::size_t i) { return polygon.corners()[i]; },
                                          polygon.corner_count);
        };
        if (caught_up == 0) footprints.clear(nodes[0].ref->corners()[0]);
        for (std::size_t i = caught_up; i + 1 < nodes.size(); ++i) {
            if (nodes[i].payload == nullptr) continue;
            introduce(*nodes[i].ref);
            footprints.keep_newcomer(i);
        }
        introduce(*nodes.back().ref);
        return footprints.any_under_newcomer<Kernels>(tolerance, [&](std::size_t other) {
            const Corners a = nodes.back().ref->corners();
            const Corners b = nodes[other].ref->corners();
            return exactly_overlap(a, b, pair_tolerance(a, b, tolerance));
        });
    });
}

/// A whole group is written at the tail, however few of its lanes are kept.
struct Queue {
    std::array<const StoredPolygon*, queue_length + LinkGroup::lanes> targets;
    std::array<const StoredPolygon*, queue_length + LinkGroup::lanes> parents;
};

/// Takes the search over a `Mesh`, whose portals and overlaps were prepared when its tiles were added.
template <class Kernels, class AnyFilter>
class MeshCursor {
public:
    using Node = ScratchState::Pool::Node;

    MeshCursor(ScratchState& scratch, Queue& queue, const StoredPolygon& start, const Vec3& centre,
               float radius, AnyFilter filter, float tolerance) noexcept
        : scratch_(scratch),
          queue_(queue),
          target_(&start),
          centre_(centre),
          radius_(radius),
          band_(band_around(radius)),
          filter_(filter),
          tolerance_(tolerance) {}

    const StoredPolygon* key() const noexcept { return target_; }
    PolyRef ref() const noexcept { return target_->ref; }
    PolyRef parent() const noexcept { return parent_->ref; }
    bool is_open() const noexcept { return passes(filter_, *target_); }
    void rewind() noexcept { head_ = tail_ = 0; }

    bool advance() noexcept {
        if (head_ == tail_) return false;
        target_ = queue_.targets[head_];
        parent_ = queue_.parents[head_++];
        return true;
    }

    bool admit(Node& node) noexcept {
        if ((target_->overlap_bits & admitted_bits_) != 0 && overlaps_any()) return false;
        admitted_bits_ |= target_->bit();
        node.payload = parent_;
        return true;
    }

    bool expand(const Node& node) noexcept {
        if (node.payload == nullptr) return true;
        const StoredPolygon& polygon = *node.ref;
        if (tail_ >= queue_length) [[unlikely]]
            return false;
        if (resume_at_ == 0) [[likely]] {
            queue_links(polygon, polygon.first_group, 0, node.payload);
            if (polygon.ground_link_count <= LinkGroup::lanes) [[likely]]
                return true;
            resume_at_ = LinkGroup::lanes;
        }
        for (; resume_at_ < polygon.ground_link_count; resume_at_ += LinkGroup::lanes) {
            if (tail_ >= queue_length) return false;
            queue_links(polygon,
                        polygon.later_groups[polygon.later_group_count() - resume_at_ / LinkGroup::lanes],
                        resume_at_, node.payload);
        }
        resume_at_ = 0;
        return true;
    }

private:
    bool overlaps_any() noexcept {
        if (target_->crowded) [[unlikely]] {
            return newest_overlaps_any(scratch_, std::exchange(caught_up_, scratch_.pool.size() - 1),
                                       tolerance_);
        }
        const std::span overlaps = target_->overlaps();
        return std::any_of(overlaps.begin(), overlaps.end(), [this](const StoredPolygon* other) {
            const Node* const closed = scratch_.pool.find(other);
            return closed != nullptr && closed->payload != nullptr;
        });
    }

    void queue_links(const StoredPolygon& polygon, const LinkGroup& group, std::size_t first,
                     const StoredPolygon* parent) noexcept {
        const Band band = band_.widened(polygon.reach_error);
        const Reach reach = Kernels::portals_in_reach(group.portals, centre_.x - polygon.anchor_x,
                                                      centre_.z - polygon.anchor_z, band);
        // The way back is closed, and so are the spare lanes, which lead to the polygon itself.
        unsigned open = reach.perhaps & ~(Kernels::lanes_holding(group.targets, parent) |
                                          Kernels::lanes_holding(group.targets, &polygon));
        if (const unsigned unsure = open & ~reach.surely; unsure != 0) [[unlikely]] {
            open &= ~lanes_too_far(polygon, first, unsure, centre_, radius_);
        }
        tail_ += Kernels::keep_lanes(group.targets, open, &queue_.targets[tail_], &polygon,
                                     &queue_.parents[tail_]);
    }

    ScratchState& scratch_;
    Queue& queue_;
    const StoredPolygon* target_;
    const StoredPolygon* parent_ = &nowhere;
    std::size_t head_ = 0;
    std::size_t tail_ = 0;
    std::size_t resume_at_ = 0;  ///< where to go on with a polygon whose links did not all fit
    std::size_t caught_up_ = 0;
    std::uint32_t admitted_bits_ = 0;
    Vec3 centre_;
    float radius_;
    Band band_;
    AnyFilter filter_;
    float tolerance_;
};

template <class AnyFilter>
Neighbourhood find(const MeshState& mesh, PolyRef start, const Vec3& centre, float radius, AnyFilter filter,
                   ScratchState& scratch, const std::span<PolyRef>& refs,
                   const std::span<PolyRef>& parents) noexcept {
    return with_kernels(scratch.path, [&]<class Kernels>(Kernels) -> Neighbourhood {
        const StoredPolygon* const polygon = mesh.slots.find(start);
        if (polygon == nullptr || scratch.in_use ||
            !is_valid_request(centre, radius, refs.size(), parents.size()))
            return {0, Status::invalid_param};
        const InUse mark(scratch.in_use);
        Queue queue;
        MeshCursor<Kernels, AnyFilter> cursor(scratch, queue, *polygon, centre, radius, filter,
                                              mesh.options.tolerance);
        return search(cursor, scratch.pool, refs, parents.empty() ? nullptr : parents.data());
    });
}

}  // namespace
}  // namespace detail

Scratch::Scratch(std::size_t max_nodes)
    : state_(std::make_unique<detail::ScratchState>(
          std::clamp<std::size_t>(max_nodes, 1, detail::max_search_nodes))) {}
Scratch::Scratch(Scratch&&) noexcept = default;
Scratch& Scratch::operator=(Scratch&&) noexcept = default;
Scratch::~Scratch() = default;

Neighbourhood find_local_neighbourhood(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                       Filter filter, Scratch& scratch, std::span<PolyRef> refs,
                                       std::span<PolyRef> parents) noexcept {
    return detail::find(detail::MeshState::of(mesh), start, centre, radius, filter,
                        detail::ScratchState::of(scratch), refs, parents);
}

Neighbourhood find_local_neighbourhood(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                       Predicate filter, Scratch& scratch, std::span<PolyRef> refs,
                                       std::span<PolyRef> parents) noexcept {
    return detail::find(detail::MeshState::of(mesh), start, centre, radius, filter,
                        detail::ScratchState::of(scratch), refs, parents);
}

}  // namespace vicinity
