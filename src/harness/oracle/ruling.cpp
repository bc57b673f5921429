#include "harness/oracle/ruling.hpp"

#include <unordered_set>

#include <fmt/core.h>

namespace vicinity::oracle {

using namespace model;

std::optional<Spot> start_on(const Ground& ground, const Node& start, const Point& asked,
                             const Strictness& strictness) {
    const Spot spot = spot_of(asked);
    if (covers(ring_of(start), spot)) return spot;
    if (!strictness.keeps(Rule::moved_start) || distance(spot, start) > ground.tolerance(start)) return {};
    return nearest(spot, start);
}

double slack_on(const Ground& ground, Nodes nodes, const Strictness& strictness) {
    double most = 0;
    for (const Node* node : nodes)
        most = std::max(most,
                        std::max(ground.tolerance(*node), strictness.noticeable) + 2 * float_step_at(*node));
    return most;
}

Broken off_surface(const std::vector<Triangle>& triangles, const Point& point, double leeway) {
    const auto [low, high] = heights_near(triangles, spot_of(point), leeway);
    const double error = std::max(low - point.y, point.y - high);
    if (error <= leeway + 8 * float_step(std::max(-low, high))) return {};
    return Violation{Rule::height,
                     fmt::format("the height is {}, but should be from {:.9g} to {:.9g}", point.y, low, high),
                     error, point};
}

std::vector<Wall> possible_walls(Ground& ground, const Node& node, const Question& question,
                                 const Strictness& strictness, double leeway) {
    const double tolerance = ground.tolerance(node);
    const bool is_exact = strictness.keeps(Rule::exact_walls);
    std::vector<Wall> walls;
    for (const Stretch& stretch : ground.walls(node, question)) {
        const double size = length(node, stretch);
        const bool whole = stretch.from == 0 && stretch.to == 1 && size > 0;
        if (is_exact && !whole && size < tolerance - 2 * float_step_at(node)) continue;
        walls.push_back(
            {stretch, &node, whole, whole || size >= tolerance, size > leeway || (whole && is_exact)});
    }
    if (is_exact) return walls;

    for (const Opening& opening : ground.open_ones(node, question)) {
        const bool crosses_border = std::ranges::any_of(
            node.links, [&](const Link& link) { return link.edge == opening.edge && link.side != no_side; });
        for (const double end : {opening.from, opening.to}) {
            const bool has_wall = std::ranges::any_of(walls, [&](const Wall& wall) {
                return wall.edge == opening.edge && (wall.from == end || wall.to == end);
            });
            if (crosses_border && !has_wall) walls.push_back({{opening.edge, end, end}, &node});
        }
    }
    return walls;
}

std::vector<Ref> with_neighbours(Nodes nodes) {
    std::vector<Ref> refs;
    std::unordered_set<Ref> seen;
    const auto add = [&](Ref ref) {
        if (seen.insert(ref).second) refs.push_back(ref);
    };
    for (const Node* node : nodes) add(node->ref);
    for (const Node* node : nodes)
        for (const Link& link : node->links) add(link.target);
    return refs;
}

Broken Inquiry::malformed() const {
    if (answer.invalid_param) return Violation{Rule::well_formed, "valid arguments are refused"};
    const bool finite = std::isfinite(answer.value.value_or(0)) && std::isfinite(answer.cost.value_or(0)) &&
                        std::ranges::all_of(answer.points, is_finite, &Waypoint::position) &&
                        is_finite(answer.position.value_or(Point{})) &&
                        is_finite(answer.normal.value_or(Point{})) &&
                        std::ranges::all_of(answer.segments, [](const Segment& segment) {
                            return is_finite(segment.from) && is_finite(segment.to);
                        });
    if (!finite) return Violation{Rule::well_formed, "a number in the answer is not finite"};
    return {};
}

Ruling Inquiry::rule_on_refusal() const {
    Ruling ruling{.expected = {.invalid_param = true}};
    if (start != nullptr) ruling.involved = {start->ref};
    if (answer != ruling.expected)
        ruling.violation = {Rule::well_formed, "the answer should be invalid_param and nothing else"};
    return ruling;
}

}  // namespace vicinity::oracle
