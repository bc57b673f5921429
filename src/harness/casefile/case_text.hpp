#pragma once

#include "harness/casefile/text_scanner.hpp"
#include "harness/model/case.hpp"

// What frames a case, as in docs/cases.md: the lines around its text, or the header of a fuzzer's input.
namespace vicinity::casefile {

/// The newest version of the format. Every release reads all the versions before its own.
inline constexpr unsigned text_version = 3;

/// Whether the first word outside comments is the header's.
bool looks_like_text(std::string_view bytes);

/// What the text of a target's cases depends on.
struct CaseForm {
    std::string_view target;
    model::Body kind;        ///< any body of that kind
    model::Arguments taken;  ///< by a world's questions
    unsigned least_version = 1;
};

/// Throws `TextError` unless the text is a whole case of one of the forms.
model::Case read_case_text(std::string_view text, std::span<const CaseForm> forms);

/// In the oldest version that can hold the case, so that older releases read what they can.
std::string write_case_text(const model::Case& written, const CaseForm& form);

/// What a fuzzer's input starts with. The rest of it is choices for that target's generator.
struct ByteHeader {
    static constexpr std::size_t size = 4;
    static constexpr std::string_view magic = "\x89V";  ///< no UTF-8 text starts like this

    std::uint8_t version = 1;
    std::uint8_t target = 0;  ///< its number in the table

    static std::optional<ByteHeader> of(std::string_view bytes) {
        if (bytes.size() < size || !bytes.starts_with(magic)) return std::nullopt;
        return ByteHeader{static_cast<std::uint8_t>(bytes[2]), static_cast<std::uint8_t>(bytes[3])};
    }

    std::string bytes() const {
        return std::string(magic) + static_cast<char>(version) + static_cast<char>(target);
    }
};

}  // namespace vicinity::casefile
