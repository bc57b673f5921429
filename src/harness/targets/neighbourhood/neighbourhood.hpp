#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::neighbourhood {

model::Question generate_question(const generate::QuestionSite& site);

oracle::Ruling rule_on_neighbourhood(const oracle::Inquiry& asked);

/// The query's surroundings: polygons, circle, portals, the search tree, and why each neighbour was left out.
/// With `actual`, that answer is filled in, and what it lacks or adds against `expected` is marked.
/// The question and the answers may be invalid. Of a large graph, only what is near is drawn.
std::string draw_query(const model::Graph& graph, const model::Question& question,
                       const model::Trace& expected, const model::Answer* actual = nullptr);

}  // namespace vicinity::neighbourhood
