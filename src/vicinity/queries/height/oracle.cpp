#include "vicinity/queries/height/oracle.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;
using model::Point;

struct Heights {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(double height) {
        low = std::min(low, height);
        high = std::max(high, height);
    }
};

std::array<Spot, 3> ring_of(const Triangle& triangle) {
    return {spot_of(triangle[0]), spot_of(triangle[1]), spot_of(triangle[2])};
}

/// The height is linear, so within a disc it is extreme where an edge ends or leaves, or straight up or down
/// the slope.
void add_heights(Heights& heights, const Triangle& triangle, Spot centre, double radius) {
    const auto from = [](const Point& origin, Spot spot) {
        return Spot{spot.x - origin.x, spot.z - origin.z};
    };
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

/// Within `radius` of the place, or of the triangles' nearest points if they do not reach it.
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

}  // namespace

std::vector<Triangle> triangles_of(const Ground& ground, const Node& node) {
    const model::Outline& corners = node.corners;
    if (node.off_mesh) return {{corners[0], corners[1], corners[1]}};
    const model::Polygon& source = ground.source(node.ref);
    const auto point = [&](std::size_t i) {
        return i < corners.size() ? corners[i] : source.detail_points[i - corners.size()];
    };
    std::vector<Triangle> triangles;
    triangles.reserve(std::max(source.detail_triangles.size(), corners.size()));
    for (const auto& [a, b, c] : source.detail_triangles) triangles.push_back({point(a), point(b), point(c)});
    for (std::size_t i = 2; source.detail_triangles.empty() && i < corners.size(); ++i)
        triangles.push_back({corners[0], corners[i - 1], corners[i]});
    return triangles;
}

Ruling rule_on_height(Ground& ground, const model::Question& question, const model::WalkAnswer& answer,
                      const Strictness& strictness) {
    const Node* start = ground.graph().find(question.start);
    if (start == nullptr || !std::isfinite(question.centre.x) || !std::isfinite(question.centre.z))
        return rule_on_refusal(start, answer);

    const Spot asked = spot_of(question.centre);
    const double slack = std::max(slack_on(ground, {&start, 1}, strictness), slack_at(question.centre));
    const double gap = start->off_mesh ? 0 : distance(asked, *start);
    if (gap > slack) return rule_on_refusal(start, answer);

    const std::vector<Triangle> triangles = triangles_of(ground, *start);
    const Spot place = nearest(asked, *start);
    const double tolerance = ground.tolerance(*start);
    Heights all;
    double step = float_step_at(*start);
    for (const Triangle& triangle : triangles) {
        for (const Point& corner : triangle) {
            all.add(corner.y);
            step = std::max(step, float_step_at(corner));
        }
    }
    const Heights exact = heights_near(triangles, place, 1e-3 * step);
    Ruling ruling{.expected = {.invalid_param = gap > tolerance}, .involved = with_neighbours({&start, 1})};
    if (gap <= tolerance) ruling.expected.value = static_cast<float>((exact.low + exact.high) / 2);

    const bool may_refuse = gap > tolerance - float_step_at(*start);
    if (may_refuse && answer == model::WalkAnswer{.invalid_param = true}) return ruling;
    if (auto fault = malformed(answer)) return with_fault(ruling, fault);
    if (!answer.value || answer.buffer_too_small || answer.out_of_nodes)
        return with_fault(ruling, Fault{"there is no height, or a flag is set"});

    const bool closely = strictness.fine_print && !start->off_mesh && gap == 0;
    const Heights near = heights_near(triangles, place, closely ? 4 * step : slack);
    const double margin = (closely ? 0 : slack) + 4 * std::max(float_step(all.low), float_step(all.high)) +
                          1e-6 * (all.high - all.low);
    const double error = std::max(near.low - *answer.value, *answer.value - near.high);
    if (error <= margin) return ruling;
    return with_fault(ruling, Fault{fmt::format("the height is {}, but should be from {:.9g} to {:.9g}",
                                                *answer.value, near.low, near.high),
                                    error});
}

}  // namespace vicinity::oracle
