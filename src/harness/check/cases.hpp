#pragma once

#include "harness/check/target.hpp"

// Cases of any target: from choices, and to and from text.
namespace vicinity::check {

/// The case that these choices make. Version 0 stands for the target's newest.
model::Case generate_case(const Target& target, std::string_view choices, unsigned version = 0);

/// `from_text` gives back a valid case bit for bit, but for a NaN's payload.
std::string to_text(const model::Case& written);

/// Throws `TextError` unless the text is a whole case that keeps the invariants of its types.
model::Case from_text(std::string_view text);

/// Reads a text case, or a fuzzer's input. Bytes with no header are taken as choices for `fallback`, in
/// version 1. Throws a std::runtime_error that says what is wrong.
model::Case read_case(std::string_view bytes, const Target* fallback = nullptr);

/// A small world of byte format 1, from which the parsers make valid inputs.
model::Case random_world(std::mt19937_64& random);

}  // namespace vicinity::check
