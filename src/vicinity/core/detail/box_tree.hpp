#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "vicinity/core/detail/lanes.hpp"
#include "vicinity/core/detail/storage.hpp"

namespace vicinity::detail {

/// Boxes in the order added, with a box around each run of 64, around each run of 64 of those, and so on.
/// A breadth-first search adds neighbours together, so runs are compact without any sorting.
template <std::size_t Capacity = std::dynamic_extent>
class BoxTree {
public:
    constexpr BoxTree() = default;
    explicit BoxTree(std::size_t capacity) : capacity_(capacity) { reserve(groups_, groups_for(capacity)); }

    void clear() noexcept { size_ = 0; }
    std::size_t size() const noexcept { return size_; }

    void add(const Box& box) noexcept {
        store(groups_.data(), size_, box);
        if (++size_ % run == 0) seal_runs();
    }

    /// Whether `test(i)` holds for any box i that shares some area with `box`.
    template <class Kernels, class Test>
    bool any(const Box& box, Test test) const noexcept {
        const Level leaves{groups_.data(), capacity()};
        std::uint64_t hits = scan<Kernels>(leaves, size_ - size_ % run, size_ % run, box);
        for (; hits != 0; hits &= hits - 1) {
            if (test(size_ - size_ % run + static_cast<std::size_t>(std::countr_zero(hits)))) return true;
        }
        return Capacity >= run && size_ >= run && any_sealed<Kernels>(box, test);
    }

private:
    static constexpr std::size_t run = 64;
    static constexpr std::size_t lanes = BoxGroup::lanes;
    static constexpr std::size_t max_levels = 6;

    /// The levels lie one after another, from the leaves up.
    struct Level {
        const BoxGroup* groups;
        std::size_t capacity;
        Level above() const noexcept { return {groups + (capacity + lanes - 1) / lanes, capacity / run}; }
    };

    static constexpr std::size_t groups_for(std::size_t capacity) noexcept {
        std::size_t groups = 0;
        for (; capacity != 0; capacity /= run) groups += (capacity + lanes - 1) / lanes;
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

    void seal_runs() noexcept {
        Level level{groups_.data(), capacity()};
        for (std::size_t size = size_; size % run == 0; size /= run, level = level.above()) {
            const BoxGroup* const first = level.groups + (size - run) / lanes;
            Box around{first->min_x[0], first->min_z[0], first->max_x[0], first->max_z[0]};
            for (std::size_t i = 1; i < run; ++i) {
                const BoxGroup& group = first[i / lanes];
                around = {std::min(around.min_x, group.min_x[i % lanes]),
                          std::min(around.min_z, group.min_z[i % lanes]),
                          std::max(around.max_x, group.max_x[i % lanes]),
                          std::max(around.max_z, group.max_z[i % lanes])};
            }
            store(groups_.data() + (level.above().groups - groups_.data()), size / run - 1, around);
        }
    }

    /// A bit for each of `count` boxes from `first`, which starts a run.
    template <class Kernels>
    static std::uint64_t scan(const Level& level, std::size_t first, std::size_t count,
                              const Box& box) noexcept {
        std::uint64_t hits = 0;
        for (std::size_t i = 0; i < count; i += lanes) {
            hits |= std::uint64_t{Kernels::boxes_meeting(level.groups[(first + i) / lanes], box)} << i;
        }
        return count == run ? hits : hits & ((std::uint64_t{1} << count) - 1);
    }

    /// Depth first through the complete runs, starting from each level's unfinished one.
    template <class Kernels, class Test>
    bool any_sealed(const Box& box, Test& test) const noexcept {
        struct Frame {
            Level level;
            std::size_t first;
            std::uint64_t hits;
        };
        std::array<Frame, max_levels> frames;
        frames[0].level = {groups_.data(), capacity()};

        std::size_t top = 1;
        for (std::size_t size = size_ / run; size != 0; size /= run, ++top) {
            const Level level = frames[top - 1].level.above();
            frames[top] = {level, size - size % run,
                           scan<Kernels>(level, size - size % run, size % run, box)};
            for (std::size_t depth = top; depth <= top;) {
                Frame& frame = frames[depth];
                if (frame.hits == 0) {
                    ++depth;
                    continue;
                }
                const std::size_t index =
                    frame.first + static_cast<std::size_t>(std::countr_zero(frame.hits));
                frame.hits &= frame.hits - 1;
                if (depth == 0) {
                    if (test(index)) return true;
                    continue;
                }
                Frame& below = frames[--depth];
                below.first = index * run;
                below.hits = scan<Kernels>(below.level, below.first, run, box);
            }
        }
        return false;
    }

    Storage<BoxGroup, derived_extent(Capacity, groups_for)> groups_{};
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
};

}  // namespace vicinity::detail
