#pragma once

#include "vicinity/oracle/landing.hpp"

// Landings by a Detour. It works in floats, takes heights from the detail mesh, and finds its candidates by
// boxes that may be coarse.
namespace vicinity::oracle {

/// The contract's ruling, unless one of those explains another claim, which then stands as too close to call.
/// Stock is known to omit a landing if its best candidate lies beyond the radius, or if the end is within the
/// climb of a polygon's detail mesh but not of its corners.
LandingRuling rule_on_float_landing(const model::Tile& ground, const ConnectionEnd& end,
                                    const std::optional<Landing>& claimed);

/// These two allow for rounding.
bool may_move_to(model::Point end, model::Point moved, float radius);
bool may_lie_on(const model::Polygon& polygon, model::Point point);

}  // namespace vicinity::oracle
