#pragma once

#include <set>

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/model/case.hpp"

// The text of a world. The query that is asked in it reads and writes the `ask` lines.
namespace vicinity::casefile {

// What a missing key means. Saved files rely on these, so they do not follow the structs' defaults.
inline constexpr std::uint16_t default_flags = 1;
inline constexpr std::uint16_t default_include = 0xffff;
inline constexpr std::uint16_t default_exclude = 0;

using TileIds = std::set<std::uint32_t>;

/// Starts after the word `ask`, and leaves the scanner on the next line.
using AskReader = model::Ask (*)(TextScanner& in, const TileIds& added);
using AskWriter = void (*)(TextWriter& out, const model::Ask& ask);

model::WorldCase read_world(TextScanner& in, AskReader read_ask);
void write_world(TextWriter& out, const model::WorldCase& world, AskWriter write_ask);

/// Reads the value of the current key, if that is `tile` or `polygon`.
void read_place_key(TextScanner& in, const LineKeys& keys, const TileIds& added, model::Place& place);
std::uint32_t read_buffer_size(TextScanner& in, std::uint32_t least);

}  // namespace vicinity::casefile
