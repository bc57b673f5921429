#pragma once

#include "vicinity/core/detail/nearest_point.hpp"

namespace vicinity::detail {

template <class Polygon>
struct NearestOf {
    std::optional<Polygon> polygon;
    NearestPoint point{};
    double score = std::numeric_limits<double>::infinity();
};

/// `for_each(box, visit)` calls `visit(polygon, its box)` for the ground that meets a box, until that gives
/// false. `measure(polygon, its box, bound)` gives its `NearestOf`, or any score past the bound if its own
/// is. Of two that tie, the one that is visited first is taken.
template <MeshView View, class ForEach, class Measure>
auto nearest_among(const View& view, const Vec3& centre, const Vec3& extents, ForEach for_each,
                   Measure measure) {
    NearestOf<typename View::Polygon> best;
    NearestOf<typename View::Polygon> underfoot;
    // A measure in floats may be a few of their steps too low.
    const double rounding = 0x1p-20 * (std::abs(double{centre.x}) + std::abs(centre.y) + std::abs(centre.z));
    double reach = std::numeric_limits<double>::infinity();
    const auto consider = [&](typename View::Polygon polygon, const Space& box) {
        const double level = box.level_gap_squared(centre);
        const double rise = std::max(0.0, box.y.gap(centre.y) - (level == 0 ? view.climb(polygon) : 0));
        if (level + rise * rise > reach * reach || !view.passes(polygon)) return true;
        const bool is_known = underfoot.polygon && view.key(*underfoot.polygon) == view.key(polygon);
        const auto found = is_known ? underfoot : measure(polygon, box, reach * reach);
        if (found.score > reach * reach) return true;
        if (best.polygon && !(found.score < best.score)) return true;
        best = found;
        if (best.score > 0) reach = std::min(reach, std::sqrt(best.score) * 1.00001 + rounding);
        return best.score > 0;
    };
    // Ground that is straight above or below nearly always settles it, or else rules out most of the rest.
    for_each(Space::around(centre, {0, extents.y, 0}), consider);
    if (best.score == 0) return best;
    underfoot = std::exchange(best, {});
    const auto level_reach = static_cast<float>(std::min(reach * 1.001, 3e38));
    for_each(Space::around(centre,
                           {std::min(extents.x, level_reach), extents.y, std::min(extents.z, level_reach)}),
             consider);
    // Its measure may be so far below its box's that the second look has passed it over.
    return best.polygon ? best : underfoot;
}

}  // namespace vicinity::detail
