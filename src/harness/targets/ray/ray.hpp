#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

/// With `area_costs`, one for each area, the answer has a cost and a hit has its edge; without, either may be
/// missing.
Ruling rule_on_ray(const Inquiry& asked, std::span<const float> area_costs);

/// Whether the ray comes near an opening of these polygons whose neighbour does not lie against it.
bool meets_detached_polygon(const Ground& ground, const model::Question& question,
                            std::span<const model::Ref> polygons);

}  // namespace vicinity::oracle

namespace vicinity::ray {

/// An audit's rays end up to this many radii away.
inline constexpr float reach = 2;

model::Question generate_question(const generate::QuestionSite& site);
void reshape_world(generate::Choices& choices, model::WorldCase& world);
std::vector<generate::Probe> choose_probes(const model::Graph& graph, const model::Question& question);

}  // namespace vicinity::ray
