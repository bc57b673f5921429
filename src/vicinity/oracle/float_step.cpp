#include <algorithm>
#include <cmath>

#include "vicinity/oracle/box.hpp"
#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {

double float_step(double magnitude) {
    // Denormals are spaced like the least normal binade.
    return std::ldexp(0x1p-23, std::ilogb(std::max(std::abs(magnitude), 0x1p-126)));
}

float pair_tolerance(Corners a, Corners b, float least) {
    const float largest = std::max(Box(a).magnitude(), Box(b).magnitude());
    return std::max(least, static_cast<float>(4 * float_step(largest)));
}

}  // namespace vicinity::oracle
