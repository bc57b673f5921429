#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vicinity/oracle/expected_link.hpp"
#include "vicinity/oracle/linker.hpp"

// Whether two border edges are linked, and over what part.
namespace vicinity::oracle {

/// An edge in its border's own axes.
struct BorderEdge {
    std::uint32_t polygon = 0;
    std::uint8_t edge = 0;
    std::uint8_t side = 0;
    float across = 0;
    float first = 0;  ///< where its two vertices lie along the border
    float second = 0;
    float first_height = 0;
    float second_height = 0;
};

/// By polygon, then by edge.
std::vector<BorderEdge> border_edges(const model::Tile& tile);

struct Crossing {
    std::optional<ExpectedLink> due;  ///< its target is left for the caller
    bool too_close_to_call = false;
};

/// The edges are of opposite sides, and `climb` is that of the target's tile.
Crossing weigh_crossing(const BorderEdge& source, const BorderEdge& target, float climb, Precision precision);

}  // namespace vicinity::oracle
