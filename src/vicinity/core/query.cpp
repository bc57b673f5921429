#include "vicinity/core/query.hpp"

#include <algorithm>
#include <bit>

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

/// Takes the search over a `Mesh`, whose portals and overlaps were prepared when its tiles were added.
template <class Kernels, class AnyFilter>
class MeshWalker {
public:
    using Node = ScratchState::Pool::Node;

    MeshWalker(ScratchState& scratch, const Vec3& centre, float radius, AnyFilter filter,
               float tolerance) noexcept
        : scratch_(scratch),
          centre_(centre),
          radius_(radius),
          band_(band_around(radius)),
          filter_(filter),
          tolerance_(tolerance) {}

    static PolyRef ref_of(const Node& node) noexcept { return node.ref->ref; }

    bool admit(const Node& node) noexcept {
        if (node.ref->crowded) [[unlikely]]
            return !covers_any_before(node);
        for (const Cell* other : node.ref->overlaps()) {
            const Node* const closed = scratch_.pool.find(other);
            if (closed != nullptr && closed < &node && !closed->payload.dropped) return false;
        }
        return true;
    }

    bool expand(const Node& node) noexcept {
        const Cell& cell = *node.ref;
        const std::uint32_t parent = scratch_.pool.index_of(&node);
        const Band band{band_.inside - cell.reach_error, band_.outside + cell.reach_error};
        const float x = centre_.x - cell.anchor_x;
        const float z = centre_.z - cell.anchor_z;

        for (std::size_t first = 0; first < cell.exit_count; first += Exits::lanes) {
            const Exits& exits = first == 0 ? cell.exits : cell.later_exits[first / Exits::lanes - 1];
            const Reach reach = Kernels::portals_in_reach(exits.portals, x, z, band);
            const unsigned used = (1U << std::min(cell.exit_count - first, Exits::lanes)) - 1;
            for (unsigned lanes = reach.perhaps & used; lanes != 0; lanes &= lanes - 1) {
                const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
                const Cell& target = *exits.targets[lane];
                if (!passes(filter_, target)) continue;
                if ((reach.surely >> lane & 1) == 0 && !exit_in_reach(cell, first + lane)) continue;
                const std::size_t before = scratch_.pool.size();
                Node* const closed = scratch_.pool.get(&target);
                if (closed == nullptr) return false;
                if (scratch_.pool.size() != before) closed->payload.parent = parent & 0x7fffffff;
            }
        }
        return true;
    }

private:
    VICINITY_RARE bool exit_in_reach(const Cell& cell, std::size_t exit) const noexcept {
        return in_reach(cell.tile->opening_of(cell, cell.tile->link_of_exit(cell, exit)), centre_, radius_);
    }

    /// Tests by geometry, after catching up with the polygons admitted since the last crowded one.
    bool covers_any_before(const Node& node) noexcept {
        const std::span<const Node> nodes = scratch_.pool.nodes();
        Footprints<>& footprints = scratch_.footprints;
        const auto introduce = [&footprints](const Cell& cell) {
            footprints.introduce<Kernels>([&cell](std::size_t i) { return cell.first_corner[i]; },
                                          cell.corner_count);
        };
        if (caught_up_ == 0) footprints.clear(*nodes[0].ref->first_corner);
        for (; &nodes[caught_up_] != &node; ++caught_up_) {
            if (nodes[caught_up_].payload.dropped) continue;
            introduce(*nodes[caught_up_].ref);
            footprints.keep_newcomer(caught_up_);
        }
        introduce(*node.ref);
        return footprints.any_under_newcomer<Kernels>(tolerance_, [&](std::size_t other) {
            const Corners a = node.ref->corners();
            const Corners b = nodes[other].ref->corners();
            return exactly_overlap(a, b, pair_tolerance(a, b, tolerance_));
        });
    }

    ScratchState& scratch_;
    Vec3 centre_;
    float radius_;
    Band band_;
    AnyFilter filter_;
    float tolerance_;
    std::size_t caught_up_ = 0;
};

template <class AnyFilter>
Neighbourhood find(const MeshState& mesh, PolyRef start, const Vec3& centre, float radius, AnyFilter filter,
                   ScratchState& scratch, std::span<PolyRef> refs, std::span<PolyRef> parents) noexcept {
    const Cell* const cell = mesh.slots.find(start);
    if (cell == nullptr || !is_valid_request(centre, radius, refs.size(), parents.size()))
        return {0, Status::invalid_param};

    return with_kernels(scratch.path, [&]<class Kernels>(Kernels) {
        scratch.pool.clear();
        scratch.pool.get(cell);
        MeshWalker<Kernels, AnyFilter> walker(scratch, centre, radius, filter, mesh.options.tolerance);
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
