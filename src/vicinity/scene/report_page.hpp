#pragma once

#include <string>

#include "vicinity/scene/audit_report.hpp"

namespace vicinity::scene {

/// One HTML page that loads nothing. It links to each example's `case_file`, which belongs beside it.
std::string report_page(const AuditReport& report);

}  // namespace vicinity::scene
