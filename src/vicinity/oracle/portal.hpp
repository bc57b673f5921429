#pragma once

#include <optional>
#include <string>

#include "vicinity/model/graph.hpp"
#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {

/// The opening that the contract gives a link of `from`.
Opening opening_of(const model::Node& from, const model::Link& link);

/// What is wrong with `left` and `right` as the portal of a link from `from` to `to`, if anything:
/// what was expected and what came. Whole edges and landings must be exact, y included. An end part
/// way along an edge may be off by rounding.
std::optional<std::string> judge_portal(const model::Node& from, const model::Link& link,
                                        const model::Node& to, model::Point left, model::Point right);

/// Whether a portal between two ground polygons lies on the borders of both, to within the 1/255 steps,
/// rounding and the linker's slack. It needs no link, so it also judges the links themselves. It may fail
/// on a mesh whose inner neighbours do not share their edge, or whose borders are not along an axis.
bool on_both_borders(const model::Node& from, const model::Node& to, model::Point left, model::Point right);

}  // namespace vicinity::oracle
