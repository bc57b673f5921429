#pragma once

#include <DetourNode.h>

#include "vicinity/detour/detail/memory.hpp"

// Debug views draw a query's node pool after findDistanceToWall.
namespace vicinity::detail {

/// A memory that calls `watch(nodes)` after each flood.
template <class Memory, class Watch>
struct WatchedMemory {
    Memory memory;
    Watch watch;

    template <template <std::size_t> class Part, std::size_t NodesOnStack, class Work>
    auto run(Work work) const {
        return memory.template run<Part, NodesOnStack>([&](auto& scratch) {
            const auto found = work(scratch);
            watch(scratch.reached.nodes());
            return found;
        });
    }
};

/// Puts a flood's nodes into the pool as far as they fit, as Detour's search leaves its own: closed, in the
/// middle of the opening from the parent, and with the length of the way there.
template <class Node>
VICINITY_APART void show_in_pool(const dtNavMeshQuery& query, std::span<Node> nodes, const float* centre,
                                 dtNodePool& pool) {
    const DetourMeshView view(query, nullptr);
    pool.clear();
    dtNode* const start = pool.getNode(nodes[0].ref);
    if (start == nullptr) return;
    write(start->pos, to_vec3(centre));
    start->flags = DT_NODE_CLOSED;

    // A node that has found a better parent may be older than it, and waits for another round.
    for (bool is_any_waiting = true; std::exchange(is_any_waiting, false);) {
        for (const Node& node : nodes.subspan(1)) {
            const Node& parent = nodes[node.payload.parent];
            const dtNode* const before = pool.findNode(parent.ref, 0);
            is_any_waiting |= before == nullptr;
            if (before == nullptr) continue;
            dtNode* const shown = pool.getNode(node.ref);
            if (shown == nullptr) return;
            if (shown->flags != 0) continue;

            const DetourMeshView::Polygon from = parent.payload.polygon;
            const ExactPortal way = from.portal_of(*first_link(view, from, node.ref));
            const Vec3 middle = Edge{way.a, way.b}.point_at((way.from + way.to) / (2.0 * edge_steps));
            write(shown->pos, middle);
            shown->total = before->total + std::hypot(middle.x - before->pos[0], middle.y - before->pos[1],
                                                      middle.z - before->pos[2]);
            shown->pidx = pool.getNodeIdx(before) & 0xffffff;
            shown->flags = DT_NODE_CLOSED;
        }
    }
}

}  // namespace vicinity::detail
