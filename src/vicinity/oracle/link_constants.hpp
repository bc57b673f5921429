#pragma once

#include <cstdint>
#include <string>

#include "vicinity/model/point.hpp"

// The contract's constants for links, and how messages spell a point.
namespace vicinity::oracle {

/// In world units: how far apart linked borders may lie, and how much of each end does not count.
inline constexpr double slack = 0.01F;

/// The `edge` of a link from the ground to an off-mesh polygon.
inline constexpr std::uint8_t no_edge = 0xff;

constexpr std::uint8_t opposite(std::uint8_t side) {
    return side == model::no_side ? side : static_cast<std::uint8_t>((side + 4) % 8);
}

std::string describe(model::Point point);

}  // namespace vicinity::oracle
