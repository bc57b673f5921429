// Boost.Geometry as it comes, on the one number type for which its answers are exact.

#include "vicinity/oracle/rational.hpp"

#include <array>

#include <boost/geometry.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "vicinity/oracle/grid.hpp"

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

bool within_reach_on_rationals(const Opening& opening, model::Point centre, float radius) {
    Grid grid;
    grid.include(std::array{opening.a, opening.b, centre});
    grid.include(radius);

    // In 255ths of the grid's unit every input is whole, which spares most of the gcds.
    const auto units = [&](float value) { return grid.to_units<mp::cpp_int>(value); };
    const auto offset = [&](float model::Point::* axis, int step) {
        return Rational(mp::cpp_int(units(opening.a.*axis) * (255 - step) + units(opening.b.*axis) * step -
                                    units(centre.*axis) * 255));
    };
    const auto end = [&](int step) {
        return Place(offset(&model::Point::x, step), offset(&model::Point::z, step));
    };
    const bg::model::segment<Place> segment(end(opening.from), end(opening.to));
    const mp::cpp_int reach = units(radius) * 255;
    return bg::comparable_distance(Place(0, 0), segment) <= Rational(mp::cpp_int(reach * reach));
}

}  // namespace vicinity::oracle
