// Saved inputs are read through `generate_question`, so what it makes of given bytes is frozen.

#include "vicinity/queries/boundary/parts.hpp"
#include "vicinity/queries/neighbourhood/question.hpp"

namespace vicinity::boundary {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    return neighbourhood::generate_question(site);
}

std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    return probe_everywhere(graph, question.radius);
}

}  // namespace vicinity::boundary
