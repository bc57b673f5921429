#pragma once

#include <string>

#include "vicinity/model/audit_report.hpp"

namespace vicinity::draw {

/// One HTML page that loads nothing. It links to each example's `case_file`, which belongs beside it.
std::string report_page(const model::AuditReport& report);

}  // namespace vicinity::draw
