#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// What the reader and the writer of text cases must agree on.
namespace vicinity::scene::text_format {

inline constexpr std::string_view header = "vicinity-case";

/// In the order of `PoolStep::Kind`.
inline constexpr std::array<std::string_view, 5> pool_steps{"get", "find", "find-all", "clear", "fill"};

// What a missing key means. Saved files rely on these, so they do not follow the structs' defaults.
inline constexpr std::uint16_t default_flags = 1;
inline constexpr std::uint16_t default_include = 0xffff;
inline constexpr std::uint16_t default_exclude = 0;

}  // namespace vicinity::scene::text_format
