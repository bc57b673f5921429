#pragma once

#include <limits>
#include <stdexcept>
#include <string_view>

#include "harness/model/point.hpp"

// Lines, words and numbers of a text case. Every refusal is a `TextError` that names the line.
namespace vicinity::casefile {

/// What a text case may hold at most, so that a small file cannot ask for hours or gigabytes.
namespace text_limits {
inline constexpr std::size_t bytes = std::size_t{64} << 20;
inline constexpr std::size_t name_length = 64;
inline constexpr std::size_t polygons_in_tile = 32'000;  ///< connections included
inline constexpr std::size_t polygon_corners = 12;
inline constexpr std::size_t outline_corners = 64;
inline constexpr std::uint32_t fill = 70'000;
inline constexpr std::uint32_t filled_in_all = 1'000'000;
inline constexpr std::uint32_t buffer = 1U << 20;  ///< `max_results` and `max_nodes`, unless `unlimited`
inline constexpr std::size_t detail_mesh = 255;    ///< a polygon's detail points, and its triangles
inline constexpr std::size_t moves = 10000;
}  // namespace text_limits

/// Its message gives the line, the word or value, and what was expected there.
struct TextError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class FloatRange : std::uint8_t { any, finite, not_negative, positive };

class TextScanner {
public:
    /// Takes UTF-8, with or without a byte order mark. The bytes must outlive the scanner.
    explicit TextScanner(std::string_view bytes);
    TextScanner(const TextScanner&) = delete;
    TextScanner& operator=(const TextScanner&) = delete;

    /// Moves to the next line that has a word, and refuses a word left unread on this one.
    /// Past the last line there are no words, and `at_end` is true.
    void next_line();
    bool at_end() const { return at_end_; }
    std::size_t line_number() const { return line_number_; }

    /// The version of the format that the text says it has.
    unsigned version() const { return version_; }
    void set_version(unsigned version) { version_ = version; }

    /// The line's next word; empty if there is none.
    std::string_view peek() const { return word_; }
    std::string_view take();
    /// Takes the next word if it is this one.
    bool accept(std::string_view word);
    void expect(std::string_view word);

    /// Decimal, or hexadecimal after 0x. `what` names the value in a message.
    std::uint64_t whole(std::string_view what, std::uint64_t least, std::uint64_t most);
    template <class Unsigned>
    Unsigned whole(std::string_view what) {
        return static_cast<Unsigned>(whole(what, 0, std::numeric_limits<Unsigned>::max()));
    }
    std::int32_t integer(std::string_view what);
    float real(std::string_view what, FloatRange range);

    /// Refuses the next word.
    [[noreturn]] void expected(std::string_view what) const;
    [[noreturn]] void fail(std::string_view problem) const { fail_at(line_number_, problem); }
    [[noreturn]] static void fail_at(std::size_t line_number, std::string_view problem);

private:
    std::string_view later_lines_;
    std::string_view rest_of_line_;
    std::string_view word_;
    std::size_t line_number_ = 0;
    unsigned version_ = 1;
    bool at_end_ = false;
};

inline model::Point read_point(TextScanner& in, FloatRange range = FloatRange::finite) {
    return {in.real("x", range), in.real("y", range), in.real("z", range)};
}

/// The keys on the rest of a line, which come in any order, each at most once.
class LineKeys {
public:
    using Names = std::vector<std::string_view>;
    LineKeys(TextScanner& in, const Names& required, const Names& optional = {});

    /// Takes a key, and the caller its values. False at the line's end, if no required key is missing.
    bool next();
    bool is(std::string_view key) const { return key == current_; }

private:
    TextScanner& in_;
    std::vector<std::string_view> keys_;  ///< the required ones first
    std::size_t required_;
    std::vector<bool> seen_;
    std::string_view current_;
};

}  // namespace vicinity::casefile
