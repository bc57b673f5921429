#include "vicinity/parts/node_pool/oracle.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace vicinity::oracle {

bool PoolModel::possible(std::uint32_t capacity, std::uint32_t buckets) {
    return capacity >= 1 && capacity <= 65535 && std::has_single_bit(buckets) && buckets <= (1U << 24);
}

std::uint32_t PoolModel::get(model::Ref ref, std::uint8_t state) {
    if (const std::uint32_t known = find(ref, state)) return known;
    if (size() == capacity_) return 0;
    numbers_.emplace(std::pair{ref, state}, size() + 1);
    return size();
}

std::uint32_t PoolModel::find(model::Ref ref, std::uint8_t state) const {
    const auto found = numbers_.find({ref, state});
    return found == numbers_.end() ? 0 : found->second;
}

std::vector<std::uint32_t> PoolModel::find_all(model::Ref ref) const {
    std::vector<std::uint32_t> all;
    for (auto node = numbers_.lower_bound({ref, 0}); node != numbers_.end() && node->first.first == ref;
         ++node) {
        all.push_back(node->second);
    }
    std::sort(all.begin(), all.end(), std::greater{});
    return all;
}

}  // namespace vicinity::oracle
