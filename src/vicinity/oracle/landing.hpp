#pragma once

#include <cstdint>
#include <optional>

#include "vicinity/model/tile.hpp"

// Where an end of an off-mesh connection meets the ground.
namespace vicinity::oracle {

struct Landing {
    std::uint32_t polygon = 0;
    model::Point point;
};

struct LandingRuling {
    std::optional<Landing> landing;
    bool too_close_to_call = false;
};

/// Gives `claimed` back if the contract allows it, ties and rounding included, and else the best landing.
LandingRuling rule_on_landing(const model::Tile& ground, model::Point end, float radius, float climb,
                              const std::optional<Landing>& claimed);

}  // namespace vicinity::oracle
