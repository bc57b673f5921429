#pragma once

#include <span>
#include <vector>

#include "vicinity/oracle/linker.hpp"
#include "vicinity/oracle/proposal.hpp"

namespace vicinity::oracle {

/// Holds the links that a subject claims for `node` to the proposals. Fills in the node's right links, and
/// adds a fault for each difference.
void audit_links(std::span<const Proposal> proposals, std::span<const scene::Link> claimed,
                 Precision precision, scene::Node& node, std::vector<LinkFault>& faults);

}  // namespace vicinity::oracle
