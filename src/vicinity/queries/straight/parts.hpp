#pragma once

#include "vicinity/generate/probes.hpp"
#include "vicinity/generate/question_site.hpp"
#include "vicinity/subjects/walker.hpp"

// What this folder's other files give to its target.
namespace vicinity::straight {

inline constexpr std::array<std::string_view, 2> crossing_words{"areas", "all"};

enum OptionIndex : std::uint8_t { crossings, via, stale };
inline constexpr std::array<model::Option, 3> options{{
    {"crossings", "Add points at these openings", model::Option::Kind::word, crossing_words},
    {"via", "Lead the corridor past this point", model::Option::Kind::point},
    {"stale", "Make the corridor's Nth ref stale, counting from 0", model::Option::Kind::whole},
}};

/// 0 for none, 1 for areas and 2 for all, as in Detour.
inline int crossings_of(const model::Question& question) {
    return question.options[crossings] ? static_cast<int>(question.options[crossings]->number) + 1 : 0;
}

/// An audit's paths end up to this many radii away.
inline constexpr float reach = 4;

void find_corridor(const model::Graph& graph, model::Question& question);
model::Question generate_question(const generate::QuestionSite& site);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);
std::unique_ptr<subjects::Walker> make_walker(const subjects::World& world);

}  // namespace vicinity::straight
