#pragma once

#include "harness/generate/choices.hpp"
#include "harness/model/case.hpp"

namespace vicinity::node_pool {

model::Body generate_case(generate::Choices& choices);

struct ChainedNode {
    std::uint32_t index;
    model::Ref ref;
    std::uint8_t state;
};

/// The most of a pool that a picture has room for.
inline constexpr std::size_t buckets_drawn = 16;
inline constexpr std::size_t chain_drawn = 4;

/// `chains` are those of the first buckets. One that is longer than `chain_drawn` is cut short.
std::string draw_pool(const std::vector<std::vector<ChainedNode>>& chains, std::uint32_t nodes,
                      std::uint32_t buckets);

}  // namespace vicinity::node_pool
