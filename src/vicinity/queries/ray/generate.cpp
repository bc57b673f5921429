// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include <cmath>
#include <utility>

#include "vicinity/generate/question_parts.hpp"
#include "vicinity/queries/ray/parts.hpp"

namespace vicinity::ray {

using namespace generate;
using model::Point;

namespace {

Point through(const Point& from, const Point& aim, double times) {
    const auto on = [times](double a, double b) { return static_cast<float>(a + (b - a) * times); };
    return {on(from.x, aim.x), from.y, on(from.z, aim.z)};
}

}  // namespace

model::Question generate_question(const QuestionSite& site) {
    Choices& choices = site.choices;
    model::Question question{.centre = choose_footing(site)};
    QuestionSite other = site;
    if (choices.one_in(2)) other.polygon = choices.below(site.tile.polygons.size());
    const model::Outline& corners = site.tile.polygons[other.polygon % site.tile.polygons.size()].corners;
    const std::size_t corner = choices.below(corners.size());
    const double times = choices.pick({1.0, 2.0, 1.0, 5.0, 1.3, 17.0});
    switch (choices.below(6)) {
        case 0: question.end = through(question.centre, choose_footing(other), times); break;
        case 1:
        case 2: question.end = through(question.centre, choose_near_edge(other), times); break;
        case 3: question.end = through(question.centre, corners[corner], times); break;
        case 4:
            // Parallel to an edge, and perhaps along it.
            question.end = question.centre;
            for (const auto axis : {&Point::x, &Point::z})
                question.end.*axis += static_cast<float>(
                    times * (double{corners[(corner + 1) % corners.size()].*axis} - corners[corner].*axis));
            break;
        default:
            const auto moved = [&](float from) {
                return static_cast<float>(from + site.scale * 2 * choices.around_zero(8));
            };
            question.end = {moved(question.centre.x), moved(question.centre.y), moved(question.centre.z)};
    }
    if (choices.one_in(2)) question.options[costs] = model::Option::Value{};
    choose_limits(site, question);
    // A ray has no radius, so it is the end that takes what would spoil one.
    if (question.radius != 0) question.end.z = question.radius;
    return question;
}

/// Through each corner; from each opening; and into and across each border, where a seam would lie.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    std::vector<Probe> probes;
    const auto add_through = [&](std::size_t node, const Point& from, const Point& aim) {
        const double away = std::hypot(double{aim.x} - from.x, double{aim.z} - from.z);
        if (away > 0) probes.push_back({node, from, through(from, aim, 1 + question.radius / away)});
    };
    std::size_t last_node = graph.nodes.size();
    for (const RimSpot& spot : rim_spots(graph)) {
        if (std::exchange(last_node, spot.node) != spot.node) {
            for (const Point& corner : graph.nodes[spot.node].corners)
                add_through(spot.node, spot.middle, corner);
        }
        if (spot.is_open) probes.push_back({spot.node, spot.at, spot.outside(question.radius * reach)});
        if (!spot.is_on_border) continue;
        probes.push_back({spot.node, spot.middle, spot.outside(0, 1)});
        add_through(spot.node, spot.middle, spot.at);
    }
    return probes;
}

}  // namespace vicinity::ray
