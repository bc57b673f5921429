#pragma once

#include "vicinity/core/result.hpp"
#include "vicinity/io/detail/bytes.hpp"

namespace vicinity::io::detail {

/// Decodes one block of FastLZ, level 1 or 2, that must come to exactly `size` bytes.
Result<std::vector<std::uint8_t>> decode_fastlz(Bytes block, std::size_t size);

}  // namespace vicinity::io::detail
