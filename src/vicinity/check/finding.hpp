#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "vicinity/check/run.hpp"

// What every engine does with a failure.
namespace vicinity::check {

/// The folder that VICINITY_FINDINGS names, or else `otherwise`.
std::filesystem::path findings_folder(const std::filesystem::path& otherwise);

/// The case as text, under a comment that says how it fails.
std::string text_with_failure(model::Case failing, const subjects::Subject& subject, const Failure& failure);

/// Named after the failure and the text, so that no other finding takes its place.
std::filesystem::path finding_file(const model::Case& failing, const subjects::Subject& subject,
                                   const Failure& failure, const std::filesystem::path& folder);

inline constexpr std::string_view minimise_next = "scripts/fuzz minimise {}";

/// Saves the case as text. Gives the words for the user: the check, what was expected and what came, the
/// file, and the `next` command, with the file in place of its {}.
std::string save_finding(const model::Case& failing, const subjects::Subject& subject, const Failure& failure,
                         const std::filesystem::path& folder, std::string_view next = minimise_next);

/// Cuts a case down while it fails under the same name.
model::Case shrink_failure(model::Case failing, const subjects::Subject& subject, const std::string& name);

/// Each line behind `prefix`.
std::string indented(std::string_view text, std::string_view prefix);

}  // namespace vicinity::check
