#pragma once

// Which files of a folder are navmeshes, and which of them make up one map.

#include <filesystem>
#include <vector>

#include "vicinity/core/result.hpp"
#include "vicinity/io/detail/bytes.hpp"

namespace vicinity::io::detail {

using Paths = std::vector<std::filesystem::path>;

/// The files beside a .mmap that are its tiles by their names, sound or not, sorted.
Result<Paths> tiles_of_map(const std::filesystem::path& map);

/// `list_levels` for a folder.
Result<Paths> levels_in_folder(const std::filesystem::path& folder, bool (*can_unpack)(Bytes));

}  // namespace vicinity::io::detail
