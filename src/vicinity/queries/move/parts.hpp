#pragma once

#include "vicinity/generate/probes.hpp"
#include "vicinity/generate/question_site.hpp"
#include "vicinity/subjects/walker.hpp"

// What this folder's generate.cpp and subject.cpp give to its target.
namespace vicinity::move {

/// A step is this share of the radius: 0.12 of a crowd's 7.2, about a frame's walk.
inline constexpr float step_for_radius = 1.0F / 60;

model::Question generate_question(const generate::QuestionSite& site);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);
std::unique_ptr<subjects::Walker> make_walker(const subjects::World& world);

}  // namespace vicinity::move
