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
/// A breadth-first search adds neighbours together, so groups are compact without any sorting. Its front
/// is a ring, whose box would hold much of the next ring, so each group also has a box along the diagonals.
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
        if (any_of(hits & ((std::uint64_t{1} << size_ % run) - 1), first, test)) return true;
        return Capacity >= run && size_ >= run && any_sealed<Kernels>(box, test);
    }

private:
    /// Boxes join the tree so many at a time. Most searches end before any do.
    static constexpr std::size_t run = 64;
    static constexpr std::size_t lanes = BoxGroup::lanes;
    static constexpr std::size_t max_levels = 11;

    /// The levels lie one after another, from the leaves up. Above the leaves, the diagonal groups follow.
    struct Level {
        const BoxGroup* groups;
        const BoxGroup* diagonal;
        std::size_t capacity;

        Level above() const noexcept {
            const BoxGroup* const next = diagonal + groups_of(capacity);
            return {next, next + groups_of(capacity / lanes), capacity / lanes};
        }
    };

    static constexpr std::size_t groups_of(std::size_t boxes) noexcept { return (boxes + lanes - 1) / lanes; }

    static constexpr std::size_t groups_for(std::size_t capacity) noexcept {
        std::size_t groups = groups_of(capacity);
        for (capacity = capacity < run ? 0 : capacity / lanes; capacity != 0; capacity /= lanes)
            groups += 2 * groups_of(capacity);
        return groups;
    }

    Level leaves() const noexcept { return {groups_.data(), groups_.data(), capacity()}; }

    std::size_t capacity() const noexcept { return Capacity == std::dynamic_extent ? capacity_ : Capacity; }

    static void store(BoxGroup* level, std::size_t index, const Box& box) noexcept {
        BoxGroup& group = level[index / lanes];
        group.min_x[index % lanes] = box.min_x;
        group.min_z[index % lanes] = box.min_z;
        group.max_x[index % lanes] = box.max_x;
        group.max_z[index % lanes] = box.max_z;
    }

    /// In a group's order. Rounding keeps the order of sums, so boxes that meet still touch.
    template <class Number>
    static std::array<Number, 4> on_diagonals(const std::array<Number, 4>& box) noexcept {
        const auto& [min_x, min_z, max_x, max_z] = box;
        return {min_x + min_z, min_x - max_z, max_x + max_z, max_x - min_z};
    }

    static std::array<Floats8, 4> sides_of(const BoxGroup& group) noexcept {
        return {Floats8(group.min_x), Floats8(group.min_z), Floats8(group.max_x), Floats8(group.max_z)};
    }

    void enclose(const Level& level, std::size_t index) noexcept {
        const auto store_around = [&](const BoxGroup* above, const std::array<Floats8, 4>& sides) {
            store(groups_.data() + (above - groups_.data()), index,
                  {sides[0].least_lane(), sides[1].least_lane(), sides[2].greatest_lane(),
                   sides[3].greatest_lane()});
        };
        const auto diagonal = sides_of(level.diagonal[index]);
        store_around(level.above().groups, sides_of(level.groups[index]));
        store_around(level.above().diagonal,
                     level.diagonal == level.groups ? on_diagonals(diagonal) : diagonal);
    }

    void seal_run() noexcept {
        Level level = leaves();
        for (std::size_t i = (size_ - run) / lanes; i + 1 < size_ / lanes; ++i) enclose(level, i);
        for (std::size_t size = size_; size % lanes == 0; size /= lanes, level = level.above())
            enclose(level, size / lanes - 1);
    }

    /// Depth first through the complete runs, starting from each level's unfinished group.
    template <class Kernels, class Test>
    bool any_sealed(const Box& box, Test& test) const noexcept {
        const auto diagonal = on_diagonals(std::array{box.min_x, box.min_z, box.max_x, box.max_z});
        const auto meeting = [&](const Level& level, std::size_t group) {
            const auto sides = sides_of(level.diagonal[group]);
            return Kernels::boxes_meeting(level.groups[group], box) &
                   ~(less(sides[2], diagonal[0]) | less(sides[3], diagonal[1]) | less(diagonal[2], sides[0]) |
                     less(diagonal[3], sides[1]));
        };
        struct Frame {
            Level level;
            std::size_t group;
            unsigned hits;
        };
        std::array<Frame, max_levels> frames;
        frames[1].level = leaves().above();

        std::size_t top = 2;
        for (std::size_t size = size_ / run; size != 0; size /= lanes, ++top) {
            const Level level = frames[top].level = frames[top - 1].level.above();
            if (size % lanes == 0) continue;
            frames[top].group = size / lanes;
            frames[top].hits = meeting(level, size / lanes) & ((1U << size % lanes) - 1);
            for (std::size_t depth = top; depth <= top;) {
                Frame& frame = frames[depth];
                if (frame.hits == 0) {
                    ++depth;
                    continue;
                }
                const std::size_t index =
                    frame.group * lanes + static_cast<std::size_t>(std::countr_zero(frame.hits));
                frame.hits &= frame.hits - 1;
                if (depth == 1) {
                    if (any_of(Kernels::boxes_meeting(groups_[index], box), index * lanes, test)) return true;
                    continue;
                }
                Frame& below = frames[--depth];
                below.group = index;
                below.hits = meeting(below.level, index);
            }
        }
        return false;
    }

    template <class Test>
    static bool any_of(std::uint64_t hits, std::size_t first, Test& test) noexcept {
        for (; hits != 0; hits &= hits - 1) {
            if (test(first + static_cast<std::size_t>(std::countr_zero(hits)))) return true;
        }
        return false;
    }

    Storage<BoxGroup, derived_extent(Capacity, groups_for)> groups_{};
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
};

}  // namespace vicinity::detail
