#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "vicinity/core/classic.hpp"
#include "vicinity/core/detail/opening.hpp"
#include "vicinity/core/node_pool.hpp"

namespace vicinity::detail {

// The arithmetic is compiled into the library, out of reach of a caller's floating-point options.
Portal classic_portal(const Opening& opening) noexcept;
bool classic_in_reach(const Portal& portal, const Vec3& centre, float radius) noexcept;

/// Why the classic search did not return or expand a polygon that it came to.
enum class ClassicLoss : std::uint8_t { no_node, too_far, overlaps, queue_full };

/// Stock Detour's search, on any kind of mesh. `Ref` is the mesh's ref as an integer of its own width.
///
/// The view knows the mesh:
///   for_each_target(ref, visit)  in link order
///   is_open(ref)                 on the ground, and let through by the filter
///   first_opening(from, to)
///   corners(ref, room)           gives a span, which may be of `room`
///   lost(from, to, why)          is told, for those who explain answers
template <class Ref, class View, class Out>
Neighbourhood classic_search(View& view, Ref start, const Vec3& centre, float radius, std::span<Out> refs,
                             Out* parents) noexcept {
    constexpr std::size_t node_count = 64;
    constexpr std::size_t bucket_count = 32;
    constexpr std::size_t most_queued = 48;

    NodePool<Ref, bool, std::uint16_t, node_count, bucket_count> closed;
    std::array<Ref, node_count> queue{};  // a polygon is queued once at most, so this never wraps
    std::size_t queue_head = 0;
    std::size_t queue_tail = 0;
    Neighbourhood result;

    const auto accept = [&](Ref ref, Ref parent) {
        if (result.count < refs.size()) {
            refs[result.count] = Out{ref};
            if (parents != nullptr) parents[result.count] = Out{parent};
            ++result.count;
        } else {
            result.status = Status::buffer_too_small;
        }
        if (queue_tail - queue_head == most_queued) return view.lost(parent, ref, ClassicLoss::queue_full);
        queue[queue_tail++] = ref;
    };

    const auto overlaps_stored = [&](Ref from, Ref target) {
        std::array<Vec3, max_corners> room_a;
        std::array<Vec3, max_corners> room_b;
        const std::span<const Vec3> corners = view.corners(target, room_a);
        return std::ranges::any_of(refs.first(result.count), [&](Out stored) {
            const auto other = static_cast<Ref>(stored);
            bool is_sibling = false;
            view.for_each_target(from, [&](Ref linked) { is_sibling |= linked == other; });
            return !is_sibling && classic::polygons_overlap(corners, view.corners(other, room_b));
        });
    };

    closed.get(start)->payload = true;
    accept(start, 0);
    while (queue_head != queue_tail) {
        const Ref from = queue[queue_head++];
        view.for_each_target(from, [&](Ref target) {
            auto* const node = closed.get(target);
            if (node == nullptr) return view.lost(from, target, ClassicLoss::no_node);
            if (node->payload || !view.is_open(target)) return;
            if (!classic_in_reach(classic_portal(view.first_opening(from, target)), centre, radius)) {
                return view.lost(from, target, ClassicLoss::too_far);
            }
            node->payload = true;
            if (overlaps_stored(from, target)) return view.lost(from, target, ClassicLoss::overlaps);
            accept(target, from);
        });
    }
    return result;
}

}  // namespace vicinity::detail
