#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vicinity::parts {

/// `flips[input bit][output bit]` is the chance that flipping the one flips the other.
std::string draw_avalanche(const std::vector<std::vector<double>>& flips, std::string_view title);

}  // namespace vicinity::parts
