#pragma once

#include <filesystem>
#include <set>
#include <string_view>

#include "vicinity/model/audit_report.hpp"

namespace vicinity::cli {

/// A report is written to a hidden folder, and takes the old one's place only once it is whole. What fails
/// throws a std::runtime_error. Names are relative to the report's folder.
class ReportDraft {
public:
    /// Writes the manual's page, so it fails at once if nothing can be written.
    ReportDraft(const std::filesystem::path& folder, const std::filesystem::path& audited);
    ReportDraft(const ReportDraft&) = delete;
    ReportDraft& operator=(const ReportDraft&) = delete;
    ~ReportDraft();

    void add(const std::filesystem::path& name, std::string_view text);

    /// Then removes what is left of the old report, and no other file.
    void publish() const;

private:
    std::filesystem::path folder_;
    std::filesystem::path draft_;
    std::set<std::filesystem::path> names_;
};

/// Gives another name to each case whose own is taken by a user's file. `map` is their folder in `folder`.
void name_cases(model::AuditReport& report, const std::filesystem::path& folder,
                const std::filesystem::path& map);

}  // namespace vicinity::cli
