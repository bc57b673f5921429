#pragma once

#include "cli/report/audit_report.hpp"

// Each page is HTML that loads nothing.
namespace vicinity::report {

/// Under 15 MB, however large the level. `manual` is the link to `manual_page`.
std::string report_page(const report::AuditReport& report, std::string_view manual = "manual.html");

/// One map of a folder, as its index lists it.
struct IndexEntry {
    std::string name;  ///< also that of its report's folder
    std::uint64_t queries = 0;
    std::uint64_t wrong = 0;
    std::string main_cause;
    std::string flaws;
    bool is_whole = true;  ///< all of it was checked
    bool fails_for_flaws = false;
};

/// Ranks a folder's maps, after the errors of the files that were not checked.
std::string index_page(std::string_view folder, std::vector<IndexEntry> maps,
                       std::span<const std::string> errors);

/// docs/detour.md, for readers who have only the report.
std::string manual_page();

}  // namespace vicinity::report
