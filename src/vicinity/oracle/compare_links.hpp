#pragma once

#include <span>
#include <vector>

#include "vicinity/oracle/expected_link.hpp"
#include "vicinity/oracle/linker.hpp"

namespace vicinity::oracle {

/// Holds the links that a subject claims for `node` to the expected. Fills in the node's right links, and
/// adds a fault for each difference.
void compare_links(std::span<const ExpectedLink> expected, std::span<const model::Link> claimed,
                   Precision precision, model::Node& node, std::vector<LinkFault>& faults);

}  // namespace vicinity::oracle
