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

/// Many buckets a node, so that a chain of two is rare; but few for the scratch that lives on the stack.
constexpr std::size_t buckets_for(std::size_t nodes) noexcept {
    return std::bit_ceil(std::clamp<std::size_t>(2 * nodes, nodes < 32 ? 1 : 1024, max_search_nodes));
}

/// Marks a scratch while a query works in it, since a filter may start another.
class InUse {
public:
    explicit InUse(bool& flag) noexcept : flag_(flag) { flag_ = true; }
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse() { flag_ = false; }

private:
    bool& flag_;
};

/// Whether a query's arguments make sense, apart from its start. Parents are optional.
constexpr bool is_valid_request(const Vec3& centre, float radius, std::size_t refs,
                                std::size_t parents) noexcept {
    return is_finite(centre) && is_length(radius) && (parents == 0 || parents >= refs);
}

/// How many links a cursor queues before it waits for them all to be taken.
inline constexpr std::size_t queue_length = 128;

/// The neighbourhood search, on any kind of mesh.
///
/// Mispredicted branches are most of its time, so it is one flat loop over links: those that may be open are
/// queued without branching, and are tested as they come out. That is the order of the contract.
///
/// The cursor knows the mesh, holds the queue, and stands on one link at a time; at first, on the start.
///   key(), ref(), parent()  of the polygon that the link leads to
///   admit(node)             false if that polygon overlaps one admitted before
///   expand(node)            queues a node's links, if it was admitted; false if some must wait for room
///   advance()               moves to the next queued link; false if there is none
///   is_open()               whether the link is within reach, and leads to ground that the filter allows
///   rewind()                makes room in the empty queue
template <class Cursor, class Pool, class Ref>
Neighbourhood search(Cursor& cursor, Pool& pool, std::span<Ref> refs, Ref* parents) {
    pool.clear();
    auto* const nodes = pool.nodes().data();
    std::size_t count = 0;
    std::size_t closed = 0;
    std::size_t expanded = 0;
    const auto catch_up = [&] {
        while (expanded < closed && cursor.expand(nodes[expanded])) ++expanded;
    };

    for (;;) {
        auto* const node = pool.get(cursor.key());
        if (node == nullptr) [[unlikely]]
            return {count, Status::out_of_nodes};
        if (pool.size() != closed) {
            if (cursor.admit(*node)) {
                if (count == refs.size()) return {count, Status::buffer_too_small};
                refs[count] = cursor.ref();
                if (parents != nullptr) parents[count] = cursor.parent();
                ++count;
            }
            if (expanded == closed++ && cursor.expand(*node)) ++expanded;
        }
        do {
            while (!cursor.advance()) {
                if (expanded == closed) return {count, Status::ok};
                cursor.rewind();
                catch_up();
            }
        } while (!cursor.is_open());
    }
}

}  // namespace vicinity::detail
