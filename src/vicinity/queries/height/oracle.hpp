#pragma once

#include "vicinity/oracle/ground.hpp"

namespace vicinity::oracle {

/// Fine print: inside the polygon, the height is good to a few float steps and not just to the tolerance.
Ruling rule_on_height(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                      const Strictness& strictness);

}  // namespace vicinity::oracle
