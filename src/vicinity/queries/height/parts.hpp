#pragma once

#include "vicinity/generate/probes.hpp"
#include "vicinity/generate/question_site.hpp"
#include "vicinity/model/case.hpp"
#include "vicinity/subjects/walker.hpp"

// What this folder's generate.cpp and subject.cpp give to its target.
namespace vicinity::height {

model::Question generate_question(const generate::QuestionSite& site);
void reshape_world(generate::Choices& choices, model::WorldCase& world);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);
std::unique_ptr<subjects::Walker> make_walker(const subjects::World& world);

}  // namespace vicinity::height
