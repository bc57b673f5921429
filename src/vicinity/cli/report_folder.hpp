#pragma once

#include <filesystem>
#include <string_view>

#include "vicinity/model/audit_report.hpp"

namespace vicinity::cli {

/// Makes the folder, and writes the manual's page there. So it throws at once if nothing can be written.
void start_report(const std::filesystem::path& folder, const std::filesystem::path& audited);

/// Throws rather than replace a file that no audit wrote.
void save_page(const std::filesystem::path& file, std::string_view html);

/// Removes the pages and the cases that an earlier audit wrote there, for any map, and no other file.
void clear_report(const std::filesystem::path& folder);

void save_cases(const model::AuditReport& report, const std::filesystem::path& folder);

}  // namespace vicinity::cli
