#pragma once

#include "harness/generate/choices.hpp"
#include "harness/model/case.hpp"

namespace vicinity::overlap {

model::Body generate_case(generate::Choices& choices);

std::string draw_overlap(const model::OverlapCase& overlap);

}  // namespace vicinity::overlap
