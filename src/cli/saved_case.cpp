#include "cli/saved_case.hpp"

#include <cstring>

#include "harness/casefile/case_text.hpp"
#include "harness/check/cases.hpp"
#include "harness/subjects/adapter.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli {

SavedCase open_case(const std::filesystem::path& file, const Arguments& arguments) {
    const Result<std::string> bytes = io::detail::read_file(file, casefile::text_limits::bytes);
    if (!bytes) throw std::runtime_error(bytes.error().message);
    try {
        // Text that cannot be read must not pass for a fuzzer's choices.
        const bool may_be_bare =
            !arguments.target.empty() && (file.extension() != ".case" || casefile::looks_like_text(*bytes));
        model::Case read =
            check::read_case(*bytes, may_be_bare ? &check::target_named(arguments.target) : nullptr);
        const std::string name = !arguments.subject.empty() ? arguments.subject
                                 : !read.subject.empty()    ? read.subject
                                 : subjects::adapter_file()
                                     ? "detour"
                                     : std::string(check::target_named(read.target).usual_subject());
        return {*bytes, std::move(read), subjects::subject_named(name)};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

check::Failure cause_of_death(const Child::Ending& ending, unsigned timeout_seconds) {
    if (ending.hung) return {"hang", &check::hang, fmt::format("no answer in {} s", timeout_seconds)};

    // Such as "SUMMARY: AddressSanitizer: heap-buffer-overflow file.cpp:12".
    constexpr std::string_view marker = "Sanitizer: ";
    const std::string& said = ending.errors;
    const std::size_t summary = said.find(marker, said.find("SUMMARY: "));
    if (summary != std::string::npos) {
        const std::size_t kind = summary + marker.size();
        return {said.substr(kind, said.find_first_of(" \n", kind) - kind), &check::crash,
                said.substr(0, said.find('\n', kind))};
    }
    const std::string how =
        ending.signal != 0 ? strsignal(ending.signal) : fmt::format("exit code {}", ending.exit_code);
    return {"crash", &check::crash, said + "the run ended with: " + how};
}

check::Verdict run_isolated(const std::function<check::Verdict()>& work, unsigned timeout_seconds) {
    const Child::Ending ending = Child([&] { return encode(work()); }, timeout_seconds).wait();
    return ending.result ? nlohmann::json::parse(*ending.result).get<check::Verdict>()
                         : check::Verdict{{cause_of_death(ending, timeout_seconds)}};
}

}  // namespace vicinity::cli
