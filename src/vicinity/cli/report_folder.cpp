#include "vicinity/cli/report_folder.hpp"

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
    if (file.filename() != "index.html") return false;
    const auto start =
        io::detail::read_file_if(file, ~std::size_t{0}, [](std::string_view) { return false; });
    return start && start->find(" - Vicinity audit</title>") != std::string::npos;
}

}  // namespace

void start_report(const fs::path& folder) {
    save(folder / "manual.html", draw::manual_page());
}

void clear_report(const fs::path& folder) {
    std::error_code no_folder;
    std::vector<fs::path> old;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, no_folder)) {
        if (entry.is_regular_file() && !entry.is_symlink() && (is_example(entry) || is_our_page(entry)))
            old.push_back(entry);
    }
    for (const fs::path& file : old) fs::remove(file);
}

void save_cases(const model::AuditReport& report, const fs::path& folder) {
    for (const model::Finding& finding : report.findings) {
        for (const model::Example& example : finding.examples) {
            if (!example.case_file.empty()) save(folder / example.case_file, example.case_text);
        }
    }
}

}  // namespace vicinity::cli
