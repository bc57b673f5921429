#pragma once

#include "vicinity/generate/question_site.hpp"

// What the queries' generators share. Saved inputs are read through it, so what it makes of given bytes is
// frozen.
namespace vicinity::generate {

/// The filter and the sizes of the buffer and the pool. Now and then it also spoils an argument.
void choose_limits(const QuestionSite& site, model::Question& question);

/// Mostly in the start polygon, or on its rim; seldom outside it.
model::Point choose_footing(const QuestionSite& site);

/// On an edge of the start polygon, mostly one with ground beyond it: in its seam, a hair off it, or past it.
model::Point choose_near_edge(const QuestionSite& site);

}  // namespace vicinity::generate
