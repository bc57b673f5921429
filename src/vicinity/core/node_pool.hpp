#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include "vicinity/core/detail/storage.hpp"
#include "vicinity/core/hash.hpp"

namespace vicinity {

/// How many nodes one ref can have.
inline constexpr unsigned node_states = 4;

/// A fixed number of search nodes, keyed by (ref, state) and found through the ref's hash.
///
/// `Ref` is std::uint32_t, std::uint64_t, or any type with `==` and a `hash_ref`. Nodes are numbered from 1
/// in the order taken, and stay where they are. Only `create` allocates; given `Capacity` and `Buckets`, the
/// pool is default-constructed and never does.
template <class Ref, class Payload, class Index = std::uint16_t, std::size_t Capacity = std::dynamic_extent,
          std::size_t Buckets = std::dynamic_extent>
class NodePool {
    static_assert(std::is_unsigned_v<Index> && sizeof(Index) <= 4);

public:
    struct Node {
        Ref ref;
        Payload payload;
        std::uint8_t state;
    };

    static constexpr std::size_t max_capacity = std::numeric_limits<Index>::max();
    static constexpr std::size_t max_buckets = std::size_t{1} << 24;

    /// None unless the capacity is 1 to `max_capacity` and `buckets` is a power of two up to `max_buckets`.
    static std::optional<NodePool> create(std::size_t capacity, std::size_t buckets)
        requires(Capacity == std::dynamic_extent)
    {
        if (!possible(capacity, buckets)) return std::nullopt;
        return NodePool(capacity, buckets);
    }

    constexpr NodePool() noexcept
        requires(Capacity != std::dynamic_extent)
    {
        static_assert(possible(Capacity, Buckets));
    }

    /// The key's node, or else a new one with a zeroed payload. Null if the key is new and the pool is
    /// full, or if there is no such state.
    Node* get(Ref ref, std::uint8_t state = 0) noexcept {
        Stamp& head = heads_[bucket_of(ref)];
        const std::size_t first = index_in(head);
        if (Node* const found = walk(first, ref, state)) return found;
        if (size_ == capacity() || state >= node_states) return nullptr;

        Node& node = nodes_[size_];
        node.ref = ref;
        node.payload = Payload{};
        node.state = state;
        next_[size_] = static_cast<Index>(first);
        head = static_cast<Stamp>(cleared_ + ++size_);
        return &node;
    }

    /// Null if the key has no node.
    Node* find(Ref ref, std::uint8_t state = 0) noexcept {
        return walk(index_in(heads_[bucket_of(ref)]), ref, state);
    }

    /// Writes the ref's nodes, newest first, as far as they fit, and says how many it wrote.
    std::size_t find_all(Ref ref, std::span<Node*> found) noexcept {
        std::size_t count = 0;
        for (std::size_t i = index_in(heads_[bucket_of(ref)]); i != 0 && count < found.size();
             i = next_[i - 1]) {
            if (nodes_[i - 1].ref == ref) found[count++] = &nodes_[i - 1];
        }
        return count;
    }

    /// 0 for null.
    Index index_of(const Node* node) const noexcept {
        return node == nullptr ? Index{0} : static_cast<Index>(node - nodes_.data() + 1);
    }

    /// Null for 0, and for an index that has not been taken.
    Node* at(std::size_t index) noexcept { return index - 1 < size_ ? &nodes_[index - 1] : nullptr; }

    /// The nodes taken, oldest first.
    std::span<Node> nodes() noexcept { return {nodes_.data(), size_}; }

    /// The newest node of a bucket, and the one after a node in its chain; 0 where there is none.
    Index first_in(std::size_t bucket) const noexcept { return static_cast<Index>(index_in(heads_[bucket])); }
    Index next_after(std::size_t index) const noexcept { return next_[index - 1]; }

    /// Takes constant time, however large the pool.
    void clear() noexcept {
        cleared_ = static_cast<Stamp>(cleared_ + size_);
        size_ = 0;
        if (cleared_ > std::numeric_limits<Stamp>::max() - capacity()) {
            std::fill(heads_.begin(), heads_.end(), Stamp{0});
            cleared_ = 0;
        }
    }

    std::size_t size() const noexcept { return size_; }
    std::size_t capacity() const noexcept { return next_.size(); }
    std::size_t bucket_count() const noexcept { return heads_.size(); }

private:
    // A bucket's head counts every node ever taken, so one from before the last `clear` reads as empty.
    using Stamp = std::conditional_t<sizeof(Index) == 1, std::uint16_t, std::uint32_t>;

    static constexpr bool possible(std::size_t capacity, std::size_t buckets) noexcept {
        return capacity >= 1 && capacity <= max_capacity && std::has_single_bit(buckets) &&
               buckets <= max_buckets;
    }

    NodePool(std::size_t capacity, std::size_t buckets)
        : nodes_(capacity), next_(capacity), heads_(buckets) {}

    std::size_t bucket_of(Ref ref) const noexcept { return hash_ref(ref) & (heads_.size() - 1); }
    std::size_t index_in(Stamp head) const noexcept { return std::max(head, cleared_) - cleared_; }

#if defined(__GNUC__) && !defined(__clang__)
// GCC cannot see that a chain has only nodes that have been written.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
    Node* walk(std::size_t index, Ref ref, std::uint8_t state) noexcept {
        for (; index != 0; index = next_[index - 1]) {
            Node& node = nodes_[index - 1];
            if (node.ref == ref && node.state == state) return &node;
        }
        return nullptr;
    }

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

    detail::UnwrittenStorage<Node, Capacity> nodes_;
    detail::Storage<Index, Capacity> next_{};
    detail::Storage<Stamp, Buckets> heads_{};
    Stamp cleared_ = 0;
    std::size_t size_ = 0;
};

}  // namespace vicinity

#endif
