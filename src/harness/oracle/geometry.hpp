#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "harness/model/point.hpp"

// Plane geometry by Boost.Geometry. Every bool is exact for all finite floats, and y plays no part.
namespace vicinity::oracle {

using Corners = std::span<const model::Point>;

/// Bounds along the axes; empty at first.
struct Box {
    static constexpr float infinity = std::numeric_limits<float>::infinity();
    model::Point low{infinity, infinity, infinity};
    model::Point high{-infinity, -infinity, -infinity};

    Box() = default;
    explicit Box(Corners corners) {
        for (const model::Point& corner : corners) include(corner);
    }

    void include(model::Point p) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }

    /// Whether the interiors meet in the xz plane.
    bool meets(const Box& other) const {
        return low.x < other.high.x && other.low.x < high.x && low.z < other.high.z && other.low.z < high.z;
    }

    /// The largest |x| or |z|.
    float magnitude() const { return std::max({0.0F, -low.x, high.x, -low.z, high.z}); }
};

/// Whether the shortest move that parts the two convex hulls is longer than `tolerance`.
/// A hull with no area overlaps nothing.
bool overlaps(Corners a, Corners b, float tolerance);

/// `overlaps` at tolerance 0 by another method, `relate` on rationals, which is far slower.
bool interiors_meet(Corners a, Corners b);

/// The spacing of floats in the binade of `magnitude`, of either sign.
inline double float_step(double magnitude) {
    // Denormals are spaced like the least normal binade.
    return std::ldexp(0x1p-23, std::ilogb(std::max(std::abs(magnitude), 0x1p-126)));
}

/// The tolerance that the query gives this pair: `least`, or 4 float steps at their largest |x| or |z|.
inline float pair_tolerance(Corners a, Corners b, float least) {
    return std::max(least,
                    static_cast<float>(4 * float_step(std::max(Box(a).magnitude(), Box(b).magnitude()))));
}

bool has_area(Corners polygon);

/// Roughly, how far the deepest corner lies inside the polygon's convex hull.
double concavity(Corners polygon);

/// The part of the edge from `a` to `b` that runs from `from`/255 to `to`/255, with no rounding.
struct LinkPortal {
    model::Point a;
    model::Point b;
    std::uint8_t from = 0;
    std::uint8_t to = 255;
};

/// Whether some point of the portal is no farther than `radius` from `centre`.
bool within_reach(const LinkPortal& portal, model::Point centre, float radius);

/// Roughly, the distance from `centre` to the portal: good to 1e-12 of the lengths involved.
double distance(const LinkPortal& portal, model::Point centre);

/// `within_reach` with no shortcut: `comparable_distance` on rationals.
bool within_reach_on_rationals(const LinkPortal& portal, model::Point centre, float radius);

}  // namespace vicinity::oracle
