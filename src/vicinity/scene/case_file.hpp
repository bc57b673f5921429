#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "vicinity/scene/case.hpp"

// A fuzzer's input is a header, which names the byte format and the target, and then choices.
namespace vicinity::scene {

inline constexpr std::size_t header_size = 4;

std::string header_for(Target target);

/// Whether the bytes start with a header, of any version.
bool has_header(std::string_view bytes);

/// The case that these choices make.
Case generate(Target target, std::string_view choices);

/// Reads a text case, or a fuzzer's input. Bytes with no header are taken as choices for `fallback`.
/// Throws a std::runtime_error that says what is wrong.
Case read_case(std::string_view bytes, std::optional<Target> fallback = std::nullopt);

}  // namespace vicinity::scene
