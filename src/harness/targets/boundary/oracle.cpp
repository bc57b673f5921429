#include <fmt/core.h>

#include "harness/targets/boundary/boundary.hpp"

namespace vicinity::oracle {
namespace {

using model::Ref;

constexpr std::size_t room_for_walls = 8;
constexpr std::size_t room_for_polygons = 16;

struct NearWall : Wall {
    double gap = 0;  ///< from the centre
    bool listed = false;
};

bool holds(std::span<const Ref> refs, Ref ref) {
    return std::ranges::find(refs, ref) != refs.end();
}

/// The owners, and then the rest while there is room.
std::vector<Ref> remembered(std::vector<Ref> owners, std::span<const Ref> neighbourhood) {
    for (const Ref ref : neighbourhood)
        if (owners.size() < room_for_polygons && !holds(owners, ref)) owners.push_back(ref);
    return owners;
}

struct BoundaryOracle : Inquiry {
    std::span<const Ref> neighbourhood;

    double slack;
    std::vector<NearWall> walls;  ///< nearest first
    double farthest_listed = 0;
    int tries = 0;

    bool gave_up() const { return tries > 10000; }

    model::Answer expected() const {
        model::Answer right;
        for (const NearWall& wall : walls) {
            if (!wall.real || wall.gap > question.radius || right.segments.size() == room_for_walls) continue;
            right.segments.push_back(segment_on(*wall.node, wall));
            if (!holds(right.polygons, wall.node->ref)) right.polygons.push_back(wall.node->ref);
        }
        right.polygons = remembered(right.polygons, neighbourhood);
        return right;
    }

    /// Once every segment has its wall.
    Broken fault_in_choice() const {
        const double reach = answer.segments.size() < room_for_walls ? question.radius : farthest_listed;
        std::vector<Ref> owners;
        for (const NearWall& wall : walls) {
            if (wall.listed && !holds(owners, wall.node->ref)) owners.push_back(wall.node->ref);
            if (wall.listed || !wall.required || wall.gap >= reach - slack) continue;
            return Violation{Rule::place,
                             fmt::format("a wall on edge {} of polygon {}, {:.6g} away, is left out",
                                         wall.edge, wall.node->ref, wall.gap),
                             reach - wall.gap};
        }
        for (const Ref owner : owners)
            if (!holds(answer.polygons, owner))
                return Violation{Rule::polygons,
                                 fmt::format("polygon {} owns a listed wall, but is not remembered", owner)};
        if (!keeps(Rule::exact_order)) return {};
        const std::vector<Ref> right = remembered(owners, neighbourhood);
        const auto rest = static_cast<std::ptrdiff_t>(owners.size());
        // They hold every owner, so with the right tail they start with the owners.
        if (right.size() == answer.polygons.size() &&
            std::equal(right.begin() + rest, right.end(), answer.polygons.begin() + rest))
            return {};
        return Violation{
            Rule::exact_order,
            "the polygons are not the walls' owners and then the rest of the neighbourhood in order"};
    }

    /// Walls may coincide or be shorter than the slack, so a segment tries each one that it fits.
    Broken fault_from(std::size_t index) {
        if (index == answer.segments.size()) return fault_in_choice();
        if (gave_up()) return {};
        ++tries;
        const model::Segment& segment = answer.segments[index];
        Broken first;
        for (NearWall& wall : walls) {
            if (wall.listed || segment.beyond != 0 || !lies_along(segment, *wall.node, wall, slack)) continue;
            wall.listed = true;
            Broken fault = fault_from(index + 1);
            wall.listed = false;
            if (!fault) return {};
            if (!first) first = std::move(fault);
        }
        if (first) return first;
        return Violation{Rule::place,
                         fmt::format("segment {} is no wall within the radius, or is listed twice", index),
                         distance(spot_of(segment.from), spot_of(segment.to))};
    }

    Broken fault() {
        if (auto found = malformed()) return found;
        if (answer.buffer_too_small) return Violation{Rule::status, "buffer_too_small is set"};
        if (answer.segments.size() > room_for_walls || answer.polygons.size() > room_for_polygons)
            return Violation{Rule::status, "there are more walls or polygons than the crowd has room for"};
        for (const Ref ref : answer.polygons)
            if (!holds(neighbourhood, ref))
                return Violation{Rule::polygons, fmt::format("polygon {} is not in the neighbourhood", ref)};
        for (const model::Segment& segment : answer.segments) {
            const double gap =
                distance(spot_of(question.centre), std::vector{spot_of(segment.from), spot_of(segment.to)});
            if (gap < farthest_listed - slack)
                return Violation{Rule::place, "the walls are not listed nearest first",
                                 farthest_listed - gap};
            farthest_listed = std::max(farthest_listed, gap);
        }
        return fault_from(0);
    }
};

}  // namespace

Ruling rule_on_walls_of(const Inquiry& asked, std::span<const Ref> neighbourhood) {
    if (asked.must_be_refused()) return asked.rule_on_refusal();
    std::vector<const model::Node*> nodes;
    for (const Ref ref : neighbourhood) nodes.push_back(asked.ground.graph().find(ref));
    const model::Question& question = asked.question;
    BoundaryOracle oracle{
        asked, neighbourhood,
        std::max(slack_on(asked.ground, nodes, asked.strictness), slack_at(question.centre))};
    for (const model::Node* node : nodes) {
        for (const Wall& wall :
             possible_walls(asked.ground, *node, question, asked.strictness, oracle.slack)) {
            const double gap = distance(spot_of(question.centre), *node, wall);
            if (gap <= question.radius + oracle.slack) oracle.walls.push_back({wall, gap});
        }
    }
    std::ranges::sort(oracle.walls, {}, &NearWall::gap);
    const Broken fault = oracle.fault();
    return {fault, !fault && oracle.gave_up(), oracle.expected(), with_neighbours(nodes)};
}

Ruling rule_on_boundary(const Inquiry& asked) {
    const model::Answer around = asked.search->run(asked.question).answer;
    std::vector<Ref> refs(around.found.size());
    std::ranges::transform(around.found, refs.begin(), &model::Found::ref);
    Ruling ruling = rule_on_walls_of(asked, refs);
    ruling.expected.out_of_nodes = around.out_of_nodes;
    if (asked.answer.out_of_nodes != around.out_of_nodes)
        ruling.violation = {Rule::status, "out_of_nodes is not as the neighbourhood's"};
    return ruling;
}

}  // namespace vicinity::oracle
