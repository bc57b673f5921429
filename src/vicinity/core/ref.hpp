#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <algorithm>
#include <bit>
#include <cstdint>

namespace vicinity {

/// Names a polygon by Detour's number for it: salt, tile slot and polygon index, from high bits to low.
/// Removing a tile changes its slot's salt, so old refs go stale rather than name another polygon.
enum class PolyRef : std::uint64_t { none = 0 };

/// Names a tile: the ref of its polygon 0.
enum class TileRef : std::uint64_t { none = 0 };

/// How a ref's bits are shared out. Refs are 32 bits wide when the three fit in 32.
struct RefLayout {
    unsigned salt_bits = 16;
    unsigned tile_bits = 28;
    unsigned polygon_bits = 20;

    /// The layout that a Detour with 32-bit refs chooses. It is usable if 10 bits are left for the salt.
    static constexpr RefLayout narrow(std::uint32_t max_tiles, std::uint32_t max_polygons) noexcept {
        const auto tile = static_cast<unsigned>(std::bit_width(std::max(max_tiles, 1U) - 1));
        const auto polygon = static_cast<unsigned>(std::bit_width(std::max(max_polygons, 1U) - 1));
        return {32 - std::clamp(tile + polygon, 1U, 32U), tile, polygon};
    }

    constexpr unsigned width() const noexcept { return salt_bits + tile_bits + polygon_bits <= 32 ? 32 : 64; }

    friend bool operator==(const RefLayout&, const RefLayout&) = default;
};

}  // namespace vicinity

#endif
