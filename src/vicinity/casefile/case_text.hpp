#pragma once

#include <functional>
#include <span>

#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/model/case.hpp"

// The lines that every text case has around its body. docs/cases.md defines the format.
namespace vicinity::casefile {

/// The newest version of the format. Every release reads all the versions before its own.
inline constexpr unsigned text_version = 2;

/// Whether the first word outside comments is the header's.
bool looks_like_text(std::string_view bytes);

/// Starts on the body's first line, and leaves the scanner on `end`.
using BodyReader = std::function<model::Body(std::string_view target, TextScanner& in)>;

/// Throws `TextError` unless the text is a whole case for one of the targets.
model::Case read_case_text(std::string_view text, std::span<const std::string_view> targets,
                           const BodyReader& read_body);

/// In the oldest version that can hold the case, so that older releases read what they can.
std::string write_case_text(const model::Case& written, TextWriter body);

}  // namespace vicinity::casefile
