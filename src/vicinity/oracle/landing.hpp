#pragma once

#include <cstdint>
#include <optional>

#include "vicinity/model/tile.hpp"

// Where an end of an off-mesh connection meets the ground.
namespace vicinity::oracle {

struct ConnectionEnd {
    model::Point point;
    float radius = 0;
    float climb = 0;  ///< of its own tile
};

struct Landing {
    std::uint32_t polygon = 0;
    model::Point point;
};

struct LandingRuling {
    std::optional<Landing> landing;
    bool too_close_to_call = false;
    bool stock_may_omit = false;  ///< see float_landing.hpp
};

/// Gives `claimed` back if the contract allows it, ties and rounding included, and else the best landing.
/// With `any_point`, only the claim's polygon counts.
LandingRuling rule_on_landing(const model::Tile& ground, const ConnectionEnd& end,
                              const std::optional<Landing>& claimed, bool any_point = false);

}  // namespace vicinity::oracle
