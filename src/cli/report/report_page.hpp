#pragma once

#include "cli/report/audit_report.hpp"

// Each page is HTML that loads nothing.
namespace vicinity::report {

/// Under 15 MB, however large the level. That of a folder's map lies below the index and the manual.
std::string report_page(const report::AuditReport& report, bool is_in_folder = false);

/// One map of a folder, as its index lists it.
struct IndexEntry {
    std::string name;  ///< also that of its report's folder
    Tally even;
    Tally aimed;

    std::string main_cause;
    std::string flaws;
    bool is_whole = true;  ///< all of it was checked
    bool fails_for_flaws = false;
};

/// Ranks a folder's maps, after the errors of the files that were not checked.
std::string index_page(std::string_view folder, std::vector<IndexEntry> maps,
                       std::span<const std::string> errors);

/// docs/detour.md and docs/cure.md, for readers who have only the report.
std::string manual_page();

// Their parts. Titles are text; all else is HTML already.

std::string page_of(std::string_view title, std::string_view body);

/// Each cell carries its heading, so that a narrow page can stack them. A heading that starts with # is that
/// of a column of numbers.
std::string table_of(std::initializer_list<std::string_view> headings,
                     const std::vector<std::vector<std::string>>& rows);

/// The JSON that page/map.js reads, in about `most_bytes` or fewer. The polygons that do not fit are summed
/// in squares; those that the page names always fit. It has no '<', so no user's text can run.
std::string map_data(const report::AuditReport& report, std::size_t most_bytes);

/// A floor for each of the graph's nodes, from 0 up, such that no polygon hides another of its floor.
/// Floors come from what lies over what, and not from heights, so a hillside is one floor.
std::vector<unsigned> floors_of(const model::Graph& graph);

}  // namespace vicinity::report
