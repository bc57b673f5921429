#include "vicinity/oracle/ruling.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace vicinity::oracle {

using model::Node;
using model::Point;

std::optional<Spot> start_on(const Ground& ground, const Node& start, const Point& asked,
                             const Strictness& strictness) {
    const Spot spot = spot_of(asked);
    if (covers(ring_of(start), spot)) return spot;
    if (!strictness.moves_start || distance(spot, start) > ground.tolerance(start)) return {};
    return nearest(spot, start);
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
