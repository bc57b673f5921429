#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "vicinity/core/detail/attributes.hpp"
#include "vicinity/core/detail/exact.hpp"
#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

/// A link gives the open part of its edge in this many steps.
inline constexpr std::uint8_t edge_steps = 255;

/// A portal before rounding: the edge from `a` to `b`, open from step `from` to step `to`.
/// The query measures this, since rounded ends would make answers depend on where the world lies.
struct Opening {
    Vec3 a;
    Vec3 b;
    std::uint8_t from;
    std::uint8_t to;

    /// The edge's own ends come out exactly.
    Vec3 point_at(std::uint8_t step) const noexcept {
        const auto between = [step](double first, double last) {
            return rounded((first * (edge_steps - step) + last * step) / edge_steps);
        };
        return {between(a.x, b.x), between(a.y, b.y), between(a.z, b.z)};
    }
};

VICINITY_RARE inline bool exactly_in_reach(const Opening& opening, const Vec3& centre,
                                           float radius) noexcept {
    // Every length is taken times 255, which makes the opening's ends exact.
    const ExactVec start = exact_difference(opening.a, centre);
    const ExactVec edge = exact_difference(opening.b, opening.a);
    const auto point_at = [&](std::uint8_t step) {
        return ExactVec{start.x.mix(edge_steps, edge.x, step), start.z.mix(edge_steps, edge.z, step)};
    };
    const ExactVec left = point_at(opening.from);
    const ExactVec right = point_at(opening.to);
    const Exact<> reach = Exact<>(radius).mix(edge_steps, Exact<>(0), 0);
    const auto reaches = [&reach](const ExactVec& end) { return dot(end, end).compare(reach * reach) <= 0; };

    if (dot(left, edge).sign() >= 0) return reaches(left);
    if (dot(right, edge).sign() <= 0) return reaches(right);
    return compare_distance(cross(left, edge), edge, reach) <= 0;
}

/// Whether some point of the opening is no farther than `radius` from `centre`. Exact.
inline bool in_reach(const Opening& opening, const Vec3& centre, float radius) noexcept {
    const double to_x = double{centre.x} - opening.a.x;
    const double to_z = double{centre.z} - opening.a.z;
    const double edge_x = double{opening.b.x} - opening.a.x;
    const double edge_z = double{opening.b.z} - opening.a.z;
    const double length_squared = edge_x * edge_x + edge_z * edge_z;

    // Far below the square of any difference of floats: it only keeps an empty edge from dividing by zero.
    constexpr double tiny = 0x1p-400;
    constexpr double step = 1.0 / edge_steps;
    const double along = (to_x * edge_x + to_z * edge_z) / (length_squared + tiny);
    const double nearest = std::min(std::max(along, opening.from * step), opening.to * step);
    const double gap_x = to_x - nearest * edge_x;
    const double gap_z = to_z - nearest * edge_z;
    const double radius_squared = double{radius} * radius;
    const double excess = gap_x * gap_x + gap_z * gap_z - radius_squared;

    // A dozen roundings of 2^-53, on lengths of at most the distance plus the edge.
    if (std::abs(excess) > 0x1p-44 * (radius_squared + length_squared)) return excess < 0;
    return exactly_in_reach(opening, centre, radius);
}

}  // namespace vicinity::detail
