#pragma once

// Whole files in and out. Every message starts with the path.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "vicinity/core/result.hpp"

namespace vicinity::io::detail {

/// All of a file or a pipe; an error if it is longer than `max_bytes`.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// As `read_file`, but gives only the first few thousand bytes if `wants_rest` says no to them.
Result<std::string> read_file_if(const std::filesystem::path& path, std::size_t max_bytes,
                                 bool (*wants_rest)(std::string_view start));

/// Writes the file whole, or leaves it as it was. A symlink is followed. A device, a pipe or an open
/// descriptor such as /dev/stdout is written in place.
std::optional<Error> write_file(const std::filesystem::path& path, std::string_view bytes);

/// The file that `write_file` would make or replace. None if it would write in place.
std::optional<std::filesystem::path> file_replaced_by(const std::filesystem::path& path);

}  // namespace vicinity::io::detail
