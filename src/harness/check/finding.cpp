#include "harness/check/finding.hpp"

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/adapter.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::check {

std::filesystem::path findings_folder(const std::filesystem::path& otherwise) {
    const char* const folder = std::getenv("VICINITY_FINDINGS");
    return folder != nullptr && *folder != '\0' ? folder : otherwise;
}

bool Failing::take(const model::Case& candidate, const Verdict& verdict) {
    const Failure* const same = verdict.find(failure.name());
    if (same != nullptr) *this = {candidate, *same};
    return same != nullptr;
}

void Failing::shrink(const std::function<Verdict(const model::Case&)>& run) {
    casefile::shrink(shown, [&](const model::Case& smaller) { return take(smaller, run(smaller)); });
}

std::string Failing::text(const subjects::Subject& subject) const {
    model::Case failing = shown;
    if (std::exchange(failing.subject, subject.traits().name) != subject.traits().name)
        failing.expected_failure.clear();
    return indented(failure.name() + ": " + failure.text(), "# ") + "\n" + to_text(failing);
}

std::filesystem::path first_free_name(const std::filesystem::path& file,
                                      const std::function<bool(const std::filesystem::path&)>& is_free) {
    std::filesystem::path name = file;
    for (int number = 2; !is_free(name); ++number)
        (name = file).replace_extension(fmt::format(".{}{}", number, file.extension().string()));
    return name;
}

std::filesystem::path name_for_new_file(const std::filesystem::path& file, std::string_view text) {
    return first_free_name(file, [text](const std::filesystem::path& name) {
        std::error_code absent;
        const std::filesystem::file_status status = std::filesystem::symlink_status(name, absent);
        if (!std::filesystem::is_regular_file(status)) return !std::filesystem::exists(status);
        const Result<std::string> old = io::detail::read_file(name, text.size());
        return old && *old == text;
    });
}

Result<std::filesystem::path> write_finding(const Failure& failure, std::string_view text,
                                            const std::filesystem::path& folder) {
    std::error_code ignored;  // the write gives the better message
    std::filesystem::create_directories(folder, ignored);
    const std::size_t digest = std::hash<std::string_view>{}(text) & 0xffffffff;
    std::filesystem::path file =
        name_for_new_file(folder / fmt::format("{}-{:08x}.case", failure.name(), digest), text);
    if (std::optional<Error> error = io::detail::write_file(file, text)) return std::move(*error);
    return file;
}

std::string_view fuzz_script() {
    std::error_code error;
    std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
    return exists(program.replace_filename("vicinity-fuzz"), error) ? "vicinity-fuzz" : "scripts/fuzz";
}

std::string save_finding(const Failing& failing, const subjects::Subject& subject,
                         const std::filesystem::path& folder, std::string_view next) {
    const Failure& failure = failing.failure;
    const std::string text = failing.text(subject);
    const std::string words = fmt::format("FINDING {} (subject {})\n{}\n", failure.name(),
                                          subject.traits().name, indented(failure.text(), "  "));
    const Result<std::filesystem::path> file = write_finding(failure, text, folder);
    if (!file) return fmt::format("{}  not saved: {}\n{}", words, file.error().message, text);
    return fmt::format("{}  saved: {}\n  next:  {} {}", words, file->string(), fuzz_script(),
                       fmt::format(fmt::runtime(next), draw::shell_word(file->string())) +
                           (next == minimise_next ? subjects::adapter_option(draw::shell_word) : ""));
}

std::string indented(std::string_view text, std::string_view prefix) {
    std::string lines(prefix);
    for (const char c : text) {
        lines += c;
        if (c == '\n') lines += prefix;
    }
    return lines;
}

void prepare_process() {
    std::set_new_handler([] {
        std::fflush(stdout);
        std::fprintf(stderr, "vicinity: %.*s\n", static_cast<int>(out_of_memory.size()),
                     out_of_memory.data());
        std::_Exit(2);
    });
    std::signal(SIGXFSZ, SIG_IGN);
    std::fesetenv(FE_DFL_ENV);
}

}  // namespace vicinity::check
