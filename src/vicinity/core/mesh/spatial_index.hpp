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

/// Finds which of a tile's things meet a box: a tree of boxes with eight to a node, tested at once. A few
/// things need no tree, and get none.
class SpatialIndex {
public:
    SpatialIndex() = default;

    template <class SpaceOf>
    SpatialIndex(std::size_t count, SpaceOf space_of) : count_(static_cast<std::uint32_t>(count)) {
        if (count <= lanes) return;
        std::vector<Placed> placed(count);
        for (std::uint32_t i = 0; i < count_; ++i) placed[i] = {space_of(i), i};
        nodes_.reserve(count / (lanes - 1) + 4);
        build(placed);
    }

    /// Calls `visit(index)` for all that meet the box and for some others, until one gives false. A visit may
    /// shrink the box. The order is the same on every platform.
    template <class Visit>
    bool all_meeting(const Space& space, Visit visit) const {
        if (nodes_.empty()) {
            for (std::uint32_t i = 0; i < count_; ++i)
                if (!visit(i)) return false;
            return true;
        }
        struct Frame {
            const Node* node;
            unsigned hits;
        };
        std::array<Frame, max_depth> frames;
        Frame* frame = frames.data();
        *frame = {nodes_.data(), nodes_[0].meeting(space)};
        while (frame->hits != 0 || frame != frames.data()) {
            if (frame->hits == 0) {
                --frame;
                continue;
            }
            const std::uint32_t below = frame->node->below[std::countr_zero(frame->hits)];
            frame->hits &= frame->hits - 1;
            if (below >= first_node) {
                const Node& node = nodes_[below - first_node];
                *++frame = {&node, node.meeting(space)};
            } else if (!visit(below)) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr std::size_t lanes = 8;
    static constexpr std::size_t max_depth = 11;
    static constexpr std::uint32_t first_node = 1U << 31;

    struct Placed {
        Space space;
        std::uint32_t index;
    };

    struct Node {
        std::array<std::array<float, lanes>, 3> low;
        std::array<std::array<float, lanes>, 3> high;
        std::array<std::uint32_t, lanes> below;  ///< a thing's index, or `first_node` and a node's
        unsigned used;                           ///< a bit for each lane

        unsigned meeting(const Space& space) const noexcept {
            const auto misses = [this](std::size_t axis, const Range& range) {
                return less(Floats8(high[axis]), range.low) | less(range.high, Floats8(low[axis]));
            };
            return used & ~(misses(0, space.x) | misses(1, space.y) | misses(2, space.z));
        }
    };

    /// Gives the box around them.
    Space build(std::span<Placed> placed);
    /// Into runs of `run` that lie together.
    static void partition(std::span<Placed> placed, std::size_t run);

    std::uint32_t count_ = 0;
    std::vector<Node> nodes_;
};

}  // namespace vicinity::detail
