#pragma once

#include "vicinity/oracle/ruling.hpp"
#include "vicinity/oracle/surface.hpp"

namespace vicinity::oracle {

/// Those of its detail mesh. An off-mesh connection is one triangle of no area.
std::vector<Triangle> triangles_of(const Ground& ground, const model::Node& node);

/// Fine print: inside the polygon, the height is good to a few float steps and not just to the tolerance.
Ruling rule_on_height(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                      const Strictness& strictness);

}  // namespace vicinity::oracle
