#include <algorithm>
#include <cmath>

#include "vicinity/oracle/geometry.hpp"
#include "vicinity/oracle/rational.hpp"

namespace vicinity::oracle {

double distance(const Opening& opening, model::Point centre) {
    const auto offset = [&](float model::Point::* axis, int step) {
        const double a = double{opening.a.*axis} - centre.*axis;
        const double b = double{opening.b.*axis} - centre.*axis;
        return (a * (255 - step) + b * step) / 255;
    };
    const double px = offset(&model::Point::x, opening.from);
    const double pz = offset(&model::Point::z, opening.from);
    const double qx = offset(&model::Point::x, opening.to);
    const double qz = offset(&model::Point::z, opening.to);
    const double ex = qx - px;
    const double ez = qz - pz;
    if (px * ex + pz * ez >= 0) return std::sqrt(px * px + pz * pz);
    if (qx * ex + qz * ez <= 0) return std::sqrt(qx * qx + qz * qz);
    return std::abs(px * ez - pz * ex) / std::sqrt(ex * ex + ez * ez);
}

bool within_reach(const Opening& opening, model::Point centre, float radius) {
    // Moving a segment's ends moves its distance no farther, and `distance` rounds a dozen times, each by
    // 1e-16 of these lengths at most. Squares of floats neither overflow nor vanish in a double.
    const double lengths =
        std::abs(double{opening.a.x} - centre.x) + std::abs(double{opening.a.z} - centre.z) +
        std::abs(double{opening.b.x} - centre.x) + std::abs(double{opening.b.z} - centre.z);
    const double excess = distance(opening, centre) - radius;
    if (std::abs(excess) >= 1e-12 * lengths) return excess <= 0;
    return radius >= 0 && within_reach_on_rationals(opening, centre, radius);
}

}  // namespace vicinity::oracle
