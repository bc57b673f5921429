#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// Judges the ray from `question.centre` to `question.end`. With `area_costs`, one for each area, the answer
/// has a cost and a hit has its edge; without, either may be missing.
Ruling rule_on_ray(Ground& ground, const model::Question& question, std::span<const float> area_costs,
                   const model::WalkAnswer& answer, const Strictness& strictness);

/// The same, once the start is known to be valid. It takes a connection for a polygon with no opening.
Ruling rule_from_polygon(Ground& ground, const model::Node& start, const model::Question& question,
                         std::span<const float> area_costs, const model::WalkAnswer& answer,
                         const Strictness& strictness);

}  // namespace vicinity::oracle
