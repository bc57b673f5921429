#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

Ruling rule_on_path(const Inquiry& inquiry);

}  // namespace vicinity::oracle

namespace vicinity::path {

model::Question generate_question(const generate::QuestionSite& site);

/// Half are a few polygons apart, and most of the rest are anywhere on one island.
std::vector<generate::Probe> choose_pairs(const model::Graph& graph, std::uint64_t count, std::uint64_t seed);

}  // namespace vicinity::path
