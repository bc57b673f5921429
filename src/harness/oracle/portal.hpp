#pragma once

#include <optional>
#include <string>

#include "harness/model/graph.hpp"
#include "harness/oracle/geometry.hpp"

namespace vicinity::oracle {

/// The portal that the contract gives a link of `from`.
LinkPortal portal_of(const model::Node& from, const model::Link& link);

/// What is wrong with `left` and `right` as the portal of a link from `from` to `to`, if anything:
/// what was expected and what came. Whole edges and landings must be exact, y included. An end part
/// way along an edge may be off by rounding.
std::optional<std::string> judge_portal(const model::Node& from, const model::Link& link,
                                        const model::Node& to, model::Point left, model::Point right);

/// Whether the portal of a link across a border is Boost's intersection of its edge with one that faces it,
/// to within so many 255ths of the edge. It does not read the link's limits, so it judges those too.
bool is_intersection_of_edges(const model::Node& from, const model::Link& link, const model::Node& to,
                              model::Point left, model::Point right, double steps);

}  // namespace vicinity::oracle
