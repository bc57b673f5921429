#pragma once

#include <cstdint>
#include <span>

#include "vicinity/model/point.hpp"

// Plane geometry by Boost.Geometry. Every bool is exact for all finite floats, and y plays no part.
namespace vicinity::oracle {

using Corners = std::span<const model::Point>;

/// Whether the shortest move that parts the two convex hulls is longer than `tolerance`.
/// A hull with no area overlaps nothing.
bool overlaps(Corners a, Corners b, float tolerance);

/// `overlaps` at tolerance 0 by another method, `relate` on rationals, which is far slower.
bool interiors_meet(Corners a, Corners b);

/// The spacing of floats in the binade of `magnitude`, of either sign.
double float_step(double magnitude);

/// The tolerance that the query gives this pair: `least`, or 4 float steps at their largest |x| or |z|.
float pair_tolerance(Corners a, Corners b, float least);

bool has_area(Corners polygon);

/// Roughly, how far the deepest corner lies inside the polygon's convex hull.
double concavity(Corners polygon);

/// The part of the edge from `a` to `b` that runs from `from`/255 to `to`/255, with no rounding.
struct Opening {
    model::Point a;
    model::Point b;
    std::uint8_t from = 0;
    std::uint8_t to = 255;
};

/// Whether some point of the opening is no farther than `radius` from `centre`.
bool within_reach(const Opening& opening, model::Point centre, float radius);

/// Roughly, the distance from `centre` to the opening: good to 1e-12 of the lengths involved.
double distance(const Opening& opening, model::Point centre);

}  // namespace vicinity::oracle
