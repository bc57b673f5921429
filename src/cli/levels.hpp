#pragma once

#include "cli/commands.hpp"
#include "vicinity/io/detail/reading.hpp"
#include "vicinity/io/level.hpp"

// LinkPortal the MESH argument. Bad tiles of a game server's map are reported, and the rest is used.
namespace vicinity::cli {

struct Visited {
    bool is_folder = false;
    std::vector<std::string> errors;  ///< already reported
};

/// Visits each level that MESH holds. In a folder, one that fails is reported and the others go on.
Visited for_each_level(const Arguments& arguments, const std::function<void(const io::Level&)>& visit);

/// For commands that need one level: a file, or a folder with one map.
io::Level open_level(const Arguments& arguments);

Mesh mesh_of(const io::Level& level);
std::string describe_refs(const io::Level& level);
std::size_t polygon_count(const io::Level& level);

/// The files that only the command opens: gzip, EQEmu's, and tile caches.
bool can_unpack(io::detail::Bytes start);
Result<io::Level> unpack(io::detail::Bytes data, const io::detail::OnProgress& progress);

}  // namespace vicinity::cli
