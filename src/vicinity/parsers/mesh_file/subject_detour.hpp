#pragma once

#include <cstddef>
#include <span>

#include "vicinity/io/level.hpp"

// Each adds tiles to the linked Detour and queries them, and throws `SubjectCrash` if Detour falls over.
namespace vicinity::parsers {

/// The guard's promise: the very bytes of each tile in the file that passes it. Gives how many Detour took.
std::size_t hand_over_guarded_tiles(std::span<const std::byte> file);

/// The promise of `write_tile`.
void hand_over_written_tiles(const io::Level& level);

}  // namespace vicinity::parsers
