#pragma once

#include <array>
#include <cstdint>

// Stock Detour and the cure in one process.
namespace vicinity::callers {

enum Side : std::uint8_t { stock, cured };
inline constexpr std::array sides{stock, cured};

/// From now on this side answers Detour's methods, whoever calls them: the crowd's library and the harness
/// too.
void switch_to(Side side);

}  // namespace vicinity::callers
