#pragma once

#include <span>
#include <vector>

#include "vicinity/oracle/expected_link.hpp"
#include "vicinity/oracle/linker.hpp"

namespace vicinity::oracle {

/// Holds the links that a subject claims for `node` to the expected ones. Fills in the node's right links,
/// and adds each difference to the verdict: as a fault or, if rounding could have made it, as an abstention.
void compare_links(std::span<const ExpectedLink> expected, std::span<const model::Link> claimed,
                   model::Node& node, LinkVerdict& verdict);

}  // namespace vicinity::oracle
