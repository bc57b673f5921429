#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

Ruling rule_on_straight_path(const Inquiry& asked);

}  // namespace vicinity::oracle

namespace vicinity::straight {

/// An audit's paths end up to this many radii away.
inline constexpr float reach = 4;

model::Question generate_question(const generate::QuestionSite& site);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);

}  // namespace vicinity::straight
