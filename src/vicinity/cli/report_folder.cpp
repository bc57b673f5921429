#include "vicinity/cli/report_folder.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "vicinity/check/target.hpp"
#include "vicinity/cli/output.hpp"
#include "vicinity/draw/report_page.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli {
namespace {

namespace fs = std::filesystem;

/// Such as false-overlap-1.case or move-lost-step-3.case.
bool is_example(const fs::path& file) {
    const std::string stem = file.stem().string();
    if (file.extension() != ".case" || stem.size() < 3 || stem[stem.size() - 2] != '-' ||
        std::isdigit(static_cast<unsigned char>(stem.back())) == 0)
        return false;
    const std::string name = stem.substr(0, stem.size() - 2);
    return check::find_cause(name) != nullptr ||
           std::ranges::any_of(check::all_queries(), [&](const check::TargetRow* query) {
               const std::string prefix = std::string(query->name) + '-';
               return name.starts_with(prefix) && check::find_cause(name.substr(prefix.size())) != nullptr;
           });
}

bool is_our_page(const fs::path& file) {
    std::error_code unreadable;
    if (!fs::is_regular_file(file, unreadable)) return false;
    const auto start =
        io::detail::read_file_if(file, ~std::size_t{0}, [](std::string_view) { return false; });
    return start && start->find(" - Vicinity audit</title>") != std::string::npos;
}

void require_room_for(const fs::path& page) {
    std::error_code absent;
    if (!fs::exists(page, absent)) return;
    if (!is_our_page(page))
        throw std::runtime_error(page.string() + ": it is in the way, and no audit wrote it");
    if (access(page.c_str(), W_OK) != 0)
        throw std::runtime_error(page.string() + ": it is in the way, and cannot be written");
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
    std::error_code no_folder;
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, no_folder), {});
    std::erase_if(entries, [](const fs::directory_entry& entry) { return entry.is_symlink(); });
    return entries;
}

void remove_page_and_cases(const fs::path& folder) {
    for (const fs::directory_entry& entry : entries_of(folder)) {
        const bool is_index = entry.path().filename() == "index.html";
        if (is_index ? is_our_page(entry) : entry.is_regular_file() && is_example(entry)) fs::remove(entry);
    }
}

}  // namespace

void start_report(const fs::path& folder, const fs::path& audited) {
    std::error_code absent;
    if (fs::is_directory(audited) && fs::equivalent(folder, audited, absent)) {
        throw std::runtime_error(
            folder.string() + ": the report needs a folder of its own, since it has one named for each map");
    }
    require_room_for(folder / "index.html");
    save_page(folder / "manual.html", draw::manual_page());
}

void save_page(const fs::path& file, std::string_view html) {
    require_room_for(file);
    save(file, html);
}

void clear_report(const fs::path& folder) {
    remove_page_and_cases(folder);
    for (const fs::directory_entry& entry : entries_of(folder)) {
        // One with a manual of its own is another audit's report.
        const fs::path& map = entry.path();
        if (!entry.is_directory() || !is_our_page(map / "index.html") || fs::exists(map / "manual.html"))
            continue;
        remove_page_and_cases(map);
        if (fs::is_empty(map)) fs::remove(map);
    }
}

void save_cases(const model::AuditReport& report, const fs::path& folder) {
    for (const model::Finding& finding : report.findings) {
        for (const model::Example& example : finding.examples) {
            if (!example.case_file.empty()) save(folder / example.case_file, example.case_text);
        }
    }
}

}  // namespace vicinity::cli
