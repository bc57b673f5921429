#pragma once

#include <fmt/core.h>

#include "harness/casefile/text_scanner.hpp"
#include "harness/model/case.hpp"

// The text of each kind of case, between its names and `end`.
namespace vicinity::casefile {

/// fmt prints a float as the shortest decimal that reads back the same, in any locale.
inline std::string spelt(const model::Point& point) {
    return fmt::format("{} {} {}", point.x, point.y, point.z);
}

/// Gathers a case's lines, and the oldest version of the format that has them all.
struct TextWriter {
    std::string text;
    unsigned version = 1;

    template <class... Values>
    void put(fmt::format_string<Values...> format, Values&&... values) {
        text += fmt::format(format, std::forward<Values>(values)...);
    }

    void put_flags(std::string_view key, std::uint64_t bits, std::uint64_t default_bits) {
        if (bits != default_bits) put(" {} {:#x}", key, bits);
    }

    void require_version(unsigned least) { version = std::max(version, least); }
};

// What a missing key means. Saved files rely on these, so they do not follow the structs' defaults.
inline constexpr std::uint16_t default_flags = 1;
inline constexpr std::uint16_t default_include = 0xffff;
inline constexpr std::uint16_t default_exclude = 0;

/// Each starts on the body's first line, and leaves the scanner on `end`.
model::HashCase read_hash(TextScanner& in);
model::PoolCase read_pool(TextScanner& in);
model::QueueCase read_queue(TextScanner& in);
model::OverlapCase read_overlap(TextScanner& in);
model::BytesCase read_bytes(TextScanner& in);
/// Its `ask` lines have the arguments that its query takes.
model::WorldCase read_world(TextScanner& in, const model::Arguments& taken);

void write_hash(TextWriter& out, const model::HashCase& hash);
void write_pool(TextWriter& out, const model::PoolCase& pool);
void write_queue(TextWriter& out, const model::QueueCase& queue);
void write_overlap(TextWriter& out, const model::OverlapCase& pair);
void write_bytes(TextWriter& out, const model::BytesCase& body);
void write_world(TextWriter& out, const model::WorldCase& world, const model::Arguments& taken);

}  // namespace vicinity::casefile
