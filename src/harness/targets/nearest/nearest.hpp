#pragma once

#include "harness/generate/questions.hpp"
#include "harness/oracle/box_index.hpp"
#include "harness/oracle/linker.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::oracle {

enum class Leave : std::uint8_t { to_miss_it, to_add_it, to_misplace_its_rim };

/// Whether a subject is let off a rule for one polygon.
using Leaves = std::function<bool(Leave, const model::Node&)>;

Ruling rule_on_nearest(const Inquiry& inquiry, const Leaves& has_leave = {});

/// The question's box, and what floats lose of it.
Space box_of(const model::Question& question);
double rounding_of(const Space& space);

/// What a polygon's leaf holds, with so many steps more on each side.
Space box_of_leaf(const model::Tree& tree, const model::Polygon& polygon, double steps);

/// For each triangle, the edges that no other has.
std::vector<std::uint8_t> true_rim_flags(const model::Polygon& polygon);

}  // namespace vicinity::oracle

namespace vicinity::nearest {

model::Question generate_question(const generate::QuestionSite& site);

/// Over each polygon and its hills, beside its walls, and at the low corner of each tile's bounds.
std::vector<generate::Probe> choose_probes(const oracle::Linker& linker, const model::Graph& graph,
                                           const model::Question& question);

}  // namespace vicinity::nearest
