#include <fmt/core.h>

#include "harness/oracle/linker.hpp"
#include "harness/oracle/plane.hpp"

namespace vicinity::oracle {
namespace {

using model::Point;

LinkPortal whole_edge(const model::Node& node, std::size_t edge) {
    return {node.corners[edge], node.corners[(edge + 1) % node.corners.size()]};
}

Point point_at(const LinkPortal& portal, int step) {
    const auto mix = [&](double a, double b) {
        return static_cast<float>((a * (255 - step) + b * step) / 255);
    };
    return {mix(portal.a.x, portal.b.x), mix(portal.a.y, portal.b.y), mix(portal.a.z, portal.b.z)};
}

bool is_point_at(const LinkPortal& portal, int step, Point claimed) {
    if (step == 0) return claimed == portal.a;
    if (step == 255) return claimed == portal.b;
    const Point right = point_at(portal, step);
    const auto close = [&](float Point::* axis) {
        const double a = portal.a.*axis;
        const double b = portal.b.*axis;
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

LinkPortal portal_of(const model::Node& from, const model::Link& link) {
    if (from.off_mesh || link.edge >= from.corners.size()) return {link.landing, link.landing};
    LinkPortal portal = whole_edge(from, link.edge);
    if (link.side != model::no_side) {
        portal.from = link.from;
        portal.to = link.to;
    }
    return portal;
}

std::optional<std::string> judge_portal(const model::Node& from, const model::Link& link,
                                        const model::Node& to, Point left, Point right) {
    const LinkPortal portal = to.off_mesh ? LinkPortal{link.landing, link.landing} : portal_of(from, link);
    if (is_point_at(portal, portal.from, left) && is_point_at(portal, portal.to, right)) return std::nullopt;
    return fmt::format("portal from {} to {}: expected {} to {}, got {} to {}", from.ref, to.ref,
                       describe(point_at(portal, portal.from)), describe(point_at(portal, portal.to)),
                       describe(left), describe(right));
}

bool is_intersection_of_edges(const model::Node& from, const model::Link& link, const model::Node& to,
                              Point left, Point right, double steps) {
    const auto along = link.side % 4 == 0 ? &Point::z : &Point::x;
    const auto across = link.side % 4 == 0 ? &Point::x : &Point::z;
    const LinkPortal edge = whole_edge(from, link.edge);
    const double rounding = 4 * std::max(float_step_at(from), float_step_at(to));
    const double leeway = steps * std::abs(double{edge.b.*along} - edge.a.*along) / 255 + rounding;
    for (std::size_t i = 0; i < to.corners.size(); ++i) {
        const LinkPortal facing = whole_edge(to, i);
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
