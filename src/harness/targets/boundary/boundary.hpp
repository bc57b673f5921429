#pragma once

#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

Ruling rule_on_boundary(const Inquiry& asked);

/// The same, if these polygons are the neighbourhood.
Ruling rule_on_walls_of(const Inquiry& asked, std::span<const model::Ref> neighbourhood);

}  // namespace vicinity::oracle
