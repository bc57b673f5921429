#pragma once

#include <cstdint>
#include <utility>

#include "vicinity/core/detail/search.hpp"
#include "vicinity/core/node_pool.hpp"

namespace vicinity::detail {

/// The memory of a query that spreads through openings: a node for each polygon that it reaches.
template <class Key, class Polygon, std::size_t Nodes = std::dynamic_extent>
struct FloodScratch {
    struct Reached {
        Polygon polygon;
        double priority;              ///< the least goes first
        std::uint32_t parent;         ///< its index in the pool; 0 for the start
        std::uint32_t place_in_heap;  ///< from 1; 0 if it is not there
    };
    using Pool = NodePool<Key, Reached, std::uint32_t, Nodes, derived_extent(Nodes, buckets_for)>;
    using Node = typename Pool::Node;

    constexpr FloodScratch() = default;
    explicit FloodScratch(std::size_t nodes) : reached(*Pool::create(nodes, buckets_for(nodes))) {
        reserve(heap, nodes);
    }

    Pool reached;
    UnwrittenStorage<Node*, Nodes> heap;
};

/// Nodes that wait their turn, by priority.
template <class Node>
class NearestFirst {
public:
    explicit NearestFirst(Node** room) noexcept : heap_(room) {}

    /// Adds the node, or moves it up if it is there already. Its priority may only have fallen.
    void put(Node& node) noexcept {
        std::uint32_t place = node.payload.place_in_heap != 0 ? node.payload.place_in_heap : ++size_;
        for (; place > 1 && is_nearer(node, at(place / 2)); place /= 2) set(place, at(place / 2));
        set(place, node);
    }

    /// Null if there is none.
    Node* take() noexcept {
        if (size_ == 0) return nullptr;
        Node& nearest = at(1);
        Node& last = at(size_--);
        std::uint32_t place = 1;
        for (std::uint32_t child = 2; child <= size_; child = 2 * place) {
            if (child < size_ && is_nearer(at(child + 1), at(child))) ++child;
            if (!is_nearer(at(child), last)) break;
            set(place, at(child));
            place = child;
        }
        set(place, last);
        nearest.payload.place_in_heap = 0;
        return &nearest;
    }

private:
    /// Of two that tie, the older, so that the order does not depend on what else is waiting.
    static bool is_nearer(const Node& a, const Node& b) noexcept {
        return std::pair(a.payload.priority, &a) < std::pair(b.payload.priority, &b);
    }
    Node& at(std::uint32_t place) const noexcept { return *heap_[place - 1]; }
    void set(std::uint32_t place, Node& node) noexcept {
        heap_[place - 1] = &node;
        node.payload.place_in_heap = place;
    }

    Node** heap_;
    std::uint32_t size_ = 0;
};

}  // namespace vicinity::detail
