#include <unistd.h>

#include "cli/own_files.hpp"
#include "cli/report/report_page.hpp"
#include "harness/check/finding.hpp"

namespace vicinity::cli {
namespace {

namespace fs = std::filesystem;

/// Removes a report's intact files but those that are `kept`, and the folders of maps that this empties.
void remove_report(const fs::path& folder, const std::set<fs::path>& kept) {
    std::vector<fs::path> old;
    std::error_code error;  // what cannot be listed or removed stays
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (entry.depth() > 0) entry.disable_recursion_pending();
        const fs::path name = entry->path().lexically_relative(folder);
        if ((name.extension() == ".html" || name.extension() == ".case") && !entry->is_symlink() &&
            !kept.contains(name) && OwnFile::in_report(folder, name).is_intact())
            old.push_back(name);
    }
    for (const fs::path& name : old) {
        fs::remove(folder / name, error);
        if (name.has_parent_path()) rmdir((folder / name.parent_path()).c_str());
    }
}

}  // namespace

ReportDraft::ReportDraft(const fs::path& folder, const fs::path& audited)
    : folder_(folder), draft_(folder / ".vicinity-draft") {
    std::error_code absent;
    if (fs::is_directory(audited) && fs::equivalent(fs::weakly_canonical(folder, absent), audited, absent)) {
        throw std::runtime_error(
            folder.string() + ": the report needs a folder of its own, since it has one named for each map");
    }
    if (fs::is_symlink(draft_, absent)) throw std::runtime_error(draft_.string() + ": it is in the way");
    const std::string manual = report::manual_page();
    for (const char* page : {"manual.html", "index.html"})
        OwnFile::in_report(folder, page).prepare_for(manual);
    remove_report(draft_, {});  // of an audit that was killed
    try {
        add("manual.html", manual);
    } catch (const std::runtime_error&) {
        rmdir(draft_.c_str());
        throw;
    }
}

ReportDraft::~ReportDraft() {
    remove_report(draft_, {});
    for (const fs::path& name : names_) rmdir((draft_ / name).parent_path().c_str());
    rmdir(draft_.c_str());
}

void ReportDraft::add(const fs::path& name, std::string_view text) {
    names_.insert(name);
    OwnFile::in_report(folder_, name).prepare_for(text);
    OwnFile::in_report(draft_, name).save(text);
}

void ReportDraft::publish() const {
    // Pages last, so that none links to a case that is not there yet.
    for (const char* kind : {".case", ".html"}) {
        for (const fs::path& name : names_)
            if (name.extension() == kind)
                OwnFile::in_report(folder_, name).move_from(OwnFile::in_report(draft_, name));
    }
    remove_report(folder_, names_);
}

void name_cases(report::AuditReport& report, const fs::path& folder, const fs::path& map) {
    for (report::Example* example : examples_with_files(report)) {
        example->case_file = check::first_free_name(example->case_file, [&](const fs::path& name) {
            const OwnFile file = OwnFile::in_report(folder, map / name);
            std::error_code absent;
            const fs::file_status status = fs::symlink_status(file.path(), absent);
            return fs::is_regular_file(status) ? file.has_room_for(example->case_text) : !fs::exists(status);
        });
    }
}

}  // namespace vicinity::cli
