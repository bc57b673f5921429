#pragma once

#include <optional>

#include "vicinity/check/cause.hpp"
#include "vicinity/check/subject.hpp"

namespace vicinity::check {

/// Names the fault at the first place where stock behaviour parts from the right answer; whatever follows
/// may be a consequence. None if that is a portal within rounding of the radius.
std::optional<Cause> stock_cause(const scene::Graph& right, const scene::Graph& claimed,
                                 const scene::Query& query, const scene::Trace& expected,
                                 const ClassicRun& classic);

}  // namespace vicinity::check
