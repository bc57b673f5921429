#include "cli/saved_case.hpp"
#include "harness/check/finding.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/adapter.hpp"

namespace vicinity::cli::replay_command {
namespace {

namespace fs = std::filesystem;

/// What our own commands, and people, put beside cases. Anything else in a folder must be a case.
bool is_beside_cases(const fs::path& file) {
    const fs::path extension = file.extension();
    return extension == ".md" || extension == ".svg" || extension == ".html" || extension == ".log";
}

std::vector<fs::path> cases_in(const fs::path& path) {
    if (!fs::is_directory(path)) return {path};
    std::vector<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(path); entry != fs::recursive_directory_iterator();
         ++entry) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (!entry->is_directory() && !is_beside_cases(entry->path()))
            files.push_back(entry->path());
    }
    if (files.empty()) throw std::runtime_error(path.string() + ": the folder holds no case");
    std::ranges::sort(files);
    return files;
}

/// The cases that fail one check on one subject.
struct Group {
    check::Failure failure;  ///< of the shortest
    std::vector<fs::path> files;
    fs::path shortest;
    std::size_t shortest_size = 0;
};

struct Tally {
    std::size_t cases = 0;
    std::size_t failed = 0;
    std::size_t accepted = 0;
    std::size_t expected = 0;
    std::size_t abstained = 0;
    std::set<std::string> notes;
    std::map<std::pair<std::string, std::string_view>, Group> groups;  ///< by name and subject
    std::vector<std::string> errors;
};

/// Takes the failure that the case is kept to show out of its verdict. Not to have it is a failure itself.
bool take_expected(check::Verdict& verdict, const std::string& name) {
    if (std::erase_if(verdict.failures,
                      [&name](const check::Failure& failure) { return failure.name() == name; }) != 0)
        return true;
    if (verdict.failures.empty() || verdict.failures.back().cause->known) {
        verdict.add(
            {"expected-failure", &check::unexplained,
             fmt::format(
                 "expected: {}\ncame:     no such failure. If it is mended, delete the case's 'expect' line",
                 name)});
    }
    return false;
}

void replay_file(const fs::path& file, const Arguments& arguments, const check::Accepted& accepted,
                 Tally& tally) {
    // Reading a pipe could wait for ever, so only one that is named is read.
    std::error_code ignored;
    if (fs::is_other(file, ignored) && std::ranges::count(arguments.cases, file) == 0)
        throw std::runtime_error(file.string() + ": not a regular file");
    const SavedCase saved = open_case(file, arguments);
    if (!check::target_named(saved.read.target).runs_on(saved.subject) &&
        std::ranges::count(arguments.cases, file) == 0) {
        tally.notes.insert(fmt::format("The cases of {} were not run: the subject {} lacks it.",
                                       saved.read.target, saved.subject.traits().name));
        return;
    }
    check::Verdict verdict;
    try {
        const auto run = [&saved] { return check::run_case(saved.read, saved.subject); };
        verdict = arguments.in_process ? run() : run_isolated(run, arguments.timeout);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
    ++tally.cases;
    tally.abstained += verdict.is_partly_judged() ? 1 : 0;
    tally.notes.merge(verdict.notes);
    if (arguments.subject.empty() && !saved.read.expected_failure.empty() &&
        saved.read.expected_failure != model::no_failure &&
        take_expected(verdict, saved.read.expected_failure))
        ++tally.expected;
    const check::Failure* const failure = verdict.first_not(accepted);
    if (failure == nullptr) {
        tally.accepted += verdict.failures.empty() ? 0 : 1;
        return;
    }
    ++tally.failed;
    Group& group = tally.groups[{failure->name(), saved.subject.traits().name}];
    if (group.files.empty() || saved.bytes.size() < group.shortest_size)
        group = {*failure, std::move(group.files), file, saved.bytes.size()};
    group.files.push_back(file);
}

void print(const Tally& tally, const Arguments& arguments) {
    for (const auto& [key, group] : tally.groups) {
        std::string options = arguments.subject.empty() ? "" : " --subject " + arguments.subject;
        if (!arguments.target.empty()) options += " --target " + arguments.target;
        for (const std::string& causes : arguments.accept) options += " --accept " + causes;
        options += printable(subjects::adapter_option(draw::shell_word));
        const std::string file = printable(draw::shell_word(group.shortest.string()));
        fmt::print("FINDING {} (subject {}, {})\n{}\n  file:  {}\n  next:  {} minimise {}{}\n\n", key.first,
                   key.second, counted(group.files.size(), "case"),
                   printable(check::indented(group.failure.text(), "  ")), file, check::fuzz_script(), file,
                   options);
    }
    for (const std::string& note : tally.notes) fmt::print("Of the Detour: {}\n", note);
    fmt::print("{}: {} failed", counted(tally.cases, "case"), tally.failed);
    if (tally.accepted != 0) fmt::print(", {} with accepted causes", tally.accepted);
    if (tally.expected != 0) fmt::print(", {} with the failure that it expects", tally.expected);
    if (!tally.errors.empty()) fmt::print(", {} more could not be run", tally.errors.size());
    fmt::print("; the oracles abstained in {}\n", tally.abstained);
}

Json to_json(const Tally& tally) {
    Json findings = Json::array();
    for (const auto& [key, group] : tally.groups) {
        // Scripts know a hang by its check, and its cause as `crash`.
        const check::Cause& cause = group.failure.cause == &check::hang ? check::crash : *group.failure.cause;
        findings.push_back({{"check", group.failure.check},
                            {"cause", cause.name},
                            {"function", group.failure.function},
                            {"subject", key.second},
                            {"count", group.files.size()},
                            {"message", group.failure.message},
                            {"files", std::vector<std::string>(group.files.begin(), group.files.end())}});
    }
    return {{"cases", tally.cases},         {"failed", tally.failed}, {"accepted", tally.accepted},
            {"abstained", tally.abstained}, {"findings", findings},   {"errors", tally.errors},
            {"expected", tally.expected},   {"notes", tally.notes}};
}

}  // namespace

int run(const Arguments& arguments) {
    const check::Accepted accepted = check::parse_accepted(arguments.accept);
    if (!arguments.subject.empty()) subjects::subject_named(arguments.subject);
    std::vector<fs::path> files;
    for (const fs::path& path : arguments.cases) std::ranges::move(cases_in(path), std::back_inserter(files));

    Tally tally;
    {
        const Progress progress("replaying");
        for (std::size_t i = 0; i < files.size(); ++i) {
            progress(i, files.size());
            try {
                replay_file(files[i], arguments, accepted, tally);
            } catch (const std::runtime_error& error) {
                tally.errors.emplace_back(error.what());
            }
        }
    }
    for (const std::string& error : tally.errors) complain(error);
    if (arguments.json)
        print_json(to_json(tally));
    else if (tally.cases != 0)
        print(tally, arguments);
    if (!tally.errors.empty()) return exit_bad_input;
    return tally.failed == 0 ? exit_fine : exit_check_failed;
}

}  // namespace vicinity::cli::replay_command
