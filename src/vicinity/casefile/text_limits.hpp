#pragma once

#include <cstddef>
#include <cstdint>

// What a text case may hold at most, so that a small file cannot ask for hours or gigabytes.
namespace vicinity::casefile::text_limits {

inline constexpr std::size_t bytes = std::size_t{64} << 20;
inline constexpr std::size_t name_length = 64;
inline constexpr std::size_t polygons_in_tile = 32'000;  ///< connections included
inline constexpr std::size_t polygon_corners = 12;
inline constexpr std::size_t outline_corners = 64;
inline constexpr std::uint32_t fill = 70'000;
inline constexpr std::uint32_t filled_in_all = 1'000'000;
inline constexpr std::uint32_t buffer = 1U << 20;  ///< `max_results` and `max_nodes`, unless `unlimited`
inline constexpr std::size_t detail_mesh = 255;    ///< a polygon's detail points, and its triangles
inline constexpr std::size_t moves = 10000;

}  // namespace vicinity::casefile::text_limits
