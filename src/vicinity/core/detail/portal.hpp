#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "vicinity/core/detail/attributes.hpp"
#include "vicinity/core/detail/exact.hpp"
#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/mesh.hpp"

// Portal points, for Detour's getPortalPoints: the part of an edge that a link leads through. Both meshes get
// theirs here.
namespace vicinity::detail {

/// A link gives the open part of its edge in this many steps.
inline constexpr std::uint8_t edge_steps = 255;

/// A portal before rounding: the edge from `a` to `b`, open from step `from` to step `to`.
/// The query measures this, since rounded ends would make answers depend on where the world lies.
struct ExactPortal {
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

    Portal ends() const noexcept { return {point_at(from), point_at(to)}; }
};

/// Of a link between ground polygons. Its limits count only across a tile's border.
inline ExactPortal portal_on_edge(const Vec3& a, const Vec3& b, std::uint8_t side, std::uint8_t from,
                                  std::uint8_t to) noexcept {
    return side == Tile::no_side ? ExactPortal{a, b, 0, edge_steps} : ExactPortal{a, b, from, to};
}

/// Of a link from or to an off-mesh connection.
inline ExactPortal portal_at_landing(const Vec3& landing) noexcept {
    return {landing, landing, 0, edge_steps};
}

VICINITY_RARE inline bool exactly_in_reach(const ExactPortal& portal, const Vec3& centre,
                                           float radius) noexcept {
    // Every length is taken times 255, which makes the portal's ends exact.
    const ExactVec start = exact_difference(portal.a, centre);
    const ExactVec edge = exact_difference(portal.b, portal.a);
    const auto point_at = [&](std::uint8_t step) {
        return ExactVec{start.x.mix(edge_steps, edge.x, step), start.z.mix(edge_steps, edge.z, step)};
    };
    const ExactVec left = point_at(portal.from);
    const ExactVec right = point_at(portal.to);
    const Exact<> reach = Exact<>(radius).mix(edge_steps, Exact<>(0), 0);
    const auto reaches = [&reach](const ExactVec& end) { return dot(end, end).compare(reach * reach) <= 0; };

    if (dot(left, edge).sign() >= 0) return reaches(left);
    if (dot(right, edge).sign() <= 0) return reaches(right);
    return compare_distance(cross(left, edge), edge, reach) <= 0;
}

/// Whether some point of the portal is no farther than `radius` from `centre`. Exact.
inline bool in_reach(const ExactPortal& portal, const Vec3& centre, float radius) noexcept {
    const double to_x = double{centre.x} - portal.a.x;
    const double to_z = double{centre.z} - portal.a.z;
    const double edge_x = double{portal.b.x} - portal.a.x;
    const double edge_z = double{portal.b.z} - portal.a.z;
    const double length_squared = edge_x * edge_x + edge_z * edge_z;

    // Far below the square of any difference of floats: it only keeps an empty edge from dividing by zero.
    constexpr double tiny = 0x1p-400;
    constexpr double step = 1.0 / edge_steps;
    const double along = (to_x * edge_x + to_z * edge_z) / (length_squared + tiny);
    const double nearest = std::min(std::max(along, portal.from * step), portal.to * step);
    const double gap_x = to_x - nearest * edge_x;
    const double gap_z = to_z - nearest * edge_z;
    const double radius_squared = double{radius} * radius;
    const double excess = gap_x * gap_x + gap_z * gap_z - radius_squared;

    // A dozen roundings of 2^-53, on lengths of at most the distance plus the edge.
    if (std::abs(excess) > 0x1p-44 * (radius_squared + length_squared)) return excess < 0;
    return exactly_in_reach(portal, centre, radius);
}

}  // namespace vicinity::detail
