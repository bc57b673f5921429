#pragma once

#include <bit>
#include <functional>
#include <map>

#include "harness/generate/choices.hpp"
#include "harness/model/case.hpp"

namespace vicinity::node_pool {

model::Body generate_case(generate::Choices& choices);

/// What a node pool must do, with a map for its table. Nodes are numbered from 1 as they are taken.
class PoolModel {
public:
    /// Whether a pool with 16-bit indices can have this shape.
    static bool possible(std::uint32_t capacity, std::uint32_t buckets) {
        return capacity >= 1 && capacity <= 65535 && std::has_single_bit(buckets) && buckets <= (1U << 24);
    }

    explicit PoolModel(std::uint32_t capacity) : capacity_(capacity) {}

    /// These two give a node's number, or 0 for none.
    std::uint32_t get(model::Ref ref, std::uint8_t state) {
        if (const std::uint32_t known = find(ref, state)) return known;
        if (size() == capacity_) return 0;
        numbers_.emplace(std::pair{ref, state}, size() + 1);
        return size();
    }

    std::uint32_t find(model::Ref ref, std::uint8_t state) const {
        const auto found = numbers_.find({ref, state});
        return found == numbers_.end() ? 0 : found->second;
    }

    /// Every state's node for this ref, newest first.
    std::vector<std::uint32_t> find_all(model::Ref ref) const {
        std::vector<std::uint32_t> all;
        for (auto node = numbers_.lower_bound({ref, 0}); node != numbers_.end() && node->first.first == ref;
             ++node) {
            all.push_back(node->second);
        }
        std::sort(all.begin(), all.end(), std::greater{});
        return all;
    }

    void clear() { numbers_.clear(); }
    std::uint32_t size() const { return static_cast<std::uint32_t>(numbers_.size()); }

private:
    std::uint32_t capacity_;
    std::map<std::pair<model::Ref, std::uint8_t>, std::uint32_t> numbers_;
};

}  // namespace vicinity::node_pool
