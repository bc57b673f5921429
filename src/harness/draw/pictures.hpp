#pragma once

#include <string>

#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"

namespace vicinity::draw {

/// A standalone SVG of a small mesh with its portals, off-mesh links and refs. Of a large one, the part
/// around the marked polygons.
std::string draw_graph(const model::Graph& graph, std::span<const model::Ref> marked = {});

/// An answer of a query that walks, over the polygons that it depends on. The frame holds the other answer
/// too, so that the pictures of the two can be compared.
std::string draw_walk(const model::Graph& graph, std::span<const model::Ref> involved,
                      const model::Question& question, const model::Arguments& taken,
                      const model::Answer& shown, const model::Answer& other, std::string_view title,
                      const std::vector<std::string>& notes);

/// The first thing that would keep a viewer from showing one of our pictures: a tag or a quote left open, a
/// stray `<` or `&`, or a place that is no number or lies far off the page.
std::optional<std::string> find_svg_fault(std::string_view svg);

}  // namespace vicinity::draw
