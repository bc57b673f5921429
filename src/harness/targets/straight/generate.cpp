// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include <bit>

#include "harness/targets/straight/straight.hpp"

namespace vicinity::straight {

using namespace generate;
using model::Point;

namespace {

/// In this tile, at a connection's end, or some way off, where other tiles may lie.
Point choose_goal(const QuestionSite& site) {
    Choices& choices = site.choices;
    QuestionSite other = site;
    other.polygon = choices.below(site.tile.polygons.size());
    const unsigned kind = choices.below(8);
    const auto& connections = site.tile.connections;
    if (kind == 7 && !connections.empty()) return connections[choices.below(connections.size())].end;
    Point goal = kind == 1 ? choose_near_edge(other) : choose_footing(other);
    if (kind < 3) return goal;
    const double unit = site.scale * choices.pick({8.0, 8.0, 2.5});
    goal.x = static_cast<float>(goal.x + unit * choices.around_zero(2));
    goal.z = static_cast<float>(goal.z + unit * choices.around_zero(2));
    return goal;
}

/// From a point of an inner edge to another, through the polygon beyond it.
void run_along_opening(const QuestionSite& site, model::Question& question) {
    Choices& choices = site.choices;
    const model::Polygon& polygon = site.tile.polygons[site.polygon % site.tile.polygons.size()];
    const std::size_t count = polygon.corners.size();
    const std::size_t first = choices.below(count);
    for (std::size_t turn = 0; turn < count; ++turn) {
        const std::size_t edge = (first + turn) % count;
        if (polygon.edges[edge].kind != model::Edge::Kind::inner) continue;
        const auto along = [&] {
            return between(polygon.corners[edge], polygon.corners[(edge + 1) % count],
                           choices.pick({0.3, 0.75, 0.0, 1.0, 0.5, 1.4}));
        };
        question.centre = along();
        question.end = along();
        question.options[model::via] = {0, point_inside(site.tile.polygons[polygon.edges[edge].to].corners)};
        return;
    }
}

}  // namespace

model::Question generate_question(const QuestionSite& site) {
    Choices& choices = site.choices;
    model::Question question{.centre = choose_footing(site), .end = choose_goal(site)};
    const auto& connections = site.tile.connections;
    if (!connections.empty() && choices.one_in(4)) {
        const model::Connection& connection = connections[choices.below(connections.size())];
        question.centre = connection.start;
        question.end = connection.end;
    }
    if (choices.one_in(2)) question.options[model::via] = {0, choose_goal(site)};
    if (choices.one_in(6)) run_along_opening(site, question);
    if (choices.one_in(2)) question.options[model::crossings] = {choices.below(2)};
    if (choices.one_in(8)) question.options[model::stale] = {1 + choices.below(6)};
    choose_limits(site, question);
    // A path has no radius, so it is the end that takes what would spoil one.
    if (question.radius != 0) question.end.z = question.radius;
    return question;
}

/// From beside each edge on a border and each wall, to somewhere beyond it: so paths turn round the ends of
/// seams and of walls.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    std::vector<Probe> probes;
    std::uint32_t turn = 0;
    for (const RimSpot& spot : rim_spots(graph)) {
        if (spot.is_open && !spot.is_on_border) continue;
        // A polygon gets the same probes, whatever else the graph holds.
        if (probes.empty() || probes.back().node != spot.node)
            turn = std::bit_cast<std::uint32_t>(spot.middle.x);
        const int slant = static_cast<int>(turn++ % 7) - 3;
        const double aside = double{question.radius} * slant * reach / 4;
        Point end = spot.outside(question.radius * (spot.is_open ? reach : 1));
        end.x += static_cast<float>(aside * spot.out_z);
        end.z -= static_cast<float>(aside * spot.out_x);
        probes.push_back({spot.node, spot.inside(question.radius), end});
    }
    return probes;
}

}  // namespace vicinity::straight
