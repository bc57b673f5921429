#pragma once

#include "vicinity/generate/question_site.hpp"
#include "vicinity/model/case.hpp"

// What the queries' generators share. Saved inputs are read through it, so what it makes of given bytes is
// frozen.
namespace vicinity::generate {

/// The filter and the sizes of the buffer and the pool. Now and then it also spoils an argument.
void choose_limits(const QuestionSite& site, model::Question& question);

/// Mostly in the start polygon, or on its rim; seldom outside it.
model::Point choose_footing(const QuestionSite& site);

/// On an edge of the start polygon, mostly one with ground beyond it: in its seam, a hair off it, or past it.
model::Point choose_near_edge(const QuestionSite& site);

/// Gives the polygons areas. Worlds are made to try the overlap test, so some have openings to a polygon that
/// lies elsewhere, or back over the first. The contract of a line is silent there, so in most it walls those
/// off.
void fit_for_lines(Choices& choices, model::WorldCase& world);

}  // namespace vicinity::generate
