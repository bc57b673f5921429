#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "vicinity/model/point.hpp"

namespace vicinity::oracle {

/// What a node pool must do, with a map for its table. Nodes are numbered from 1 as they are taken.
class PoolModel {
public:
    /// Whether a pool with 16-bit indices can have this shape: 1 to 65,535 nodes, and a power of two of
    /// buckets, at most 2^24.
    static bool possible(std::uint32_t capacity, std::uint32_t buckets);

    explicit PoolModel(std::uint32_t capacity) : capacity_(capacity) {}

    /// These two give a node's number, or 0 for none.
    std::uint32_t get(model::Ref ref, std::uint8_t state);
    std::uint32_t find(model::Ref ref, std::uint8_t state) const;

    /// Every state's node for this ref, newest first.
    std::vector<std::uint32_t> find_all(model::Ref ref) const;

    void clear() { numbers_.clear(); }
    std::uint32_t size() const { return static_cast<std::uint32_t>(numbers_.size()); }

private:
    std::uint32_t capacity_;
    std::map<std::pair<model::Ref, std::uint8_t>, std::uint32_t> numbers_;
};

}  // namespace vicinity::oracle
