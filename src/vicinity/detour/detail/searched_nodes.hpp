#pragma once

#include <DetourNode.h>

#include "vicinity/core/detail/wedge.hpp"
#include "vicinity/detour/detail/memory.hpp"

// Debug views draw a query's node pool after findDistanceToWall.
namespace vicinity::detail {

/// Puts a flood's nodes into the pool as far as they fit, as Detour's search leaves its own: closed, in the
/// middle of the opening from the parent, and with the length of the way there.
template <class Node>
VICINITY_APART VICINITY_FLATTEN void show_in_pool(const dtNavMeshQuery& query, std::span<Node> nodes,
                                                  const float* centre, dtNodePool& pool) {
    const DetourMeshView view(query, nullptr);
    pool.clear();
    dtNode* const start = pool.getNode(nodes[0].ref);
    if (start == nullptr) return;
    write(start->pos, to_vec3(centre));
    start->flags = DT_NODE_CLOSED;

    std::size_t count = 1;
    // A node that has found a better parent may be older than it, and waits for another round.
    for (bool is_any_waiting = true; std::exchange(is_any_waiting, false);) {
        for (const Node& node : nodes.subspan(1)) {
            const Node& parent = nodes[node.payload.parent];
            // As a rule, the two pools have the same order.
            const bool is_in_place =
                node.payload.parent < count && start[node.payload.parent].id == parent.ref;
            const dtNode* const before =
                is_in_place ? start + node.payload.parent : pool.findNode(parent.ref, 0);
            is_any_waiting |= before == nullptr;
            if (before == nullptr) continue;
            dtNode* const shown = pool.getNode(node.ref);
            if (shown == nullptr) return;
            if (shown->flags != 0) continue;

            const DetourMeshView::Polygon from = parent.payload.polygon;
            const ExactPortal way = from.portal_of(*first_link(view, from, node.ref));
            const Vec3 middle =
                point_between(way.a, way.b, static_cast<float>(way.from + way.to) / (2 * edge_steps));
            write(shown->pos, middle);
            shown->total = before->total + length_between(to_vec3(before->pos), middle);
            ++count;
            shown->pidx = pool.getNodeIdx(before) & 0xffffff;
            shown->flags = DT_NODE_CLOSED;
        }
    }
}

/// A memory that shows each flood in the query's pool.
template <class Memory>
struct ShownMemory {
    const Memory& memory;
    const dtNavMeshQuery& query;
    const float* centre;

    template <template <std::size_t> class Part, std::size_t NodesOnStack, class Work>
    auto run(Work work) const {
        return memory.template run<Part, NodesOnStack>([&](auto& scratch) {
            const auto found = work(scratch);
            show_in_pool(query, scratch.reached.nodes(), centre, *query.getNodePool());
            return found;
        });
    }
};

}  // namespace vicinity::detail
