#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

Ruling rule_on_distance(const Inquiry& asked);

}  // namespace vicinity::oracle

namespace vicinity::distance {

model::Question generate_question(const generate::QuestionSite& site);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);

}  // namespace vicinity::distance
