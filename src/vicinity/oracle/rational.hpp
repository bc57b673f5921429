#pragma once

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {

/// `within_reach` with no shortcut: `comparable_distance` on rationals.
bool within_reach_on_rationals(const Opening& opening, model::Point centre, float radius);

}  // namespace vicinity::oracle
