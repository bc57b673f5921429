// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include "harness/targets/walls/walls.hpp"

namespace vicinity::walls {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    model::Question question{.with_openings = site.choices.one_in(2)};
    choose_limits(site, question);
    return question;
}

std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& /*question*/) {
    std::vector<Probe> probes;
    for (const RimSpot& spot : rim_spots(graph))
        if (probes.empty() || probes.back().node != spot.node) probes.push_back({spot.node, spot.middle});
    return probes;
}

}  // namespace vicinity::walls
