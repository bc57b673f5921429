#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// Fine print: every wall has a length, a whole edge is listed bit for bit however short, no remnant is
/// clearly shorter than the tolerance, and no opening is too short to list.
Ruling rule_on_walls(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                     const Strictness& strictness);

}  // namespace vicinity::oracle
