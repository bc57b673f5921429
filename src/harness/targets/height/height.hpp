#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

Ruling rule_on_height(const Inquiry& inquiry);

/// Those of its detail mesh. An off-mesh connection is one triangle of no area.
std::vector<Triangle> triangles_of(const Ground& ground, const model::Node& node);

}  // namespace vicinity::oracle

namespace vicinity::height {

model::Question generate_question(const generate::QuestionSite& site);
void reshape_world(generate::Choices& choices, model::WorldCase& world);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);

}  // namespace vicinity::height
