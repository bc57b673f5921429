#pragma once

#include "vicinity/io/detail/reading.hpp"

// The files that only the command opens: gzip, EQEmu's, and tile caches.
namespace vicinity::cli {

bool can_unpack(io::detail::Bytes start);
Result<io::Level> unpack(io::detail::Bytes data, const io::detail::OnProgress& progress);

}  // namespace vicinity::cli
