// Overlap as the depth of the origin in the convex hull of all differences of corners, in integers.

#include <tuple>

#include <boost/container/small_vector.hpp>
#include <boost/geometry/algorithms/convex_hull.hpp>
#include <boost/geometry/geometries/register/point.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "harness/oracle/grid.hpp"

namespace vicinity::oracle {
namespace {

namespace bg = boost::geometry;
namespace mp = boost::multiprecision;

// A side of the difference hull is a sum of four coordinates, and a cross product of two sides is the
// widest value formed, so coordinates of n bits need 2n + 5.
using Narrow = std::int64_t;
constexpr int narrow_bits = 60;
constexpr unsigned wide_width = 576;
using Wide = mp::number<mp::cpp_int_backend<wide_width, wide_width>, mp::et_off>;
static_assert(2 * narrow_bits + 5 < 128 && 2 * Grid::most_bits + 5 < wide_width);

template <class Integer>
struct Vector {
    Integer x = 0;
    Integer z = 0;
    friend Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.z - b.z}; }
    friend bool operator==(const Vector&, const Vector&) = default;
};

template <class Integer>
struct Cloud : boost::container::small_vector<Vector<Integer>, 64> {};

/// Open and anticlockwise.
template <class Integer>
struct Ring : boost::container::small_vector<Vector<Integer>, 16> {};

}  // namespace
}  // namespace vicinity::oracle

BOOST_GEOMETRY_REGISTER_POINT_2D(vicinity::oracle::Vector<vicinity::oracle::Narrow>, vicinity::oracle::Narrow,
                                 cs::cartesian, x, z)
BOOST_GEOMETRY_REGISTER_POINT_2D(vicinity::oracle::Vector<vicinity::oracle::Wide>, vicinity::oracle::Wide,
                                 cs::cartesian, x, z)

namespace boost::geometry::traits {

template <class Integer>
struct tag<vicinity::oracle::Cloud<Integer>> {
    using type = multi_point_tag;
};
template <class Integer>
struct tag<vicinity::oracle::Ring<Integer>> {
    using type = ring_tag;
};
template <class Integer>
struct point_order<vicinity::oracle::Ring<Integer>> {
    static constexpr order_selector value = counterclockwise;
};
template <class Integer>
struct closure<vicinity::oracle::Ring<Integer>> {
    static constexpr closure_selector value = open;
};

}  // namespace boost::geometry::traits

namespace vicinity::oracle {
namespace {

boost::int128_type cross(const Vector<Narrow>& a, const Vector<Narrow>& b) {
    return boost::int128_type{a.x} * b.z - boost::int128_type{a.z} * b.x;
}

Wide cross(const Vector<Wide>& a, const Vector<Wide>& b) {
    return a.x * b.z - a.z * b.x;
}

/// Boost's own side test goes through floating point, so its hull is given this one.
struct ExactSide : bg::strategies::convex_hull::cartesian<> {
    static ExactSide side() { return {}; }

