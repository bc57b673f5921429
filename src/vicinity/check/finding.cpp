#include "vicinity/check/finding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "vicinity/io/detail/file.hpp"
#include "vicinity/scene/shrink.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::check {

std::filesystem::path findings_folder(const std::filesystem::path& otherwise) {
    const char* const folder = std::getenv("VICINITY_FINDINGS");
    return folder != nullptr && *folder != '\0' ? folder : otherwise;
}

std::string text_with_failure(scene::Case failing, const Subject& subject, const Failure& failure) {
    failing.subject = subject.traits().name;
    return indented(failure.name() + ": " + failure.message, "# ") + "\n" + to_text(failing);
}

std::string save_finding(const scene::Case& failing, const Subject& subject, const Failure& failure,
                         const std::filesystem::path& folder) {
    const std::string text = text_with_failure(failing, subject, failure);
    const std::filesystem::path file =
        folder / fmt::format("{}-{:08x}.case", failure.name(), std::hash<std::string>{}(text) & 0xffffffff);
    const std::string words = fmt::format("FINDING {} (subject {})\n{}\n", failure.name(),
                                          subject.traits().name, indented(failure.message, "  "));

    std::error_code ignored;  // the write gives the better message
    std::filesystem::create_directories(folder, ignored);
    if (const std::optional<Error> error = io::detail::write_file(file, text)) {
        return fmt::format("{}  not saved: {}\n{}", words, error->message, text);
    }
    return fmt::format("{}  saved: {}\n  next:  scripts/fuzz minimise {}", words, file.string(),
                       shell_word(file.string()));
}

scene::Case shrink_failure(scene::Case failing, const Subject& subject, const std::string& name) {
    return scene::shrink(std::move(failing),
                         [&](const scene::Case& smaller) { return run_case(smaller, subject).has(name); });
}

std::string shell_word(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_-./,=+:@").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

std::string indented(std::string_view text, std::string_view prefix) {
    std::string lines(prefix);
    for (const char c : text) {
        lines += c;
        if (c == '\n') lines += prefix;
    }
    return lines;
}

}  // namespace vicinity::check
