#include "harness/check/corridor_search.hpp"
#include "harness/check/stock.hpp"
#include "harness/targets/straight/gates.hpp"

namespace vicinity::straight {
namespace {

using namespace check;
using namespace model;
using namespace oracle;
using oracle::distance;
using namespace model::shapes;

constexpr Cause wrong_end{
    "wrong-end",
    "At a corner that two tiles round apart, or that a later opening is in line with, the "
    "path runs to the wrong end of an opening and back."};
constexpr Cause rounded_corner{"rounded-corner",
                               "8 bits misplace the end of an opening, so the path turns beside its corner."};
constexpr Cause partial_shortcut{
    "partial-shortcut",
    "A path that stops at a stale ref goes straight to its last point, through any wall."};
constexpr Cause lost_connection{
    "lost-connection", "A path that is at an off-mesh connection already loses its point, and its flag."};

constexpr Cause stray_crossing{
    "stray-crossing", "Where a path runs along an opening, its crossing is put anywhere on that line."};

constexpr Cause buffer_overrun{"buffer-overrun",
                               "If crossings fill the buffers of a path that stops at a stale ref, one more "
                               "point is written past their ends."};

/// Whether a turn is in line with an opening, or the end of one with the opening before, other than by
/// being its very end.
bool has_turn_in_line(const Answer& line, const Corridor& corridor, double slack) {
    const auto is_in_line = [slack](const Point& point, const Gate& gate) {
        return !gate.is_point() && point != gate.points[0] && point != gate.points[1] &&
               std::abs(Course(gate.ends[0], gate.ends[1]).aside(spot_of(point))) <= slack;
    };
    for (std::size_t i = 1; i + 1 < corridor.gates.size(); ++i) {
        const Gate& gate = corridor.gates[i];
        const auto turns_at = [&](const Waypoint& point) {
            return distance(spot_of(point.position), gate.ends) <= slack;
        };
        const auto& [left, right] = corridor.gates[i + 1].points;
        if (std::ranges::any_of(line.points,
                                [&](const Waypoint& point) { return is_in_line(point.position, gate); }) ||
            (std::ranges::any_of(line.points, turns_at) &&
             (is_in_line(left, gate) || is_in_line(right, gate))))
            return true;
    }
    return false;
}

/// Whether it meets an opening at so fine an angle that rounding moves the crossing by more than the slack.
bool grazes_an_opening(const Answer& line, const Corridor& corridor, double slack) {
    const auto grazes = [&](const Waypoint& from, const Waypoint& to) {
        const oracle::Ends leg{spot_of(from.position), spot_of(to.position)};
        return std::ranges::any_of(corridor.gates, [&](const Gate& gate) {
            if (gate.is_point() || std::min(distance(gate.ends[0], leg), distance(gate.ends[1], leg)) > slack)
                return false;
            const Course along(gate.ends[0], gate.ends[1]);
            return std::abs(along.aside(leg[0]) - along.aside(leg[1])) * slack <=
                   4 * oracle::float_step_at(to.position) * distance(leg[0], leg[1]);
        });
    };
    return std::ranges::adjacent_find(line.points, grazes) != line.points.end();
}

/// Whatever goes wrong, stock's points are the ends of gates, and it has the first and the last.
bool has_stocks_form(const Answer& line, const Corridor& corridor, double slack) {
    const auto is_at = [slack](const Waypoint& point, const Gate& gate) {
        return std::ranges::any_of(gate.ends,
                                   [&](Spot end) { return distance(spot_of(point.position), end) <= slack; });
    };
    const auto is_at_any = [&](const Waypoint& point) {
        return std::ranges::any_of(corridor.gates, [&](const Gate& gate) { return is_at(point, gate); });
    };
    return !line.points.empty() && is_at(line.points.front(), corridor.gates.front()) &&
           is_at(line.points.back(), corridor.gates.back()) && std::ranges::all_of(line.points, is_at_any);
}

/// Stock compares distances in floats, which tie for points of a polygon that are well apart.
bool ties_with_nearest(const Point& asked, const Waypoint& point, const Gate& nearest, const Node& node) {
    const Spot given = spot_of(point.position);
    const double least = distance(spot_of(asked), nearest.ends[0]);
    const double rounding = 2 * float_step_at(node) + 0x1p-21 * least;
    return distance(given, nearest.ends[0]) > 4 * float_step_at(node) && distance(given, node) <= rounding &&
           distance(spot_of(asked), given) <= least + rounding;
}

/// Given the same polygons with no break after them, stock finishes its funnel.
bool is_cut_short(const Wrong& wrong, Question plain, const Answer& line, const Corridor& corridor) {
    if (!corridor.partial || !line.partial) return false;
    plain.corridor.resize(corridor.nodes.size());
    return wrong.runner.caller->ask(plain).points.size() > line.points.size();
}

const Cause* cause_of(const Wrong& wrong) {
    if (wrong.answer.points.size() > wrong.question.max_results)
        return wrong.answer.partial && wrong.question.options[crossings] ? &buffer_overrun : nullptr;
    if (!wrong.rule_as_stock(OpeningEnds::stepped).violation) return &rounded_corner;
    const Corridor corridor = corridor_of(wrong.ground(OpeningEnds::stepped), wrong.question);
    if (std::ranges::any_of(corridor.nodes, [](const Node* node) { return is_mirrored(*node); }))
        return &mirrored_polygon;

    // The cause shows in the whole line, with no crossings.
    Question plain = wrong.question;
    plain.max_results = unlimited;
    plain.options[crossings].reset();
    const Answer line = wrong.runner.caller->ask(plain);
    if (!line.points.empty() &&
        (ties_with_nearest(plain.centre, line.points.front(), corridor.gates.front(),
                           *corridor.nodes.front()) ||
         ties_with_nearest(plain.end, line.points.back(), corridor.gates.back(), *corridor.nodes.back())))
        return &no_verdict;
    if (!has_stocks_form(line, corridor, wrong.slack)) return nullptr;
    const bool is_in_line = has_turn_in_line(line, corridor, wrong.slack);
    if (!Wrong{wrong.runner, plain, line, {}, 0, wrong.involved}
             .rule_as_stock(OpeningEnds::stepped)
             .violation) {
        if (!wrong.question.options[crossings]) return nullptr;
        return is_in_line || grazes_an_opening(line, corridor, wrong.slack) ? &stray_crossing
               : is_cut_short(wrong, plain, line, corridor)                 ? &partial_shortcut
                                                                            : nullptr;
    }

    const auto are_at_one_place = [&](const Gate& before, const Gate& gate) {
        return gate.is_point() && &gate != &corridor.gates.back() &&
               distance(gate.ends[0], before.ends) <= wrong.slack;
    };
    if (std::ranges::adjacent_find(corridor.gates, are_at_one_place) != corridor.gates.end())
        return &lost_connection;
    double overhang = 0;
    bool starts_under_overhang = false;  // the next opening
    for (std::size_t i = 1; i + 1 < corridor.gates.size(); ++i) {
        if (!corridor.gates[i].on_border) continue;
        for (const Spot end : corridor.gates[i].ends) {
            const double beyond = distance(end, *corridor.nodes[i]);
            overhang = std::max(overhang, beyond);
            starts_under_overhang |=
                beyond > wrong.slack && distance(end, corridor.gates[i + 1].ends) <= beyond + wrong.slack;
        }
        const auto is_turn_off_ground = [&](const Waypoint& point) {
            const Spot spot = spot_of(point.position);
            return distance(spot, corridor.gates[i].ends) <= wrong.slack &&
                   distance(spot, *corridor.nodes[i]) > wrong.slack;
        };
        if (std::ranges::any_of(line.points, is_turn_off_ground)) return &rounded_corner;
    }
    const bool has_dent = std::ranges::any_of(corridor.nodes, [&](const Node* node) {
        return cause_in_shape(*node, wrong.slack) == &dented_polygon;
    });
    if (is_cut_short(wrong, plain, line, corridor)) return &partial_shortcut;
    if (is_in_line) return &wrong_end;
    if (has_dent) return &dented_polygon;
    // Through the part of an opening that overhangs the ground, the next is seen from behind.
    return starts_under_overhang || has_turn_in_line(line, corridor, wrong.slack + overhang) ? &rounded_corner
                                                                                             : nullptr;
}

const Cause* stock_cause(const Wrong& wrong) {
    if (const Cause* const cause = cause_of(wrong)) return cause;
    // Its funnel takes each polygon to lie beyond the opening, as every baker's does.
    return has_detached_neighbour(wrong.runner.links->claimed, wrong.question.corridor,
                                  Detached::elsewhere_or_folded_back)
               ? &no_verdict
               : nullptr;
}

WorldCase going(const std::vector<model::Tile>& tiles, std::uint32_t start, Point from, Point to,
                const decltype(Question::options)& chosen = {}, std::uint32_t room = unlimited) {
    return asking(tiles, {.centre = from, .max_results = room, .end = to, .options = chosen}, start);
}

std::vector<Body> fixed_cases() {
    using Value = Option::Value;
    const model::Tile square = grid(1, 1, {}, 8);
    model::Tile two_strips = east_strip(0, 2);
    two_strips.polygons.push_back(east_strip(3, 8).polygons[0]);
    model::Tile hairpin = grid(2, 2, {}, 4);
    hairpin.polygons[0].edges[high_x] = hairpin.polygons[1].edges[low_x] = {};
    model::Tile long_hairpin = grid(2, 3, {}, 2);
    for (const int row : {0, 2})
        long_hairpin.polygons[row].edges[high_x] = long_hairpin.polygons[row + 1].edges[low_x] = {};
    model::Tile bridged = grid(2, 1, {}, 4);
    bridged.polygons[0].edges[high_x] = bridged.polygons[1].edges[low_x] = {};
    bridged.connections = {{{2, 0, 2}, {6, 0, 2}, 0.5F}};
    model::Tile mirrored = hairpin;
    for (model::Polygon& polygon : mirrored.polygons) {
        std::reverse(polygon.corners.begin() + 1, polygon.corners.end());
        std::ranges::reverse(polygon.edges);
    }
    // The start, a wall and the opening are all but in one line.
    const Point tip{533.3283F, 0, -0.025F};
    const Point far{266.66165F, 0, 283.30832F};
    const Point between{466.66162F, 0, 70.80833F};
    const model::Tile sliver{.polygons = {{{far, {533.3283F, 0, 316.64166F}, tip}, {{}, {}, inner(1)}},
                                          {{tip, between, far}, {{}, {}, inner(0)}}}};
    // The second opening is in line with the corner of the first.
    const model::Tile in_line{
        .polygons = {
            {{{0, 0, 2}, {4, 0, 2}, {3, 0, 1}, {2, 0, 0}, {0, 0, 0}}, {{}, inner(1), inner(1), {}, {}}},
            {{{2, 0, 0}, {3, 0, 1}, {4, 0, 2}, {8, 0, 2}}, {inner(0), inner(0), inner(2), {}}},
            {{{4, 0, 2}, {2, 0, 6}, {8, 0, 6}, {8, 0, 2}}, {{}, {}, {}, inner(1)}}}};
    return {going({in_line}, 2, {3, 0, 5}, {8, 0, 3}, {std::nullopt, Value{0, {1, 0, 1}}}),
            going({sliver}, 1, between, {633.32825F, 0, -95.85833F}, {Value{1}, Value{0, {316, 0, 260}}}),
            going({two_strips, square}, 0, {10, 0, 1}, {14, 0, 4}),
            going({square, east_strip(0, 3.027F)}, 0, {7, 0, 7}, {15, 0, 3}),
            going({long_hairpin}, 0, {0.5F, 0, 0.5F}, {3, 0, 1}, {std::nullopt, std::nullopt, Value{4}}),
            going({grid(4, 1)}, 0, {0.5F, 0, 0.5F}, {3.5F, 0, 0.5F}, {Value{1}, std::nullopt, Value{2}}, 2),
            going({bridged}, 0, {2.0005F, 0, 2}, {7, 0, 3}),
            going({mirrored}, 0, {3, 0, 1}, {5, 0, 1})};
}

void find_corridor(const Graph& graph, Question& question) {
    const auto extend_to = [&](const Point& goal) {
        constexpr std::size_t most_polygons = 256;  // stored cases depend on it
        extend_corridor(
            graph, question, goal, [&goal](const Node& node) { return shortfall(node, goal); },
            most_polygons);
    };
    std::vector<Ref>& corridor = question.corridor;
    if (corridor.empty()) {
        corridor = {question.start};
        if (graph.find(question.start) == nullptr || !is_finite(question.end)) return;
        if (const auto& waypoint = question.options[via]) extend_to(waypoint->point);
        extend_to(question.end);
    }
    if (const auto& place = question.options[stale]; place && place->number < corridor.size())
        corridor[place->number] = 0;
}

constexpr Query query{.method = "findStraightPath",
                      .symptom = "A character walks off to one side and back, or cuts through a corner.",
                      .asked_for = "straight paths of about {:.3g}",
                      .arguments = {.centre = true,
                                    .end = true,
                                    .filter = true,
                                    .max_results = true,
                                    .corridor = true,
                                    .least_results = 1,
                                    .options = straight_options},
                      .gives = {.points = true},
                      .generate = generate_question,
                      .reshape = generate::fit_for_lines,
                      .probes = choose_probes,
                      .reach = reach,
                      .complete = find_corridor,
                      .oracle = rule_on_straight_path,
                      .stock_cause = stock_cause};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&wrong_end, &rounded_corner, &partial_shortcut, &lost_connection, &stray_crossing,
                       &buffer_overrun, &mirrored_polygon},
            .fixed_cases = fixed_cases};
}

}  // namespace vicinity::straight