    template <class Integer>
    static int apply(const Vector<Integer>& from, const Vector<Integer>& to, const Vector<Integer>& point) {
        const auto turn = cross(to - from, point - from);
        return static_cast<int>(turn > 0) - static_cast<int>(turn < 0);
    }
};

template <class Integer>
Cloud<Integer> on_grid(Corners corners, const Grid& grid) {
    Cloud<Integer> cloud;
    for (const model::Point& p : corners)
        cloud.push_back({grid.to_units<Integer>(p.x), grid.to_units<Integer>(p.z)});
    return cloud;
}

template <class Integer>
Ring<Integer> hull_of(const Cloud<Integer>& cloud) {
    Ring<Integer> hull;
    bg::convex_hull(cloud, hull, ExactSide{});
    return hull;
}

template <class Integer>
bool spans_plane(const Cloud<Integer>& cloud) {
    const auto other = std::find_if(cloud.begin(), cloud.end(), [&](const auto& p) { return p != cloud[0]; });
    return std::any_of(other, cloud.end(),
                       [&](const auto& p) { return ExactSide::apply(cloud[0], *other, p) != 0; });
}

template <class Integer>
double length(const Vector<Integer>& v) {
    const auto x = static_cast<double>(v.x);
    const auto z = static_cast<double>(v.z);
    return std::sqrt(x * x + z * z);
}

/// Whether the origin is to the left of the line from `p` to `q`, by more than `depth`.
template <class Integer>
bool clears(const Vector<Integer>& p, const Vector<Integer>& q, const Integer& depth) {
    const auto area = cross(p, q);
    if (area <= 0) return false;
    if (depth == 0) return true;

    // Exact integers go in and nothing cancels, so the ratio is good to a few parts in 1e16.
    const Vector<Integer> side = q - p;
    const double ratio = static_cast<double>(area) / (static_cast<double>(depth) * length(side));
    if (std::abs(ratio - 1) > 1e-9) return ratio > 1;

    const auto square = [](const auto& value) -> mp::cpp_int {
        return mp::cpp_int(value) * mp::cpp_int(value);
    };
    return square(area) > square(depth) * (square(side.x) + square(side.z));
}

/// Whether a loop winds round the whole disc of radius `depth` about the origin, clear of it.
template <class Integer>
bool encloses(const Ring<Integer>& loop, const Integer& depth) {
    bool moves = false;
    for (std::size_t i = 0; i < loop.size(); ++i) {
        const Vector<Integer>& next = loop[(i + 1) % loop.size()];
        if (loop[i] == next) continue;
        if (!clears(loop[i], next, depth)) return false;
        moves = true;
    }
    return moves;
}

/// Four corners of the hull, anticlockwise. What they enclose, the hull does.
template <class Integer>
Ring<Integer> extremes(const Cloud<Integer>& cloud) {
    Ring<Integer> loop;
    loop.assign(4, cloud[0]);
    for (const Vector<Integer>& p : cloud) {
        if (std::tie(p.x, p.z) > std::tie(loop[0].x, loop[0].z)) loop[0] = p;
        if (std::tie(p.z, loop[1].x) > std::tie(loop[1].z, p.x)) loop[1] = p;
        if (std::tie(p.x, p.z) < std::tie(loop[2].x, loop[2].z)) loop[2] = p;
        if (std::tie(p.z, loop[3].x) < std::tie(loop[3].z, p.x)) loop[3] = p;
    }
    return loop;
}

/// One step of gift wrapping, from the origin. It comes to rest only if the origin is not inside the
/// hull. False proves nothing.
template <class Integer>
bool wraps_from_origin(const Cloud<Integer>& cloud) {
    const Vector<Integer>* pivot =
        &*std::find_if(cloud.begin(), cloud.end() - 1, [](const auto& p) { return p != Vector<Integer>{}; });
    for (int pass = 0; pass < 3; ++pass) {
        bool turned = false;
        for (const Vector<Integer>& p : cloud) {
            if (cross(*pivot, p) >= 0) continue;
            pivot = &p;
            turned = true;
        }
        if (!turned) return true;
    }
    return false;
}

template <class Integer>
bool overlaps_on(const Grid& grid, Corners a, Corners b, float tolerance) {
    const Cloud<Integer> first = on_grid<Integer>(a, grid);
    const Cloud<Integer> second = on_grid<Integer>(b, grid);
    if (!spans_plane(first) || !spans_plane(second)) return false;

    Cloud<Integer> differences;
    for (const Vector<Integer>& p : first)
        for (const Vector<Integer>& q : second) differences.push_back(p - q);

    // Boost's hull allocates, so two certain shortcuts take the plain cases.
    const auto depth = grid.to_units<Integer>(tolerance);
    if (encloses(extremes(differences), depth)) return true;
    if (wraps_from_origin(differences)) return false;
    return encloses(hull_of(differences), depth);
}

template <class Integer>
double concavity_on(const Grid& grid, Corners polygon) {
    const Cloud<Integer> corners = on_grid<Integer>(polygon, grid);
    if (corners.size() <= 3 || !spans_plane(corners)) return 0;

    const Ring<Integer> hull = hull_of(corners);
    double deepest = 0;
    for (const Vector<Integer>& corner : corners) {
        if (std::find(hull.begin(), hull.end(), corner) != hull.end()) continue;
        double depth = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < hull.size(); ++i) {
            const Vector<Integer> side = hull[(i + 1) % hull.size()] - hull[i];
            depth = std::min(depth, static_cast<double>(cross(side, corner - hull[i])) / length(side));
        }
        deepest = std::max(deepest, depth);
    }
    return grid.to_length(deepest);
}

}  // namespace

bool overlaps(Corners a, Corners b, float tolerance) {
    const Box first(a);
    const Box second(b);
    if (!first.meets(second)) return false;
    // Parting the boxes parts the hulls. Rounding is monotonic, so a strict comparison is certain.
    if (std::min({first.high.x - second.low.x, second.high.x - first.low.x, first.high.z - second.low.z,
                  second.high.z - first.low.z}) < tolerance ||
        std::isinf(tolerance)) {
        return false;
    }

    Grid grid;
    grid.include(a);
    grid.include(b);
    grid.include(tolerance);
    return grid.bits() <= narrow_bits ? overlaps_on<Narrow>(grid, a, b, tolerance)
                                      : overlaps_on<Wide>(grid, a, b, tolerance);
}

bool has_area(Corners polygon) {
    Grid grid;
    grid.include(polygon);
    return grid.bits() <= narrow_bits ? spans_plane(on_grid<Narrow>(polygon, grid))
                                      : spans_plane(on_grid<Wide>(polygon, grid));
}

double concavity(Corners polygon) {
    Grid grid;
    grid.include(polygon);
    return grid.bits() <= narrow_bits ? concavity_on<Narrow>(grid, polygon)
                                      : concavity_on<Wide>(grid, polygon);
}

}  // namespace vicinity::oracle
