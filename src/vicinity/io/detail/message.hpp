#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "vicinity/core/result.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::io::detail {

struct Hex {
    std::uint64_t value;
};

inline std::string to_text(std::string_view words) {
    return std::string(words);
}

std::string to_text(std::integral auto number) {
    return std::to_string(number);
}

inline std::string to_text(float number) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%g", static_cast<double>(number));
    return digits.data();
}

inline std::string to_text(Hex number) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "0x%llx", static_cast<unsigned long long>(number.value));
    return digits.data();
}

inline std::string to_text(const Error& cause) {
    return cause.message;
}

/// The parts, joined.
template <class... Parts>
Error refusal(const Parts&... parts) {
    Error error;
    ((error.message += to_text(parts)), ...);
    return error;
}

/// A fault of one tile, led by the tile's place in the grid.
template <class... Parts>
Error tile_refusal(const Tile& tile, const Parts&... parts) {
    return refusal("tile (", tile.x, ", ", tile.y, ") layer ", tile.layer, ": ", parts...);
}

/// Unreal's files carry Detour's magics and version, so sizes that do not add up are the only sign of them.
inline constexpr std::string_view damaged_or_unreal =
    "It is cut short or damaged, or comes from Unreal Engine, whose layout differs: "
    "export that level's geometry and bake it with stock Recast";

}  // namespace vicinity::io::detail
