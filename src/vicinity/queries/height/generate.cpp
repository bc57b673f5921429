// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include "vicinity/generate/question_parts.hpp"
#include "vicinity/queries/height/parts.hpp"

namespace vicinity::height {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    model::Question question{.centre =
                                 site.choices.one_in(3) ? choose_near_edge(site) : choose_footing(site)};
    choose_limits(site, question);
    return question;
}

/// Inside each polygon, and on its walls and borders, where a move leaves an agent.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    std::vector<Probe> probes;
    for (const RimSpot& spot : rim_spots(graph)) {
        probes.push_back({spot.node, spot.inside(question.radius / 12)});
        if (spot.is_on_border || !spot.is_open) probes.push_back({spot.node, spot.at});
    }
    return probes;
}

}  // namespace vicinity::height
