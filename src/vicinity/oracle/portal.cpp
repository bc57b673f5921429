#include "vicinity/oracle/portal.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "vicinity/oracle/link_constants.hpp"
#include "vicinity/oracle/plane.hpp"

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

bool is_intersection_of_edges(const model::Node& from, const model::Link& link, const model::Node& to,
                              Point left, Point right, double steps) {
    const auto along = link.side % 4 == 0 ? &Point::z : &Point::x;
    const auto across = link.side % 4 == 0 ? &Point::x : &Point::z;
    const Opening edge = whole_edge(from, link.edge);
    const double rounding = 4 * std::max(float_step_at(from), float_step_at(to));
    const double leeway = steps * std::abs(double{edge.b.*along} - edge.a.*along) / 255 + rounding;
    for (std::size_t i = 0; i < to.corners.size(); ++i) {
        const Opening facing = whole_edge(to, i);
        if (std::abs(double{facing.a.*across} - edge.a.*across) > slack + rounding) continue;
        const auto ends =
            intersection_on_border({edge.a.*along, edge.b.*along}, {facing.a.*along, facing.b.*along});
        if (ends && std::abs(left.*along - (*ends)[0]) <= leeway &&
            std::abs(right.*along - (*ends)[1]) <= leeway)
            return true;
    }
    return false;
}

}  // namespace vicinity::oracle
