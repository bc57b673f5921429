#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/status.hpp"

namespace vicinity::detail {

/// The most nodes that a scratch can have.
inline constexpr std::size_t max_search_nodes = std::size_t{1} << 24;

/// Many buckets a node, so that a chain of two is rare.
constexpr std::size_t buckets_for(std::size_t nodes) noexcept {
    return std::bit_ceil(std::clamp<std::size_t>(4 * nodes, 1024, max_search_nodes));
}

/// Whether a query's arguments make sense, apart from its start. Parents are optional.
constexpr bool is_valid_request(const Vec3& centre, float radius, std::size_t refs,
                                std::size_t parents) noexcept {
    return is_finite(centre) && is_length(radius) && (parents == 0 || parents >= refs);
}

/// The neighbourhood search, on any kind of mesh. The pool holds the start and nothing else. It is also the
/// queue, since polygons are closed in the order in which they must be judged and expanded.
///
/// The walker knows the mesh:
///   admit(node)   false if the polygon overlaps one that was admitted before
///   expand(node)  closes the targets of its open links, in link order; false if the pool ran out
///   ref_of(node)
/// A node's payload has `parent`, a node's index or 0, and `dropped`.
template <class Walker, class Pool, class Ref>
Neighbourhood search(Walker& walker, Pool& pool, std::span<Ref> refs, Ref* parents) noexcept {
    auto* const nodes = pool.nodes().data();
    std::size_t count = 0;
    std::size_t expanded = 0;
    bool out_of_nodes = false;

    for (std::size_t judged = 0; judged < pool.size();) {
        auto& node = nodes[judged++];
        if (walker.admit(node)) {
            if (count == refs.size()) return {count, Status::buffer_too_small};
            refs[count] = walker.ref_of(node);
            if (parents != nullptr) {
                parents[count] =
                    node.payload.parent == 0 ? Ref{} : walker.ref_of(nodes[node.payload.parent - 1]);
            }
            ++count;
        } else {
            node.payload.dropped = true;
        }

        // Expanding waits while the polygons already closed are enough to overfill the buffer.
        for (; expanded < judged && pool.size() - judged + count <= refs.size() && !out_of_nodes;
             ++expanded) {
            if (!nodes[expanded].payload.dropped) out_of_nodes = !walker.expand(nodes[expanded]);
        }
    }
    return {count, out_of_nodes ? Status::out_of_nodes : Status::ok};
}

}  // namespace vicinity::detail
