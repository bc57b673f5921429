#include "vicinity/oracle/ground.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include <boost/geometry.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "vicinity/oracle/geometry.hpp"
#include "vicinity/oracle/link_constants.hpp"

namespace vicinity::oracle {
namespace {

namespace bg = boost::geometry;
namespace mp = boost::multiprecision;

using model::Node;
using model::Point;

using Rational = mp::number<mp::cpp_rational_backend, mp::et_off>;
template <class Number>
using Place = bg::model::point<Number, 2, bg::cs::cartesian>;
using Line = bg::model::segment<Place<double>>;

/// Closed, and padded to the four points below which Boost takes a ring for empty.
template <class Number>
bg::model::ring<Place<Number>> local_ring(std::span<const Spot> ring, Spot origin, double unit) {
    bg::model::ring<Place<Number>> local;
    local.reserve(ring.size() + 3);
    for (const Spot& corner : ring) {
        local.emplace_back((Number(corner.x) - Number(origin.x)) / Number(unit),
                           (Number(corner.z) - Number(origin.z)) / Number(unit));
    }
    local.resize(std::max<std::size_t>(ring.size() + 1, 4), Place<Number>(local.front()));
    return local;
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

const Point& second_corner(const Node& node, std::uint8_t edge) {
    return node.corners[(edge + 1U) % node.corners.size()];
}

/// Detour's order starts with the last edge.
std::uint8_t edge_at(const Node& node, std::size_t rank) {
    return static_cast<std::uint8_t>((rank + node.corners.size() - 1) % node.corners.size());
}

/// What a link would open if it led to one edge of its target.
struct Pairing {
    double misfit;  ///< in 255ths
    std::size_t index;
    std::uint8_t facing_edge;
    Passage passage;
};

std::optional<Pairing> pair_edges(const Node& node, const model::Link& link, std::size_t index,
                                  const Node& target, std::uint8_t facing_edge) {
    const bool along_z = link.side % 4 == 0;
    const auto along = along_z ? &Point::z : &Point::x;
    const auto across = along_z ? &Point::x : &Point::z;
    const Point& a = node.corners[link.edge];
    const Point& b = second_corner(node, link.edge);
    const Point& c = target.corners[facing_edge];
    const Point& d = second_corner(target, facing_edge);
    const double low = std::max(std::min(a.*along, b.*along), std::min(c.*along, d.*along));
    const double high = std::min(std::max(a.*along, b.*along), std::max(c.*along, d.*along));
    if (high < low || a.*along == b.*along) return {};

    const auto share = [&](double at) { return std::abs((at - a.*along) / (double{b.*along} - a.*along)); };
    Passage passage{{link.edge, std::min(share(low), share(high)), std::max(share(low), share(high))},
                    link.target};
    const double gap = (double{c.*across} - a.*across) * (link.side < 4 ? 1 : -1);
    const auto spot = [&](double off, double at) { return along_z ? Spot{off, at} : Spot{at, off}; };
    const auto on_edge = [&](const Point& p, const Point& q, double at) {
        const double part = p.*along == q.*along ? 0 : (at - p.*along) / (double{q.*along} - p.*along);
        return spot(std::lerp(double{p.*across}, double{q.*across}, part), at);
    };
    for (std::size_t end = 0; end < 2; ++end) {
        const double at = (end == 0) == (a.*along < b.*along) ? low : high;
        passage.own[end] = on_edge(a, b, at);
        passage.facing[end] = on_edge(c, d, at);
        passage.apart = std::max(passage.apart, distance(passage.own[end], passage.facing[end]));
    }
    if (gap > 0 && a.*across == b.*across && c.*across == d.*across) {
        passage.seam = {spot(a.*across, low), spot(a.*across, high), spot(c.*across, high),
                        spot(c.*across, low)};
    }
    // On a long edge, 8 bits cannot tell the linked edge from a scrap beside it that no linker would take.
    const bool linkable = high - low > 1.99 * slack && std::abs(gap) < 1.01 * slack;
    const double misfit = std::abs(255 * passage.from - std::min(link.from, link.to)) +
                          std::abs(255 * passage.to - std::max(link.from, link.to)) + (linkable ? 0 : 4);
    return Pairing{misfit, index, facing_edge, std::move(passage)};
}

/// The best fits choose first, and no two links of an edge take the same facing edge.
void settle_pairings(std::vector<Pairing> pairings, Openings openings, std::vector<Passage>& passages) {
    std::ranges::sort(pairings, {},
                      [](const Pairing& p) { return std::tuple(p.misfit, p.index, p.facing_edge); });
    std::vector<const Pairing*> taken;
    for (const Pairing& pairing : pairings) {
        const bool clashes = std::ranges::any_of(taken, [&](const Pairing* other) {
            return other->index == pairing.index || (other->passage.edge == pairing.passage.edge &&
                                                     other->passage.target == pairing.passage.target &&
                                                     other->facing_edge == pairing.facing_edge);
        });
        if (clashes) continue;
        taken.push_back(&pairing);
        passages[pairing.index].apart = pairing.passage.apart;
        if (openings == Openings::shared) passages[pairing.index] = pairing.passage;
    }
}

bool is_open(const Node& target, const model::Question& question) {
    return (target.flags & question.include) != 0 && (target.flags & question.exclude) == 0;
}

}  // namespace

struct Ground::State {
    const model::Graph& graph;
    PolygonSource source;
    float tolerance;
    Openings openings;
    std::unordered_map<model::Ref, std::vector<Passage>> known;

