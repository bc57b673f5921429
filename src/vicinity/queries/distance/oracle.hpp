#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// Fine print: remnants clearly shorter than the tolerance and edges of no length are not walls, and a centre
/// that is on a wall, or was moved onto one, gets the inward normal of a wall through it.
Ruling rule_on_distance(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                        const Strictness& strictness);

}  // namespace vicinity::oracle
