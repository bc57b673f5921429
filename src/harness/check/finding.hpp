#pragma once

#include <filesystem>

#include "harness/check/target.hpp"
#include "vicinity/core/result.hpp"

// What every engine does: as it starts, and with a failure.
namespace vicinity::check {

/// The folder that VICINITY_FINDINGS names, or else `otherwise`.
std::filesystem::path findings_folder(const std::filesystem::path& otherwise);

/// A case, and how it fails.
struct Failing {
    model::Case shown;
    Failure failure;

    /// Keeps a candidate that fails under the same name.
    bool take(const model::Case& candidate, const Verdict& verdict);

    /// Cuts it down while `run` gives that failure. If `run` throws, it is left as the smallest so far.
    void shrink(const std::function<Verdict(const model::Case&)>& run);

    /// Under a comment that says how it fails.
    std::string text(const subjects::Subject& subject) const;
};

/// The first of a.case, a.2.case, a.3.case and so on that is free.
std::filesystem::path first_free_name(const std::filesystem::path& file,
                                      const std::function<bool(const std::filesystem::path&)>& is_free);

/// The first that names nothing yet, or a file with this very text.
std::filesystem::path name_for_new_file(const std::filesystem::path& file, std::string_view text);

/// Writes a finding's text to a file that is named after it, and replaces no other. Gives that file.
Result<std::filesystem::path> write_finding(const Failure& failure, std::string_view text,
                                            const std::filesystem::path& folder);

/// A package has vicinity-fuzz beside the command, where a checkout has scripts/fuzz.
std::string_view fuzz_script();

inline constexpr std::string_view minimise_next = "minimise {}";

/// Saves the case as text. Gives the words for the user: the check, what was expected and what came, the
/// file, and what that script is to do `next`, with the file in place of its {}.
std::string save_finding(const Failing& failing, const subjects::Subject& subject,
                         const std::filesystem::path& folder, std::string_view next = minimise_next);

/// Each line behind `prefix`.
std::string indented(std::string_view text, std::string_view prefix);

inline constexpr std::string_view out_of_memory = "there is too little memory to go on";

/// Call it first, so that the machine's trouble is not taken for the subject's. Running out of memory then
/// prints `out_of_memory` and exits with 2, a file that grows too large is a write that fails, and floats
/// keep their denormals, which a Detour built with fast maths may have turned off as it loaded.
void prepare_process();

}  // namespace vicinity::check
