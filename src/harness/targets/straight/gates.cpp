#include "harness/targets/straight/gates.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

Point point_at(Spot spot, const Node& node, std::uint8_t edge, double share) {
    return {static_cast<float>(spot.x), point_on(node, edge, share).y, static_cast<float>(spot.z)};
}

Gate nearest_gate(const Point& asked, const Node& node, std::uint8_t flags, Ref polygon) {
    if (covers(ring_of(node), spot_of(asked))) return gate_at(asked, flags, polygon);
    const Spot spot = nearest(spot_of(asked), node);
    const std::uint8_t edge = nearest_edge(spot, node);
    Gate gate = gate_at(point_at(spot, node, edge, share_at(spot, node, edge)), flags, polygon);
    gate.ends = {spot, spot};
    return gate;
}

std::optional<Gate> gate_between(Ground& ground, const Node& from, const Node& to, Crossings crossings) {
    const Link* link = from.first_link(to.ref);
    if (link != nullptr && to.off_mesh) link = to.first_link(from.ref);
    if (link == nullptr) return {};
    if (from.off_mesh || to.off_mesh)
        return gate_at(link->landing, to.off_mesh ? Waypoint::connection : 0, to.ref);

    for (const Opening& opening : ground.openings_of(from)) {
        if (opening.edge != link->edge || opening.target != to.ref) continue;
        const bool area_changes = ground.source(from.ref).area != ground.source(to.ref).area;
        return Gate{
            .ends = opening.own,
            .points = {point_at(opening.own[0], from, opening.edge, opening.from),
                       point_at(opening.own[1], from, opening.edge, opening.to)},
            .polygon = to.ref,
            .node = &from,
            .edge = opening.edge,
            .apart = opening.apart,
            .on_border = link->side != no_side,
            .wants_crossing = crossings == Crossings::all || (crossings == Crossings::areas && area_changes)};
    }
    return {};
}

/// The least distance along the course, from `at` on, at which it meets the grown gate.
std::optional<double> next_meeting(const Course& course, double at, const Gate& gate, double pad) {
    const double radius = pad + gate.apart;
    const std::optional<Meeting> meeting = course.meeting(gate.ends, radius);
    if (!meeting) return {};
    at = std::max(at, meeting->first - radius);
    if (at > std::min(course.length(), meeting->last + radius)) return {};
    return at;
}

}  // namespace

Gate gate_at(const Point& point, std::uint8_t flags, Ref polygon) {
    return {{spot_of(point), spot_of(point)}, {point, point}, flags, polygon};
}

Corridor corridor_of(Ground& ground, const Question& question) {
    const Node* last = ground.graph().find(question.corridor[0]);
    Corridor corridor{{last}, {nearest_gate(question.centre, *last, Waypoint::start, last->ref)}};
    for (const Ref ref : std::span(question.corridor).subspan(1)) {
        const Node* next = ground.graph().find(ref);
        const auto gate =
            next == nullptr ? std::nullopt : gate_between(ground, *last, *next, crossings_of(question));
        corridor.partial = !gate;
        if (!gate) break;
        corridor.gates.push_back(*gate);
        corridor.nodes.push_back(next);
        last = next;
    }
    corridor.gates.push_back(corridor.partial ? nearest_gate(question.end, *last, 0, last->ref)
                                              : nearest_gate(question.end, *last, Waypoint::end, 0));
    return corridor;
}

bool meets_in_order(const Course& course, std::span<const Gate> gates, double pad) {
    std::optional<double> at = 0;
    for (std::size_t i = 0; at && i < gates.size(); ++i) at = next_meeting(course, *at, gates[i], pad);
    return at.has_value();
}

std::vector<Turn> shortest_line(std::span<const Gate> gates, double pad) {
    std::vector<Turn> turns{{}};
    std::vector<std::size_t> before{0};
    std::size_t last_point = 0;
    for (std::size_t gate = 1; gate < gates.size(); ++gate) {
        for (std::size_t end = 0; end < (gates[gate].is_point() ? 1U : 2U); ++end) {
            const Spot to = gates[gate].ends[end];
            turns.push_back({gate, end, std::numeric_limits<double>::infinity()});
            before.push_back(0);
            for (std::size_t i = last_point; turns[i].gate < gate; ++i) {
                const Turn& turn = turns[i];
                const Course course(gates[turn.gate].ends[turn.end], to);
                // The earlier wins a tie, so that no end is taken that is only in line.
                if (turn.travelled + course.length() >= turns.back().travelled * (1 - 1e-13) ||
                    !meets_in_order(course, gates.subspan(turn.gate + 1, gate - turn.gate - 1), pad))
                    continue;
                turns.back().travelled = turn.travelled + course.length();
                before.back() = i;
            }
        }
        if (gates[gate].is_point()) last_point = turns.size() - 1;
    }
    std::vector<Turn> line;
    for (std::size_t i = last_point; i != 0; i = before[i]) line.push_back(turns[i]);
    line.push_back(turns[0]);
    std::ranges::reverse(line);
    return line;
}

std::vector<Waypoint> waypoints_of(std::span<const Gate> gates, double pad) {
    const std::vector<Turn> line = shortest_line(gates, pad);
    std::vector<Waypoint> points{{gates[0].points[0], gates[0].flags, gates[0].polygon}};
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Gate& next = gates[line[i].gate];
        const Point& corner = next.points[line[i].end];
        const Course course(gates[line[i - 1].gate].ends[line[i - 1].end], next.ends[line[i].end]);
        double at = 0;
        for (std::size_t j = line[i - 1].gate + 1; j < line[i].gate; ++j) {
            const Gate& gate = gates[j];
            at = next_meeting(course, at, gate, pad).value_or(at);
            if (!gate.wants_crossing) continue;
            const Point crossing =
                point_on(*gate.node, gate.edge, share_at(course.at(at), *gate.node, gate.edge));
            const auto is_at = [&](const Point& point) {
                return distance(spot_of(point), spot_of(crossing)) <= std::max(same_place, 2 * pad);
            };
            if (!is_at(points.back().position) && !is_at(corner))
                points.push_back({crossing, 0, gate.polygon});
        }
        if (distance_in_space(points.back().position, corner) >= same_place) points.push_back({corner});
        if (points.back().flags == Waypoint::connection && next.flags == 0 && i + 1 < line.size()) continue;
        points.back().flags = next.flags;
        points.back().polygon = next.polygon;
    }
    return points;
}

double distance_in_space(const Point& a, const Point& b) {
    return std::hypot(distance(spot_of(a), spot_of(b)), double{a.y} - b.y);
}

}  // namespace vicinity::oracle
