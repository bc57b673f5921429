#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "vicinity/core/detail/lanes.hpp"
#include "vicinity/core/detail/storage.hpp"
#include "vicinity/core/detail/vectors.hpp"

namespace vicinity::detail {

/// Boxes in the order added, with a box around each group of 8, around each group of 8 of those, and so on.
/// A breadth-first search adds neighbours together, so groups are compact without any sorting.
template <std::size_t Capacity = std::dynamic_extent>
class BoxTree {
public:
    constexpr BoxTree() = default;
    explicit BoxTree(std::size_t capacity) : capacity_(capacity) { reserve(groups_, groups_for(capacity)); }

    void clear() noexcept { size_ = 0; }
    std::size_t size() const noexcept { return size_; }

    void add(const Box& box) noexcept {
        store(groups_.data(), size_, box);
        if (++size_ % run == 0) seal_run();
    }

    /// Whether `test(i)` holds for any box i that shares some area with `box`.
    template <class Kernels, class Test>
    bool any(const Box& box, Test test) const noexcept {
        const std::size_t first = size_ - size_ % run;
        std::uint64_t hits = 0;
        for (std::size_t i = 0; i < size_ % run; i += lanes)
            hits |= std::uint64_t{Kernels::boxes_meeting(groups_[(first + i) / lanes], box)} << i;
        for (hits &= (std::uint64_t{1} << size_ % run) - 1; hits != 0; hits &= hits - 1) {
            if (test(first + static_cast<std::size_t>(std::countr_zero(hits)))) return true;
        }
        return Capacity >= run && size_ >= run && any_sealed<Kernels>(box, test);
    }

private:
    /// Boxes join the tree so many at a time. Most searches end before any do.
    static constexpr std::size_t run = 64;
    static constexpr std::size_t lanes = BoxGroup::lanes;
    static constexpr std::size_t max_levels = 11;

    /// The levels lie one after another, from the leaves up.
    struct Level {
        const BoxGroup* groups;
        std::size_t capacity;
        Level above() const noexcept { return {groups + (capacity + lanes - 1) / lanes, capacity / lanes}; }
    };

    static constexpr std::size_t groups_for(std::size_t capacity) noexcept {
        if (capacity < run) return (capacity + lanes - 1) / lanes;
        std::size_t groups = 0;
        for (; capacity != 0; capacity /= lanes) groups += (capacity + lanes - 1) / lanes;
        return groups;
    }

    std::size_t capacity() const noexcept { return Capacity == std::dynamic_extent ? capacity_ : Capacity; }

    static void store(BoxGroup* level, std::size_t index, const Box& box) noexcept {
        BoxGroup& group = level[index / lanes];
        group.min_x[index % lanes] = box.min_x;
        group.min_z[index % lanes] = box.min_z;
        group.max_x[index % lanes] = box.max_x;
        group.max_z[index % lanes] = box.max_z;
    }

    void enclose(const Level& level, std::size_t index) noexcept {
        const BoxGroup& group = level.groups[index];
        store(groups_.data() + (level.above().groups - groups_.data()), index,
              {Floats8(group.min_x).least_lane(), Floats8(group.min_z).least_lane(),
               Floats8(group.max_x).greatest_lane(), Floats8(group.max_z).greatest_lane()});
    }

    void seal_run() noexcept {
        Level level{groups_.data(), capacity()};
        for (std::size_t i = (size_ - run) / lanes; i + 1 < size_ / lanes; ++i) enclose(level, i);
        for (std::size_t size = size_; size % lanes == 0; size /= lanes, level = level.above())
            enclose(level, size / lanes - 1);
    }

    /// Depth first through the complete runs, starting from each level's unfinished group.
    template <class Kernels, class Test>
    bool any_sealed(const Box& box, Test& test) const noexcept {
        struct Frame {
            Level level;
            std::size_t group;
            unsigned hits;
        };
        std::array<Frame, max_levels> frames;
        frames[0].level = {groups_.data(), capacity()};
        frames[1].level = frames[0].level.above();

        std::size_t top = 2;
        for (std::size_t size = size_ / run; size != 0; size /= lanes, ++top) {
            const Level level = frames[top].level = frames[top - 1].level.above();
            if (size % lanes == 0) continue;
            frames[top].group = size / lanes;
            frames[top].hits =
                Kernels::boxes_meeting(level.groups[size / lanes], box) & ((1U << size % lanes) - 1);
            for (std::size_t depth = top; depth <= top;) {
                Frame& frame = frames[depth];
                if (frame.hits == 0) {
                    ++depth;
                    continue;
                }
                const std::size_t index =
                    frame.group * lanes + static_cast<std::size_t>(std::countr_zero(frame.hits));
                frame.hits &= frame.hits - 1;
                if (depth == 0) {
                    if (test(index)) return true;
                    continue;
                }
                Frame& below = frames[--depth];
                below.group = index;
                below.hits = Kernels::boxes_meeting(below.level.groups[index], box);
            }
        }
        return false;
    }

    Storage<BoxGroup, derived_extent(Capacity, groups_for)> groups_{};
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
};

}  // namespace vicinity::detail
