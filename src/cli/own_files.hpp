#pragma once

#include <filesystem>

#include "cli/report/audit_report.hpp"

// Every picture, page and case that a command writes holds a seal: a comment with a checksum of its text, its
// kind and its name. Only a file whose seal still fits is ever replaced or removed. So an input, an edited
// file and a copy under another name are all safe, by whatever path they are reached.
namespace vicinity::cli {

/// Where a file goes, and what it is. The functions that fail throw a std::runtime_error that names the path.
class OwnFile {
public:
    static OwnFile picture(const std::filesystem::path& path) { return {path, "picture", path.filename()}; }
    static OwnFile text_case(const std::filesystem::path& path) { return {path, "case", path.filename()}; }
    static OwnFile in_report(const std::filesystem::path& folder, const std::filesystem::path& name) {
        return {folder / name, "report", name};
    }

    /// Whether it is there just as we wrote it.
    bool is_intact() const;

    /// Whether to write this text would lose nothing.
    bool has_room_for(std::string_view text) const;

    /// Makes its folder, and throws unless there is room. A page or a picture from before there were seals
    /// may have been edited, so a copy of that is kept beside it.
    void prepare_for(std::string_view text) const;

    /// Whole or not at all.
    void save(std::string_view text) const;

    /// Takes the place of a file that was saved elsewhere, once prepared. It needs no room on the disk.
    void move_from(const OwnFile& draft) const;

    const std::filesystem::path& path() const { return path_; }

private:
    OwnFile(std::filesystem::path path, const char* kind, const std::filesystem::path& name)
        : path_(std::move(path)), identity_(kind + (' ' + name.string())) {}

    std::string sealed(std::string_view text) const;

    std::filesystem::path path_;
    std::string identity_;
};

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
void name_cases(report::AuditReport& report, const std::filesystem::path& folder,
                const std::filesystem::path& map);

}  // namespace vicinity::cli
