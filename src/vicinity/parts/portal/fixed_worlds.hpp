#pragma once

#include <vector>

#include "vicinity/check/target.hpp"

// Small worlds that each put one thing to a linker.
namespace vicinity::parts {

std::vector<model::Body> fixed_link_worlds();

/// Nothing for a linker that has no limits.
std::vector<check::Capacity> measure_linker(const subjects::Subject& subject);

}  // namespace vicinity::parts
