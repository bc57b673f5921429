#pragma once

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::io::detail {

/// Whether it is a set of version 1 that lacks the magic.
bool is_bare_set(Bytes start);

/// Reads data that starts with the MSET magic, in any of the set's layouts, or a bare set.
Result<Level> parse_set(Bytes data);

}  // namespace vicinity::io::detail