    /// Open or not.
    const std::vector<Passage>& passages_of(const Node& node) {
        const auto [entry, is_new] = known.try_emplace(node.ref);
        std::vector<Passage>& passages = entry->second;
        if (!is_new || node.off_mesh) return passages;

        std::vector<Pairing> pairings;
        for (std::size_t rank = 0; rank < node.corners.size(); ++rank) {
            for (const model::Link& link : node.links) {
                const Node* target = link.edge == edge_at(node, rank) ? graph.find(link.target) : nullptr;
                if (target == nullptr || target->off_mesh) continue;
                Passage& passage = passages.emplace_back(Passage{{link.edge}, link.target});
                if (link.side != model::no_side && openings != Openings::whole_edges) {
                    passage.from = std::min(link.from, link.to) / 255.0;
                    passage.to = std::max(link.from, link.to) / 255.0;
                }
                passage.own = {spot_on(node, link.edge, passage.from), spot_on(node, link.edge, passage.to)};
                passage.facing = passage.own;
                if (link.side == model::no_side) continue;

                const model::Edge facing{model::Edge::Kind::border,
                                         static_cast<std::uint16_t>((link.side + 4) % 8)};
                const std::vector<model::Edge>& edges = source(link.target).edges;
                for (std::size_t edge = 0; edge < edges.size(); ++edge) {
                    if (edges[edge] != facing) continue;
                    auto pairing =
                        pair_edges(node, link, passages.size() - 1, *target, static_cast<std::uint8_t>(edge));
                    if (pairing) pairings.push_back(std::move(*pairing));
                }
            }
        }
        settle_pairings(std::move(pairings), openings, passages);
        return passages;
    }

