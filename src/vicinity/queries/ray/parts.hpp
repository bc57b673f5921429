#pragma once

#include "vicinity/generate/probes.hpp"
#include "vicinity/generate/question_site.hpp"
#include "vicinity/model/case.hpp"
#include "vicinity/subjects/walker.hpp"

// What this folder's generate.cpp and subject.cpp give to its target.
namespace vicinity::ray {

enum OptionIndex : std::uint8_t { costs };
inline constexpr std::array<model::Option, 1> options{
    {{"costs", "Sum its cost, with each area costing 1 more than its number"}}};

inline constexpr std::array<float, 64> area_costs = [] {
    std::array<float, 64> all{};
    for (std::size_t area = 0; area < all.size(); ++area) all.at(area) = static_cast<float>(area + 1);
    return all;
}();

/// Empty if none are asked for.
inline std::span<const float> costs_of(const model::Question& question) {
    return std::span(area_costs).first(question.options[costs] ? area_costs.size() : 0);
}

/// An audit's rays end up to this many radii away.
inline constexpr float reach = 2;

model::Question generate_question(const generate::QuestionSite& site);
void reshape_world(generate::Choices& choices, model::WorldCase& world);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);
std::unique_ptr<subjects::Walker> make_walker(const subjects::World& world);

}  // namespace vicinity::ray
