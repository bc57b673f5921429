#pragma once

#include <cstdint>
#include <functional>

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::io::detail {

using OnProgress = std::function<void(std::uint64_t done, std::uint64_t all)>;

/// What the command adds to the library's reading. Each may be missing.
struct ReadingHooks {
    /// Whether a packed file holds a navmesh, from its first few thousand bytes; and that navmesh.
    bool (*can_unpack)(Bytes start) = nullptr;
    Result<Level> (*unpack)(Bytes data, const OnProgress& progress) = nullptr;
    OnProgress progress;
};

Result<Level> read_level(const std::filesystem::path& path, const ReadingHooks& hooks);
Result<std::vector<std::filesystem::path>> list_levels(const std::filesystem::path& path,
                                                       const ReadingHooks& hooks);

}  // namespace vicinity::io::detail
