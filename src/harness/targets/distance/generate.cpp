// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include <utility>

#include "harness/targets/distance/distance.hpp"

namespace vicinity::distance {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    model::Question question;
    question.centre = site.tie ? site.tie->centre : choose_footing(site);
    question.radius =
        static_cast<float>(site.scale * site.choices.pick({20.0, 20.0, 0.5, 1.0, 2.0, 4.0, 1000.0, 0.0}));
    choose_limits(site, question);
    return question;
}

/// Just inside each border and each wall, and on one wall of each polygon, where a move leaves an agent.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    std::vector<Probe> probes;
    std::size_t last_with_wall = graph.nodes.size();
    for (const RimSpot& spot : rim_spots(graph)) {
        if (spot.is_on_border || !spot.is_open)
            probes.push_back({spot.node, spot.inside(question.radius / 24)});
        if (probes.empty() || probes.back().node != spot.node) probes.push_back({spot.node, spot.middle});
        if (!spot.is_open && std::exchange(last_with_wall, spot.node) != spot.node)
            probes.push_back({spot.node, spot.at});
    }
    return probes;
}

}  // namespace vicinity::distance
