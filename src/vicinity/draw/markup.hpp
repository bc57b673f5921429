#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Text on its way into HTML, SVG or a shell.
namespace vicinity::draw {

/// Safe between tags and in a quoted attribute. Bytes that XML forbids become U+FFFD.
std::string escaped(std::string_view text);

/// One word for a POSIX shell, quoted if need be.
std::string shell_word(std::string_view text);

/// "12,345"
std::string grouped(std::uint64_t number);

/// "1 polygon", "12,345 polygons"
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace vicinity::draw
