#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Text on its way into HTML or SVG.
namespace vicinity::scene {

/// Safe between tags and in a quoted attribute. Bytes that XML forbids become U+FFFD.
std::string escaped(std::string_view text);

/// "12,345"
std::string grouped(std::uint64_t number);

/// "1 polygon", "12,345 polygons"
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace vicinity::scene
