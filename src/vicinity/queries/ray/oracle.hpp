#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// Judges the ray from `question.centre` to `question.end`. With `area_costs`, one for each area, the answer
/// has a cost and a hit has its edge; without, either may be missing.
Ruling rule_on_ray(Ground& ground, const model::Question& question, std::span<const float> area_costs,
                   const model::WalkAnswer& answer, const Strictness& strictness);

}  // namespace vicinity::oracle
