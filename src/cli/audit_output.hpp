#pragma once

#include "cli/commands.hpp"
#include "cli/report/audit_report.hpp"

// An audit's verdict as text and as JSON. `folder` holds its cases.
namespace vicinity::cli::audit_command {

Json json_of(const report::AuditReport& report, const std::filesystem::path& folder);
void print_report(const report::AuditReport& report, const std::filesystem::path& folder);

/// Of a folder's maps.
Json sum_up(const Json& maps);
void print_summary(const Json& all, std::size_t errors);

/// Prints a log's JSON, whose lists of lines are still empty, since they may be too long to hold.
void print_with_lines(const Json& json, const report::AuditReport& report);

}  // namespace vicinity::cli::audit_command
