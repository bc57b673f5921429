#pragma once

#include <vector>

#include "vicinity/check/judged_links.hpp"
#include "vicinity/model/audit_report.hpp"

namespace vicinity::audit {

/// What is odd or wrong about the mesh itself.
std::vector<model::Flaw> find_flaws(const check::JudgedLinks& links, float tolerance);

}  // namespace vicinity::audit
