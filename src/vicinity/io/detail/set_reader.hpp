#pragma once

#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::io::detail {

/// Reads data that starts with the MSET magic, in any of the set's layouts.
Result<Level> parse_set(Bytes data);

}  // namespace vicinity::io::detail