    /// Stops once it has more than `enough`.
    std::vector<const Node*> flood(const model::Question& question, Spot centre, double radius,
                                   std::size_t enough) {
        const Node* start = graph.find(question.start);
        if (start == nullptr) return {};
        std::vector<const Node*> nodes{start};
        std::unordered_set<model::Ref> seen{start->ref};
        for (std::size_t i = 0; i < nodes.size() && nodes.size() <= enough; ++i) {
            for (const Passage& passage : passages_of(*nodes[i])) {
                if (seen.contains(passage.target) || distance(centre, *nodes[i], passage) > radius) continue;
                const Node* target = graph.find(passage.target);
                if (!is_open(*target, question)) continue;
                seen.insert(passage.target);
                nodes.push_back(target);
            }
        }
        return nodes;
    }
};

Ground::Ground(const model::Graph& graph, PolygonSource source, float tolerance, Openings openings)
    : state_(std::make_unique<State>(State{graph, std::move(source), tolerance, openings})) {}
Ground::Ground(Ground&&) noexcept = default;
Ground::~Ground() = default;

const model::Graph& Ground::graph() const {
    return state_->graph;
}

const model::Polygon& Ground::source(model::Ref ref) const {
    return state_->source(ref);
}

double Ground::tolerance(const Node& node) const {
    return std::max<double>(state_->tolerance, 4 * float_step_at(node));
}

const std::vector<Passage>& Ground::passages(const Node& node) {
    return state_->passages_of(node);
}

std::vector<Passage> Ground::open_passages(const Node& node, const model::Question& question) {
    std::vector<Passage> open = state_->passages_of(node);
    std::erase_if(open, [&](const Passage& p) { return !is_open(*graph().find(p.target), question); });
    return open;
}

std::vector<Stretch> Ground::walls(const Node& node, const model::Question& question) {
    std::vector<Passage> open = open_passages(node, question);
    std::ranges::sort(open, {}, &Passage::from);
    std::vector<Stretch> walls;
    for (std::size_t rank = 0; rank < node.corners.size(); ++rank) {
        const std::uint8_t edge = edge_at(node, rank);
        double covered = 0;
        for (const Passage& passage : open) {
            if (passage.edge != edge) continue;
            if (passage.from > covered) walls.push_back({edge, covered, passage.from});
            covered = std::max(covered, passage.to);
        }
        if (covered < 1) walls.push_back({edge, covered, 1});
    }
    return walls;
}

std::vector<const Node*> Ground::flood(const model::Question& question, Spot centre, double radius) {
    return state_->flood(question, centre, radius, model::unlimited);
}

bool Ground::outgrows_nodes(const model::Question& question, Spot centre, double radius) {
    return question.max_nodes != model::unlimited &&
           state_->flood(question, centre, radius, question.max_nodes).size() > question.max_nodes;
}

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
    const auto exact_gap = [&](Spot to) {
        return bg::comparable_distance(Place<Rational>(spot.x, spot.z), Place<Rational>(to.x, to.z));
    };
    for (std::size_t i = 0; gap > 1e3 * extent(ring) && i < ring.size(); ++i) {
        if (exact_gap(on_edge(i)) < exact_gap(best)) best = on_edge(i);
    }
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
    if (clear) return bg::covered_by(Place<double>(0, 0), local_ring<double>(ring, spot, size));
    return bg::covered_by(Place<Rational>(0, 0), local_ring<Rational>(ring, spot, 1));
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
    const auto minus = [](double p, double q) { return Rational(p) - Rational(q); };
    return (minus(b.x, a.x) * minus(spot.z, a.z) - minus(b.z, a.z) * minus(spot.x, a.x)).sign();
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
    double area = bg::area(local_ring<double>(ring, ring[0], extent(ring)));
    if (std::abs(area) < 1e-12) area = bg::area(local_ring<Rational>(ring, ring[0], 1)).sign();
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

model::Segment segment_on(const Node& node, const Stretch& stretch) {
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

bool lies_along(const model::Segment& segment, const Node& node, const Stretch& stretch, double leeway) {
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

double slack_on(const Ground& ground, Nodes nodes, const Strictness& strictness) {
    double most = 0;
    for (const Node* node : nodes)
        most = std::max(most,
                        std::max(ground.tolerance(*node), strictness.noticeable) + 2 * float_step_at(*node));
    return most;
}

std::vector<Wall> possible_walls(Ground& ground, const Node& node, const model::Question& question,
                                 const Strictness& strictness, double leeway) {
    const double tolerance = ground.tolerance(node);
    std::vector<Wall> walls;
    for (const Stretch& stretch : ground.walls(node, question)) {
        const double size = length(node, stretch);
        const bool whole = stretch.from == 0 && stretch.to == 1 && size > 0;
        if (strictness.fine_print && !whole && size < tolerance - 2 * float_step_at(node)) continue;
        walls.push_back({stretch, &node, whole, whole || size >= tolerance,
                         size > leeway || (whole && strictness.fine_print)});
    }
    if (strictness.fine_print) return walls;

    for (const Passage& passage : ground.open_passages(node, question)) {
        const bool crosses_border = std::ranges::any_of(node.links, [&](const model::Link& link) {
            return link.edge == passage.edge && link.side != model::no_side;
        });
        for (const double end : {passage.from, passage.to}) {
            const bool has_wall = std::ranges::any_of(walls, [&](const Wall& wall) {
                return wall.edge == passage.edge && (wall.from == end || wall.to == end);
            });
            if (crosses_border && !has_wall) walls.push_back({{passage.edge, end, end}, &node});
        }
    }
    return walls;
}

std::vector<model::Ref> with_neighbours(Nodes nodes) {
    std::vector<model::Ref> refs;
    std::unordered_set<model::Ref> seen;
    const auto add = [&](model::Ref ref) {
        if (seen.insert(ref).second) refs.push_back(ref);
    };
    for (const Node* node : nodes) add(node->ref);
    for (const Node* node : nodes) {
        for (const model::Link& link : node->links) add(link.target);
    }
    return refs;
}

std::optional<Fault> malformed(const model::WalkAnswer& answer) {
    if (answer.invalid_param) return Fault{"valid arguments are refused"};
    const bool finite = std::isfinite(answer.value.value_or(0)) && std::isfinite(answer.cost.value_or(0)) &&
                        std::ranges::all_of(answer.points, is_finite, &model::Waypoint::position) &&
                        is_finite(answer.position.value_or(Point{})) &&
                        is_finite(answer.normal.value_or(Point{})) &&
                        std::ranges::all_of(answer.segments, [](const model::Segment& segment) {
                            return is_finite(segment.from) && is_finite(segment.to);
                        });
    if (!finite) return Fault{"a number in the answer is not finite"};
    return {};
}

Ruling with_fault(Ruling ruling, std::optional<Fault> fault) {
    if (fault) {
        ruling.complaint = std::move(fault->complaint);
        ruling.error = fault->error;
    }
    return ruling;
}

Ruling rule_on_refusal(const Node* start, const model::WalkAnswer& answer) {
    Ruling ruling{.expected = {.invalid_param = true}};
    if (start != nullptr) ruling.involved = {start->ref};
    if (answer != ruling.expected) ruling.complaint = "the answer should be invalid_param and nothing else";
    return ruling;
}

}  // namespace vicinity::oracle
