#pragma once

#include <vector>

#include "vicinity/check/judge.hpp"
#include "vicinity/scene/audit_report.hpp"

namespace vicinity::audit {

/// What is odd or wrong about the mesh itself.
std::vector<scene::Flaw> find_flaws(const check::Links& links, float tolerance);

}  // namespace vicinity::audit
