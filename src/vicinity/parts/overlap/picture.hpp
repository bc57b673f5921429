#pragma once

#include <string>

#include "vicinity/model/case.hpp"

namespace vicinity::parts {

std::string draw_overlap(const model::OverlapCase& overlap);

}  // namespace vicinity::parts
