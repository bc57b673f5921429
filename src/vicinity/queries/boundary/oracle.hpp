#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

/// `neighbourhood` is the right one, in order, or as much of it as was searched. Fine print: the walls are
/// those of the walls query, and the polygons fill their room, the walls' owners first and the rest in order.
Ruling rule_on_boundary(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                        const Strictness& strictness, std::span<const model::Ref> neighbourhood);

}  // namespace vicinity::oracle
