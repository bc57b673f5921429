#include "vicinity/core/query.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/mesh/mesh_state.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"

namespace vicinity {
namespace detail {
namespace {

bool passes(const Filter& filter, const Cell& cell) noexcept {
    return filter.passes(cell.flags);
}

bool passes(const Predicate& filter, const Cell& cell) noexcept {
    return filter(cell.ref, cell.polygon());
}

/// The start's parent.
constinit const Cell nowhere;

bool exit_in_reach(const Cell& cell, std::size_t exit, const Vec3& centre, float radius) noexcept {
    return in_reach(cell.tile->opening_of(cell, cell.tile->link_of_exit(cell, exit)), centre, radius);
}

/// Which of these lanes, in the group that starts at exit `first`, are out of reach.
VICINITY_RARE unsigned lanes_too_far(const Cell& cell, std::size_t first, unsigned lanes, Vec3 centre,
                                     float radius) noexcept {
    unsigned too_far = 0;
    for (unsigned lane = 0; lane < Exits::lanes; ++lane) {
        if ((lanes >> lane & 1) != 0 && !exit_in_reach(cell, first + lane, centre, radius))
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
        const auto introduce = [&footprints](const Cell& cell) {
            footprints.introduce<Kernels>([&cell](std::size_t i) { return cell.first_corner[i]; },
                                          cell.corner_count);
        };
        if (caught_up == 0) footprints.clear(*nodes[0].ref->first_corner);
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
    std::array<const Cell*, queue_length + Exits::lanes> targets;
    std::array<const Cell*, queue_length + Exits::lanes> parents;
};

/// Takes the search over a `Mesh`, whose portals and overlaps were prepared when its tiles were added.
template <class Kernels, class AnyFilter>
class MeshWalker {
public:
    using Node = ScratchState::Pool::Node;

    MeshWalker(ScratchState& scratch, Queue& queue, const Cell& start, const Vec3& centre, float radius,
               AnyFilter filter, float tolerance) noexcept
        : scratch_(scratch),
          queue_(queue),
          target_(&start),
          centre_(centre),
          radius_(radius),
          band_(band_around(radius)),
          filter_(filter),
          tolerance_(tolerance) {}

    const Cell* key() const noexcept { return target_; }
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
        const Cell& cell = *node.ref;
        if (tail_ >= queue_length) [[unlikely]]
            return false;
        if (first_exit_ == 0) [[likely]] {
            queue_exits(cell, cell.exits, 0, node.payload);
            if (cell.exit_count <= Exits::lanes) [[likely]]
                return true;
            first_exit_ = Exits::lanes;
        }
        for (; first_exit_ < cell.exit_count; first_exit_ += Exits::lanes) {
            if (tail_ >= queue_length) return false;
            queue_exits(cell, cell.later_exits[first_exit_ / Exits::lanes - 1], first_exit_, node.payload);
        }
        first_exit_ = 0;
        return true;
    }

private:
    bool overlaps_any() noexcept {
        if (target_->crowded) [[unlikely]] {
            return newest_overlaps_any(scratch_, std::exchange(caught_up_, scratch_.pool.size() - 1),
                                       tolerance_);
        }
        return std::ranges::any_of(target_->overlaps(), [this](const Cell* other) {
            const Node* const closed = scratch_.pool.find(other);
            return closed != nullptr && closed->payload != nullptr;
        });
    }

    void queue_exits(const Cell& cell, const Exits& exits, std::size_t first, const Cell* parent) noexcept {
        const Band band = band_.widened(cell.reach_error);
        const Reach reach = Kernels::portals_in_reach(exits.portals, centre_.x - cell.anchor_x,
                                                      centre_.z - cell.anchor_z, band);
        // The way back is closed, and so are the spare lanes, which lead to the cell itself.
        unsigned open = reach.perhaps & ~(Kernels::lanes_holding(exits.targets, parent) |
                                          Kernels::lanes_holding(exits.targets, &cell));
        if (const unsigned unsure = open & ~reach.surely; unsure != 0) [[unlikely]] {
            open &= ~lanes_too_far(cell, first, unsure, centre_, radius_);
        }
        tail_ +=
            Kernels::keep_lanes(exits.targets, open, &queue_.targets[tail_], &cell, &queue_.parents[tail_]);
    }

    ScratchState& scratch_;
    Queue& queue_;
    const Cell* target_;
    const Cell* parent_ = &nowhere;
    std::size_t head_ = 0;
    std::size_t tail_ = 0;
    std::size_t first_exit_ = 0;  ///< where to go on with a polygon whose exits did not all fit
    std::size_t caught_up_ = 0;
    std::uint64_t admitted_bits_ = 0;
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
        const Cell* const cell = mesh.slots.find(start);
        if (cell == nullptr || !is_valid_request(centre, radius, refs.size(), parents.size()))
            return {0, Status::invalid_param};
        Queue queue;
        MeshWalker<Kernels, AnyFilter> walker(scratch, queue, *cell, centre, radius, filter,
                                              mesh.options.tolerance);
        return search(walker, scratch.pool, refs, parents.empty() ? nullptr : parents.data());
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
