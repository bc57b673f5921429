#include "harness/oracle/ground.hpp"

namespace vicinity::oracle {
namespace {

using model::Point;

std::array<Spot, 3> ring_of(const Triangle& triangle) {
    return {spot_of(triangle[0]), spot_of(triangle[1]), spot_of(triangle[2])};
}

/// The height is linear, so within a disc it is extreme where an edge ends or leaves, or straight up or down
/// the slope.
void add_heights(Heights& heights, const Triangle& triangle, Spot centre, double radius) {
    const auto from = [](const Point& origin, Spot spot) { return spot - spot_of(origin); };
    const auto cross = [](Spot u, Spot v) { return u.x * v.z - u.z * v.x; };
    for (std::size_t i = 0; i < 3; ++i) {
        const Point& a = triangle[i];
        const Point& b = triangle[(i + 1) % 3];
        const Spot edge = from(a, spot_of(b));
        const Spot offset = from(a, centre);
        const double size = distance({}, edge);
        const double aside = size == 0 ? distance({}, offset) : std::abs(cross(edge, offset)) / size;
        if (aside > radius) continue;
        const double along = size == 0 ? 0 : (edge.x * offset.x + edge.z * offset.z) / size;
        const double half_chord = std::sqrt((radius - aside) * (radius + aside));
        if (along + half_chord < 0 || along - half_chord > size) continue;
        heights.add(
            std::lerp(double{a.y}, double{b.y}, along > half_chord ? (along - half_chord) / size : 0));
        heights.add(
            std::lerp(double{a.y}, double{b.y}, along + half_chord < size ? (along + half_chord) / size : 1));
    }

    const auto& [a, b, c] = triangle;
    const Spot u = from(a, spot_of(b));
    const Spot v = from(a, spot_of(c));
    const double area = cross(u, v);
    if (area == 0) return;
    const double rise_u = double{b.y} - a.y;
    const double rise_v = double{c.y} - a.y;
    const Spot slope{rise_u * v.z - rise_v * u.z, rise_v * u.x - rise_u * v.x};
    const double steepness = distance({}, slope);
    const double stride = steepness == 0 ? 0 : radius / steepness;
    for (const double step : {-stride, stride}) {
        const Spot offset = from(a, {centre.x + step * slope.x, centre.z + step * slope.z});
        const double s = cross(offset, v) / area;
        const double t = cross(u, offset) / area;
        if (s >= 0 && t >= 0 && s + t <= 1) heights.add(a.y + s * rise_u + t * rise_v);
    }
}

}  // namespace

std::vector<Triangle> triangles_of(const model::Polygon& polygon) {
    const model::Outline& corners = polygon.corners;
    const auto point = [&](std::size_t i) {
        return i < corners.size() ? corners[i] : polygon.detail_points[i - corners.size()];
    };
    std::vector<Triangle> triangles;
    triangles.reserve(std::max(polygon.detail_triangles.size(), corners.size()));
    for (const auto& [a, b, c] : polygon.detail_triangles)
        triangles.push_back({point(a), point(b), point(c)});
    for (std::size_t i = 2; polygon.detail_triangles.empty() && i < corners.size(); ++i)
        triangles.push_back({corners[0], corners[i - 1], corners[i]});
    return triangles;
}

Heights heights_near(const std::vector<Triangle>& triangles, Spot place, double radius) {
    std::vector<double> gaps(triangles.size());
    std::ranges::transform(triangles, gaps.begin(),
                           [&](const auto& t) { return distance(place, ring_of(t)); });
    const double least = std::ranges::min(gaps);
    Heights heights;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        if (gaps[i] > least + 2 * radius) continue;
        add_heights(heights, triangles[i], least == 0 ? place : nearest(place, ring_of(triangles[i])),
                    radius);
    }
    return heights;
}

}  // namespace vicinity::oracle
