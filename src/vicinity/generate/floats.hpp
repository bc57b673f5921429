#pragma once

#include <cmath>
#include <cstdlib>
#include <limits>

namespace vicinity::generate {

/// The float that lies `steps` floats from `value`, or the nearest finite one.
inline float nudged(float value, int steps) {
    constexpr float largest = std::numeric_limits<float>::max();
    for (int i = 0; i < std::abs(steps); ++i) value = std::nextafter(value, steps < 0 ? -largest : largest);
    return value;
}

}  // namespace vicinity::generate
