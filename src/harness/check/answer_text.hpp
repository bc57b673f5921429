#pragma once

#include "harness/check/target.hpp"

// An answer in words.
namespace vicinity::check {

std::string spelt(const model::Point& point);
std::string_view kind_of(const model::Waypoint& point);

/// The parts that are not lists, or the lengths of those.
std::vector<std::string> headline_of(const model::Answer& answer, const AnswerParts& parts);

/// On one line, or with a line for each entry of its lists.
std::string describe(const model::Answer& answer, const AnswerParts& parts, bool in_lines = false);

}  // namespace vicinity::check
