#pragma once

#include <string>
#include <vector>

#include "vicinity/model/audit_report.hpp"

namespace vicinity::draw {

/// The polygons with the most wrong answers, as indices of the graph's nodes: the worst first, and each out
/// of the reach of those before it.
std::vector<std::size_t> worst_places(const model::AuditReport& report);

/// The JSON that page/map.js reads, in about `most_bytes` or fewer. The polygons that do not fit are summed
/// in squares; those that the page names always fit. It holds only numbers, so no user's text reaches a
/// script.
std::string map_data(const model::AuditReport& report, std::size_t most_bytes);

}  // namespace vicinity::draw
