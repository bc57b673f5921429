#include <array>

#include <boost/geometry.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "harness/oracle/grid.hpp"

// Boost.Geometry as it comes, on the one number type for which its answers are exact.
namespace vicinity::oracle {
namespace {

namespace bg = boost::geometry;
namespace mp = boost::multiprecision;

using Rational = mp::number<mp::cpp_rational_backend, mp::et_off>;
using Place = bg::model::point<Rational, 2, bg::cs::cartesian>;
using Ring = bg::model::ring<Place>;

Ring hull_of(Corners corners, const Grid& grid) {
    bg::model::multi_point<Place> cloud;
    for (const model::Point& p : corners) {
        cloud.emplace_back(Rational(grid.to_units<mp::cpp_int>(p.x)),
                           Rational(grid.to_units<mp::cpp_int>(p.z)));
    }
    Ring hull;
    bg::convex_hull(cloud, hull);
    return hull;
}

}  // namespace

bool interiors_meet(Corners a, Corners b) {
    if (a.empty() || b.empty()) return false;
    Grid grid;
    grid.include(a);
    grid.include(b);
    const Ring first = hull_of(a, grid);
    const Ring second = hull_of(b, grid);
    return bg::area(first) != 0 && bg::area(second) != 0 &&
           bg::relate(first, second, bg::de9im::static_mask<'T'>());
}

bool within_reach_on_rationals(const LinkPortal& portal, model::Point centre, float radius) {
    Grid grid;
    grid.include(std::array{portal.a, portal.b, centre});
    grid.include(radius);

    // In 255ths of the grid's unit every input is whole, which spares most of the gcds.
    const auto units = [&](float value) { return grid.to_units<mp::cpp_int>(value); };
    const auto offset = [&](float model::Point::* axis, int step) {
        return Rational(mp::cpp_int(units(portal.a.*axis) * (255 - step) + units(portal.b.*axis) * step -
                                    units(centre.*axis) * 255));
    };
    const auto end = [&](int step) {
        return Place(offset(&model::Point::x, step), offset(&model::Point::z, step));
    };
    const bg::model::segment<Place> segment(end(portal.from), end(portal.to));
    const mp::cpp_int reach = units(radius) * 255;
    return bg::comparable_distance(Place(0, 0), segment) <= Rational(mp::cpp_int(reach * reach));
}

double distance(const LinkPortal& portal, model::Point centre) {
    const auto offset = [&](float model::Point::* axis, int step) {
        const double a = double{portal.a.*axis} - centre.*axis;
        const double b = double{portal.b.*axis} - centre.*axis;
        return (a * (255 - step) + b * step) / 255;
    };
    const double px = offset(&model::Point::x, portal.from);
    const double pz = offset(&model::Point::z, portal.from);
    const double qx = offset(&model::Point::x, portal.to);
    const double qz = offset(&model::Point::z, portal.to);
    const double ex = qx - px;
    const double ez = qz - pz;
    if (px * ex + pz * ez >= 0) return std::sqrt(px * px + pz * pz);
    if (qx * ex + qz * ez <= 0) return std::sqrt(qx * qx + qz * qz);
    return std::abs(px * ez - pz * ex) / std::sqrt(ex * ex + ez * ez);
}

bool within_reach(const LinkPortal& portal, model::Point centre, float radius) {
    // Moving a segment's ends moves its distance no farther, and `distance` rounds a dozen times, each by
    // 1e-16 of these lengths at most. Squares of floats neither overflow nor vanish in a double.
    const double lengths = std::abs(double{portal.a.x} - centre.x) + std::abs(double{portal.a.z} - centre.z) +
                           std::abs(double{portal.b.x} - centre.x) + std::abs(double{portal.b.z} - centre.z);
    const double excess = distance(portal, centre) - radius;
    if (std::abs(excess) >= 1e-12 * lengths) return excess <= 0;
    return radius >= 0 && within_reach_on_rationals(portal, centre, radius);
}

}  // namespace vicinity::oracle
