#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

/// Judges one move, whatever `question.moves` says.
Ruling rule_on_move(const Inquiry& asked);

}  // namespace vicinity::oracle

namespace vicinity::move {

/// A step is this share of the radius: 0.12 of a crowd's 7.2, about a frame's walk.
inline constexpr float step_for_radius = 1.0F / 60;

model::Question generate_question(const generate::QuestionSite& site);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);

}  // namespace vicinity::move
