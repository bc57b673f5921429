#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "vicinity/core/classic.hpp"
#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/node_pool.hpp"

namespace vicinity::detail {

// The arithmetic is compiled into the library, out of reach of a caller's floating-point options.
Portal classic_portal(const ExactPortal& exact) noexcept;
bool classic_in_reach(const Portal& portal, const Vec3& centre, float radius) noexcept;

/// Stock Detour's search.
template <MeshView View, class Out>
Neighbourhood classic_search(const View& view, typename View::Ref start, const Vec3& centre, float radius,
                             std::span<Out> refs, Out* parents) {
    using Ref = typename View::Ref;
    using Polygon = typename View::Polygon;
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
        if (queue_tail - queue_head < most_queued) queue[queue_tail++] = ref;
    };

    const auto overlaps_stored = [&](const Polygon& from, const Polygon& target) {
        std::array<Vec3, max_corners> room_a;
        std::array<Vec3, max_corners> room_b;
        const std::span<const Vec3> corners = view.corners(target, room_a);
        return std::any_of(refs.data(), refs.data() + result.count, [&](Out stored) {
            const auto other = static_cast<Ref>(stored);
            const bool is_sibling = first_link(view, from, other) != nullptr;
            return !is_sibling &&
                   classic::polygons_overlap(corners, view.corners(view.polygon(other), room_b));
        });
    };

    closed.get(start)->payload = true;
    accept(start, 0);
    while (queue_head != queue_tail) {
        const Ref parent = queue[queue_head++];
        const Polygon from = view.polygon(parent);
        for (const auto& link : view.links(from)) {
            const Ref ref = view.target(link);
            auto* const node = ref == 0 ? nullptr : closed.get(ref);
            if (node == nullptr || node->payload) continue;
            const Polygon target = view.polygon(ref);
            if (!view.is_open(target)) continue;
            const ExactPortal exact = view.portal(from, *first_link(view, from, ref));
            if (!classic_in_reach(classic_portal(exact), centre, radius)) continue;
            node->payload = true;
            if (!overlaps_stored(from, target)) accept(ref, parent);
        }
    }
    return result;
}

}  // namespace vicinity::detail
