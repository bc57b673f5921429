#pragma once

#include <filesystem>
#include <string>

#include "vicinity/check/run.hpp"
#include "vicinity/cli/commands.hpp"

namespace vicinity::cli {

struct SavedCase {
    std::string bytes;
    model::Case read;
    const subjects::Subject& subject;  ///< the one asked for, or else the case's own
};

/// Throws a std::runtime_error that names the file.
SavedCase open_case(const std::filesystem::path& file, const Arguments& arguments);

}  // namespace vicinity::cli
