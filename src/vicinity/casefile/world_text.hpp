#pragma once

#include <set>

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/model/case.hpp"

// The text of a world. Its `ask` lines have the arguments that its query takes.
namespace vicinity::casefile {

// What a missing key means. Saved files rely on these, so they do not follow the structs' defaults.
inline constexpr std::uint16_t default_flags = 1;
inline constexpr std::uint16_t default_include = 0xffff;
inline constexpr std::uint16_t default_exclude = 0;

using TileIds = std::set<std::uint32_t>;

model::WorldCase read_world(TextScanner& in, const model::Arguments& taken);
void write_world(TextWriter& out, const model::WorldCase& world, const model::Arguments& taken);

/// Starts after the word `ask`, and leaves the scanner on the next line.
model::Ask read_ask(TextScanner& in, const TileIds& added, const model::Arguments& taken);
void write_ask(TextWriter& out, const model::Ask& ask, const model::Arguments& taken);

/// Reads the value of the current key, if that is `tile` or `polygon`.
void read_place_key(TextScanner& in, const LineKeys& keys, const TileIds& added, model::Place& place);
std::uint32_t read_buffer_size(TextScanner& in, std::uint32_t least);

}  // namespace vicinity::casefile
