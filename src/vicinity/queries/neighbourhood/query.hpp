#pragma once

#include "vicinity/check/query.hpp"

namespace vicinity::neighbourhood {

const check::Query& query();

}  // namespace vicinity::neighbourhood
