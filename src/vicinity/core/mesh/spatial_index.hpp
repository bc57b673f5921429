#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "vicinity/core/detail/landing.hpp"

namespace vicinity::detail {

/// Finds which of a tile's things lie near a place: a tree of boxes, halved at the median. A few things
/// need no tree, and get none.
template <std::size_t Axes>
class SpatialIndex {
public:
    using Extent = std::array<Range, Axes>;

    SpatialIndex() = default;

    template <class ExtentOf>
    SpatialIndex(std::size_t count, ExtentOf extent_of) : count_(static_cast<std::uint32_t>(count)) {
        if (count <= 4 * leaf) return;
        std::vector<Placed> placed(count);
        for (std::uint32_t i = 0; i < count_; ++i) placed[i] = {extent_of(i), i};
        tree_ = std::make_unique<Tree>();
        tree_->nodes.resize(2 * std::bit_ceil((count + leaf - 1) / leaf));
        build(1, placed);
        tree_->order.reserve(count);
        for (const Placed& each : placed) tree_->order.push_back(each.index);
    }

    /// Calls `visit(index)`, in any order, for all that `may_hold` would pass and for some others, until one
    /// gives false. `may_hold(extent)` must also pass every extent around one that it passes.
    template <class MayHold, class Visit>
    bool all_of(MayHold may_hold, Visit visit) const {
        if (tree_) return descend(1, 0, count_, may_hold, visit);
        for (std::uint32_t i = 0; i < count_; ++i) {
            if (!visit(i)) return false;
        }
        return true;
    }

private:
    static constexpr std::size_t leaf = 8;

    struct Placed {
        Extent extent;
        std::uint32_t index;
        float middle(std::size_t axis) const noexcept { return extent[axis].low / 2 + extent[axis].high / 2; }
    };

    struct Tree {
        std::vector<Extent> nodes;  ///< node n has 2n and 2n + 1 below it
        std::vector<std::uint32_t> order;
    };

    // NOLINTBEGIN(misc-no-recursion): no deeper than a count has bits
    void build(std::size_t node, std::span<Placed> placed) {
        Extent middles;
        for (const Placed& each : placed) {
            for (std::size_t axis = 0; axis < Axes; ++axis) {
                tree_->nodes[node][axis].include(each.extent[axis].low);
                tree_->nodes[node][axis].include(each.extent[axis].high);
                middles[axis].include(each.middle(axis));
            }
        }
        if (placed.size() <= leaf) return;
        const auto is_narrower = [](const Range& a, const Range& b) {
            return a.high - a.low < b.high - b.low;
        };
        const auto axis = static_cast<std::size_t>(
            std::max_element(middles.begin(), middles.end(), is_narrower) - middles.begin());
        const std::size_t half = placed.size() / 2;
        std::nth_element(
            placed.data(), placed.data() + half, placed.data() + placed.size(),
            [axis](const Placed& a, const Placed& b) { return a.middle(axis) < b.middle(axis); });
        build(2 * node, placed.first(half));
        build(2 * node + 1, placed.subspan(half));
    }

    template <class MayHold, class Visit>
    bool descend(std::size_t node, std::size_t first, std::size_t count, MayHold& may_hold,
                 Visit& visit) const {
        if (!may_hold(tree_->nodes[node])) return true;
        if (count > leaf) {
            return descend(2 * node, first, count / 2, may_hold, visit) &&
                   descend(2 * node + 1, first + count / 2, count - count / 2, may_hold, visit);
        }
        const std::uint32_t* const indices = &tree_->order[first];
        return std::all_of(indices, indices + count, visit);
    }
    // NOLINTEND(misc-no-recursion)

    std::uint32_t count_ = 0;
    std::unique_ptr<Tree> tree_;
};

}  // namespace vicinity::detail
