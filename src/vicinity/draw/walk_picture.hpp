#pragma once

#include <span>
#include <string>

#include "vicinity/model/graph.hpp"
#include "vicinity/model/question.hpp"
#include "vicinity/model/walk_answer.hpp"

namespace vicinity::draw {

/// An answer of a query that walks, over the polygons that it depends on. The frame holds the other answer
/// too, so that the pictures of the two can be compared.
std::string draw_walk(const model::Graph& graph, std::span<const model::Ref> involved,
                      const model::Question& question, const model::Arguments& taken,
                      const model::WalkAnswer& shown, const model::WalkAnswer& other, std::string_view title,
                      const std::vector<std::string>& notes);

}  // namespace vicinity::draw
