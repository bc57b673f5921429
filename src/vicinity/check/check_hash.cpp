#include <fmt/core.h>

#include "vicinity/check/checks.hpp"
#include "vicinity/oracle/hash_meter.hpp"

namespace vicinity::check {
namespace {

void check_value(std::uint64_t value, unsigned ref_bits, const Subject& subject) {
    const auto expect = [&](const char* check, const char* what, std::uint64_t expected,
                            std::optional<std::uint64_t> actual) {
        if (actual.value_or(expected) == expected) return;
        stop(check, fmt::format("{} of {:#x} at {} bits\nexpected: {:#x}\ncame:     {:#x}", what, value,
                                ref_bits, expected, *actual));
    };
    const HashReading reading = subject.hash(value, ref_bits);
    const std::uint64_t mixed =
        ref_bits == 64 ? oracle::wang64(value) : oracle::wang32(static_cast<std::uint32_t>(value));
    expect("hash-value", "the hash", mixed & reading.visible, reading.hash);
    expect("hash-value", "the mix", mixed, reading.mixed);
    expect("hash-inverse", "the inverse of the mix", value, reading.there_and_back);
    expect("hash-inverse", "the mix of the inverse", value, reading.back_and_there);
}

}  // namespace

void check_hash(const scene::HashCase& values, const Subject& subject) {
    for (const std::uint64_t value : values.values) {
        if (subject.has_width(32)) check_value(value & 0xffffffff, 32, subject);
        if (subject.has_width(64)) check_value(value, 64, subject);
    }
}

}  // namespace vicinity::check
