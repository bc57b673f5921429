#include "harness/oracle/plane.hpp"

#include <boost/geometry.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "harness/oracle/grid.hpp"

namespace vicinity::oracle {
namespace {

namespace bg = boost::geometry;
namespace mp = boost::multiprecision;

using namespace model;

using Rational = mp::number<mp::cpp_rational_backend, mp::et_off>;
template <class Number>
using Place = bg::model::point<Number, 2, bg::cs::cartesian>;
using Line = bg::model::segment<Place<double>>;

/// From `origin` to each spot, in units that make them all whole, for which rationals are far quicker.
auto whole_offsets(std::span<const Spot> spots, Spot origin) {
    Grid grid;
    for (const double value : {origin.x, origin.z}) grid.include(value);
    for (const Spot& spot : spots)
        for (const double value : {spot.x, spot.z}) grid.include(value);
    const auto units = [grid](double to, double from) {
        return Rational(mp::cpp_int(grid.to_units<mp::cpp_int>(to) - grid.to_units<mp::cpp_int>(from)));
    };
    return [=](Spot spot) { return Place<Rational>(units(spot.x, origin.x), units(spot.z, origin.z)); };
}

/// Closed, and padded to the four points below which Boost takes a ring for empty.
template <class PlaceOf>
auto closed_ring(std::span<const Spot> ring, PlaceOf place_of) {
    bg::model::ring<decltype(place_of(ring[0]))> closed;
    closed.reserve(ring.size() + 3);
    for (const Spot& corner : ring) closed.push_back(place_of(corner));
    while (closed.size() < std::max<std::size_t>(ring.size() + 1, 4)) closed.push_back(closed.front());
    return closed;
}

auto local_ring(std::span<const Spot> ring, Spot origin, double unit) {
    return closed_ring(ring, [&](Spot corner) {
        return Place<double>((corner.x - origin.x) / unit, (corner.z - origin.z) / unit);
    });
}

auto exact_ring(std::span<const Spot> ring, Spot origin) {
    return closed_ring(ring, whole_offsets(ring, origin));
}

Place<double> local(Spot spot, Spot origin) {
    return {spot.x - origin.x, spot.z - origin.z};
}

double distance_to_line(Spot spot, Spot a, Spot b) {
    return bg::distance(local(spot, a), Line({0, 0}, local(b, a)));
}

Spot nearest_on_line(Spot spot, Spot a, Spot b) {
    Line shortest;
    bg::closest_points(local(spot, a), Line({0, 0}, local(b, a)), shortest);
    return {a.x + bg::get<1, 0>(shortest), a.z + bg::get<1, 1>(shortest)};
}

/// The distance to the ring's nearest edge, and that edge.
std::pair<double, std::size_t> nearest_edge(Spot spot, std::span<const Spot> ring) {
    std::pair<double, std::size_t> best{std::numeric_limits<double>::infinity(), 0};
    for (std::size_t i = 0; i < ring.size(); ++i)
        best = std::min(best, {distance_to_line(spot, ring[i], ring[(i + 1) % ring.size()]), i});
    return best;
}

double extent(std::span<const Spot> ring) {
    double size = 0;
    for (const Spot& corner : ring) size = std::max(size, distance(corner, ring[0]));
    return size;
}

}  // namespace

Spot spot_on(const Node& node, std::uint8_t edge, double share) {
    const Spot a = spot_of(node.corners[edge]);
    const Spot b = spot_of(second_corner(node, edge));
    return {std::lerp(a.x, b.x, share), std::lerp(a.z, b.z, share)};
}

double height_on(const Node& node, std::uint8_t edge, double share) {
    return std::lerp(double{node.corners[edge].y}, double{second_corner(node, edge).y}, share);
}

double distance(Spot a, Spot b) {
    return bg::distance(Place<double>(a.x, a.z), Place<double>(b.x, b.z));
}

double distance(Spot spot, const Node& node, const Stretch& stretch) {
    return distance_to_line(spot, spot_on(node, stretch.edge, stretch.from),
                            spot_on(node, stretch.edge, stretch.to));
}

double distance(Spot spot, const Node& node) {
    return distance(spot, ring_of(node));
}

double distance(Spot spot, std::span<const Spot> ring) {
    const double gap = nearest_edge(spot, ring).first;
    // A gap that is only rounding is not worth the rationals.
    return gap <= 1e-15 * extent(ring) || covers(ring, spot) ? 0 : gap;
}

Spot nearest(Spot spot, const Node& node, const Stretch& stretch) {
    return nearest_on_line(spot, spot_on(node, stretch.edge, stretch.from),
                           spot_on(node, stretch.edge, stretch.to));
}

Spot nearest(Spot spot, const Node& node) {
    return nearest(spot, ring_of(node));
}

Spot nearest(Spot spot, std::span<const Spot> ring) {
    if (distance(spot, ring) == 0) return spot;
    const auto on_edge = [&](std::size_t i) {
        return nearest_on_line(spot, ring[i], ring[(i + 1) % ring.size()]);
    };
    const auto [gap, edge] = nearest_edge(spot, ring);
    Spot best = on_edge(edge);
    // From very far away, all the edges are as near in doubles.
    const auto is_nearer = [&](Spot rival) {
        const auto offset = whole_offsets(std::array{rival, best}, spot);
        const Place<Rational> origin(0, 0);
        return bg::comparable_distance(origin, offset(rival)) < bg::comparable_distance(origin, offset(best));
    };
    for (std::size_t i = 0; gap > 1e3 * extent(ring) && i < ring.size(); ++i)
        if (is_nearer(on_edge(i))) best = on_edge(i);
    return best;
}

bool covers(std::span<const Spot> ring, Spot spot) {
    if (ring.empty()) return false;
    const auto [left, right] = std::ranges::minmax(ring, {}, &Spot::x);
    const auto [low, high] = std::ranges::minmax(ring, {}, &Spot::z);
    if (spot.x < left.x || spot.x > right.x || spot.z < low.z || spot.z > high.z) return false;

    // Boost's winding rule compares x and sides with an epsilon, so doubles do only well clear of both.
    const double size = extent(ring);
    const double doubt = 1e-7 * size;
    const bool clear = nearest_edge(spot, ring).first > doubt && std::ranges::all_of(ring, [&](Spot corner) {
                           return corner.x == spot.x || std::abs(corner.x - spot.x) > doubt;
                       });
    if (clear) return bg::covered_by(Place<double>(0, 0), local_ring(ring, spot, size));
    return bg::covered_by(Place<Rational>(0, 0), exact_ring(ring, spot));
}

std::vector<Spot> ring_of(const Node& node) {
    std::vector<Spot> ring(node.corners.size());
    std::ranges::transform(node.corners, ring.begin(), spot_of);
    return ring;
}

double length(const Node& node, const Stretch& stretch) {
    return (stretch.to - stretch.from) *
           distance(spot_of(node.corners[stretch.edge]), spot_of(second_corner(node, stretch.edge)));
}

Ends ends_of(const Node& node, std::uint8_t edge) {
    return {spot_of(node.corners[edge]), spot_of(second_corner(node, edge))};
}

int side_of(Spot spot, const Ends& line) {
    const auto [a, b] = line;
    const double left = (b.x - a.x) * (spot.z - a.z);
    const double right = (b.z - a.z) * (spot.x - a.x);
    if (std::abs(left - right) > 1e-15 * (std::abs(left) + std::abs(right))) return left > right ? 1 : -1;
    if ((left == 0 && right == 0) || (spot.x == b.x && spot.z == b.z)) return 0;
    const auto offset = whole_offsets(std::array{b, spot}, a);
    const Place<Rational> along = offset(b);
    const Place<Rational> to_spot = offset(spot);
    return (bg::get<0>(along) * bg::get<1>(to_spot) - bg::get<1>(along) * bg::get<0>(to_spot)).sign();
}

bool touch(const Ends& a, const Ends& b) {
    const auto overlap = [&](double Spot::* axis) {
        return std::max(a[0].*axis, a[1].*axis) >= std::min(b[0].*axis, b[1].*axis) &&
               std::max(b[0].*axis, b[1].*axis) >= std::min(a[0].*axis, a[1].*axis);
    };
    return overlap(&Spot::x) && overlap(&Spot::z) && side_of(b[0], a) * side_of(b[1], a) <= 0 &&
           side_of(a[0], b) * side_of(a[1], b) <= 0;
}

Course::Course(Spot from, Spot to) : from_(from), length_(distance(from, to)) {
    if (length_ > 0) direction_ = {(to.x - from.x) / length_, (to.z - from.z) / length_};
}

std::optional<std::array<double, 2>> intersection_on_border(std::array<double, 2> edge,
                                                            std::array<double, 2> facing) {
    std::vector<Place<double>> ends;
    bg::intersection(Line({edge[0], 0}, {edge[1], 0}), Line({facing[0], 0}, {facing[1], 0}), ends);
    if (ends.empty()) return {};
    const auto [low, high] = std::minmax({bg::get<0>(ends.front()), bg::get<0>(ends.back())});
    return edge[0] <= edge[1] ? std::array{low, high} : std::array{high, low};
}

std::optional<Meeting> Course::meeting(const Ends& ends, double radius, double offset) const {
    const double a = aside(ends[0]) - offset;
    const double b = aside(ends[1]) - offset;
    if (std::min(a, b) > radius || std::max(a, b) < -radius) return {};
    const double from = std::abs(a) <= radius ? 0 : (a - std::copysign(radius, a)) / (a - b);
    const double to = std::abs(b) <= radius ? 1 : (a - std::copysign(radius, b)) / (a - b);
    const double start = along(ends[0]);
    const double run = along(ends[1]) - start;
    return Meeting{start + std::min(from * run, to * run), start + std::max(from * run, to * run), from, to};
}

std::uint8_t nearest_edge(Spot spot, const Node& node) {
    return static_cast<std::uint8_t>(nearest_edge(spot, ring_of(node)).second);
}

double share_at(Spot spot, const Node& node, std::uint8_t edge) {
    const double whole = length(node, {edge});
    if (whole == 0) return 0;
    return std::min(1.0, distance(spot_of(node.corners[edge]), nearest(spot, node, {edge})) / whole);
}

std::optional<Spot> inward_normal(const Node& node, std::uint8_t edge) {
    const double whole = length(node, {edge});
    if (whole == 0) return {};
    const std::vector<Spot> ring = ring_of(node);
    // Boost's area is positive if the inside is to the right.
    double area = bg::area(local_ring(ring, ring[0], extent(ring)));
    if (std::abs(area) < 1e-12) area = bg::area(exact_ring(ring, ring[0])).sign();
    if (area == 0) return {};
    const Spot a = ring[edge];
    const Spot b = spot_of(second_corner(node, edge));
    return Spot{(b.z - a.z) / std::copysign(whole, area), (a.x - b.x) / std::copysign(whole, area)};
}

Point point_on(const Node& node, std::uint8_t edge, double share) {
    if (share == 0) return node.corners[edge];
    if (share == 1) return second_corner(node, edge);
    const Spot spot = spot_on(node, edge, share);
    return {static_cast<float>(spot.x), static_cast<float>(height_on(node, edge, share)),
            static_cast<float>(spot.z)};
}

Segment segment_on(const Node& node, const Stretch& stretch) {
    return {point_on(node, stretch.edge, stretch.from), point_on(node, stretch.edge, stretch.to)};
}

bool at_edge_height(const Point& point, const Node& node, std::uint8_t edge, double leeway) {
    const double whole = length(node, {edge});
    const double share = share_at(spot_of(point), node, edge);
    const double spread = whole > leeway ? leeway / whole : 1;
    const double before = height_on(node, edge, std::max(0.0, share - spread));
    const double after = height_on(node, edge, std::min(1.0, share + spread));
    const double margin =
        leeway + 4 * std::max(float_step(node.corners[edge].y), float_step(second_corner(node, edge).y));
    return point.y >= std::min(before, after) - margin && point.y <= std::max(before, after) + margin;
}

bool lies_along(const Segment& segment, const Node& node, const Stretch& stretch, double leeway) {
    return distance(spot_of(segment.from), spot_on(node, stretch.edge, stretch.from)) <= leeway &&
           distance(spot_of(segment.to), spot_on(node, stretch.edge, stretch.to)) <= leeway &&
           at_edge_height(segment.from, node, stretch.edge, leeway) &&
           at_edge_height(segment.to, node, stretch.edge, leeway);
}

bool is_finite(const Point& point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

bool is_radius(float radius) {
    return std::isfinite(radius) && radius >= 0;
}

bool same_bits(const Point& a, const Point& b) {
    using Bits = std::array<std::uint32_t, 3>;
    return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

double float_step_at(const Point& point) {
    return float_step(std::max(std::abs(point.x), std::abs(point.z)));
}

double float_step_at(const Node& node) {
    float largest = 0;
    for (const Point& corner : node.corners)
        largest = std::max({largest, std::abs(corner.x), std::abs(corner.z)});
    return float_step(largest);
}

}  // namespace vicinity::oracle
