#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vicinity/model/graph.hpp"

// Places of a level to ask from.
namespace vicinity::generate {

struct Probe {
    std::size_t node;  ///< its index in the graph
    model::Point centre;
};

/// For each ground polygon: its middle, a point just inside each corner, and one just inside each edge that
/// crosses a tile border.
std::vector<Probe> probe_everywhere(const model::Graph& graph, float radius);

/// Each at a random point of a random ground polygon. A seed gives the same ones on every platform.
std::vector<Probe> probe_at_random(const model::Graph& graph, std::uint64_t count, std::uint64_t seed);

}  // namespace vicinity::generate
