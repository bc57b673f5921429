// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include "harness/targets/move/move.hpp"

namespace vicinity::move {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    Choices& choices = site.choices;
    model::Question question{.centre = choose_footing(site)};
    const unsigned kind = choices.below(8);
    if (kind < 4) {
        question.end = choose_near_edge(site);
        // A step of one frame, which starts close by.
        if (kind >= 2) {
            const float share = choices.pick({0.1F, 0.01F, 0.001F});
            question.centre.x = question.end.x + (question.centre.x - question.end.x) * share;
            question.centre.z = question.end.z + (question.centre.z - question.end.z) * share;
        }
    } else if (kind < 6) {
        QuestionSite other = site;
        other.polygon = choices.below(site.tile.polygons.size());
        question.end = kind == 4 ? choose_footing(other) : choose_near_edge(other);
    } else {
        const double unit = site.scale * choices.pick({0.25, 1.0, 0.02, 3.0});
        const auto moved = [&](float from) {
            return static_cast<float>(from + unit * choices.around_zero(8));
        };
        question.end = {moved(question.centre.x), moved(question.centre.y), moved(question.centre.z)};
        if (choices.one_in(4)) question.moves = choices.one_in(32) ? 1000 : choices.pick({12U, 5U, 40U});
    }
    choose_limits(site, question);
    // A move has no radius, so it is the end that takes what would spoil one.
    if (question.radius != 0) question.end.z = question.radius;
    return question;
}

/// Steps of about a frame: onto each edge and a float past it, where a seam would lie, and across it.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    const double step = question.radius * step_for_radius;
    std::vector<Probe> probes;
    for (const RimSpot& spot : rim_spots(graph)) {
        probes.push_back({spot.node, spot.inside(step / 2), spot.outside(step / 2)});
        if (!spot.is_on_border) continue;
        for (const int floats : {0, 1})
            probes.push_back({spot.node, spot.inside(step), spot.outside(0, floats)});
    }
    return probes;
}

}  // namespace vicinity::move
