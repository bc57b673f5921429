#include "vicinity/oracle/portal.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "vicinity/oracle/box.hpp"
#include "vicinity/oracle/link_constants.hpp"

namespace vicinity::oracle {
namespace {

using model::Point;

Opening whole_edge(const model::Node& node, std::size_t edge) {
    return {node.corners[edge], node.corners[(edge + 1) % node.corners.size()]};
}

Point point_at(const Opening& opening, int step) {
    const auto mix = [&](double a, double b) {
        return static_cast<float>((a * (255 - step) + b * step) / 255);
    };
    return {mix(opening.a.x, opening.b.x), mix(opening.a.y, opening.b.y), mix(opening.a.z, opening.b.z)};
}

bool is_point_at(const Opening& opening, int step, Point claimed) {
    if (step == 0) return claimed == opening.a;
    if (step == 255) return claimed == opening.b;
    const Point right = point_at(opening, step);
    const auto close = [&](float Point::* axis) {
        const double a = opening.a.*axis;
        const double b = opening.b.*axis;
        // Interpolating in floats rounds the span four times, and then the sum.
        const double rounding =
            0x1p-22 * std::abs(b - a) + 2 * float_step(std::max(std::abs(a), std::abs(b)));
        return std::abs(double{claimed.*axis} - right.*axis) <= rounding;
    };
    return close(&Point::x) && close(&Point::y) && close(&Point::z);
}

}  // namespace

std::string describe(Point point) {
    return fmt::format("({}, {}, {})", point.x, point.y, point.z);
}

Opening opening_of(const model::Node& from, const model::Link& link) {
    if (from.off_mesh || link.edge >= from.corners.size()) return {link.landing, link.landing};
    Opening opening = whole_edge(from, link.edge);
    if (link.side != model::no_side) {
        opening.from = link.from;
        opening.to = link.to;
    }
    return opening;
}

std::optional<std::string> judge_portal(const model::Node& from, const model::Link& link,
                                        const model::Node& to, Point left, Point right) {
    const Opening opening = to.off_mesh ? Opening{link.landing, link.landing} : opening_of(from, link);
    if (is_point_at(opening, opening.from, left) && is_point_at(opening, opening.to, right))
        return std::nullopt;
    return fmt::format("portal from {} to {}: expected {} to {}, got {} to {}", from.ref, to.ref,
                       describe(point_at(opening, opening.from)), describe(point_at(opening, opening.to)),
                       describe(left), describe(right));
}

bool on_both_borders(const model::Node& from, const model::Node& to, Point left, Point right) {
    const auto holds = [&](const Opening& edge, double allowance) {
        return distance(edge, left) <= allowance && distance(edge, right) <= allowance;
    };
    const double rounding =
        8 * float_step(std::max(Box(from.corners).magnitude(), Box(to.corners).magnitude()));
    for (std::size_t i = 0; i < from.corners.size(); ++i) {
        const Opening edge = whole_edge(from, i);
        if (!holds(edge, rounding)) continue;
        const double step = distance({edge.a, edge.a}, edge.b) / 255;
        for (std::size_t j = 0; j < to.corners.size(); ++j) {
            if (holds(whole_edge(to, j), step + slack + rounding)) return true;
        }
    }
    return false;
}

}  // namespace vicinity::oracle
