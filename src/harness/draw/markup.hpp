#pragma once

#include <cstdint>
#include <string>

// Text on its way into HTML, SVG or a shell.
namespace vicinity::draw {

/// Safe between tags and in a quoted attribute. Bytes that XML forbids become U+FFFD.
std::string escaped(std::string_view text);

/// One word for a POSIX shell, quoted if need be.
std::string shell_word(std::string_view text);

/// A link that can only name a file at or below the page, whatever the name holds.
std::string link_to(std::string_view file);

/// Never rounds to "0%" or "100%", which would claim none or all.
std::string share(std::uint64_t part, std::uint64_t whole);

/// "12,345"
std::string grouped(std::uint64_t number);

/// "1 polygon", "12,345 polygons"
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace vicinity::draw
