#pragma once

#include "vicinity/oracle/ruling.hpp"

namespace vicinity::oracle {

enum class Crossings : std::uint8_t { none, areas, all };

/// Judges the `points` of the path from `question.centre` to `question.end` along `question.corridor`.
Ruling rule_on_straight_path(Ground& ground, const model::Question& question, Crossings crossings,
                             const model::WalkAnswer& answer, const Strictness& strictness);

}  // namespace vicinity::oracle
