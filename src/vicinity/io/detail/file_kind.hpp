#pragma once

#include <cstdint>
#include <optional>

#include "vicinity/core/result.hpp"
#include "vicinity/io/detail/bytes.hpp"

namespace vicinity::io::detail {

enum class FileKind { other, tile, set, mmap, mmtile, flax };

/// What a file of this size claims to be, from its first hundred bytes or more.
FileKind kind_of(Bytes start, std::uint64_t file_size);

/// Files of kind `other` that hold a navmesh, which takes more than the standard library to get at.
enum class Packing { none, gzip, eqemu, tile_cache };
Packing packing_of(Bytes start);

bool is_lfs_pointer(Bytes start);

/// For files that people mistake for a navmesh: what this one is, and what to do.
std::optional<Error> explain_lookalike(Bytes start);

/// Why a file of kind `other` is refused.
Error not_a_navmesh(Bytes start);

}  // namespace vicinity::io::detail
