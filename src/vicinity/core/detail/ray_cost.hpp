#pragma once

#include <cmath>
#include <optional>

#include "vicinity/core/detail/plane.hpp"

namespace vicinity::detail {

/// One polygon's part of a ray, to be priced.
template <class Polygon>
struct RayPart {
    Vec3 from;
    Vec3 to;
    std::optional<Polygon> previous;
    Polygon polygon;
    std::optional<Polygon> next;  ///< at a clear ray's end, the polygon itself
};

/// As Detour's own filter has it: the length, y included, times the area's cost.
template <class Polygon>
double cost_of(const RayPart<Polygon>& part, float area_cost) noexcept {
    const Spot level = spot_of(part.to) - spot_of(part.from);
    const double rise = double{part.to.y} - part.from.y;
    return std::sqrt(dot(level, level) + rise * rise) * area_cost;
}

}  // namespace vicinity::detail
