#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "vicinity/check/verdict.hpp"
#include "vicinity/cli/commands.hpp"

// Opening and running saved cases.
namespace vicinity::cli {

struct SavedCase {
    std::string bytes;
    scene::Case read;
    const check::Subject& subject;  ///< the one asked for, or else the case's own
};

/// Throws a std::runtime_error that names the file.
SavedCase open_case(const std::filesystem::path& file, const Arguments& arguments);

/// Runs `work` in a child process. If that dies or outlasts the timeout, the verdict is a failure named
/// `hang`, `crash`, or after the sanitizer's finding, whose report is then the message.
check::Verdict run_isolated(const std::function<check::Verdict()>& work, unsigned timeout_seconds);

}  // namespace vicinity::cli
