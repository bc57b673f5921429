#include "harness/casefile/text_scanner.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include <fmt/ranges.h>

namespace vicinity::casefile {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

/// The length of the blank that the text starts with, or 0.
std::size_t blank_at(std::string_view text) {
    // Web pages and word processors put the no-break, figure, thin and narrow spaces into pasted text.
    constexpr std::array<std::string_view, 6> blanks{
        " ", "\t", "\xc2\xa0", "\xe2\x80\x87", "\xe2\x80\x89", "\xe2\x80\xaf"};
    if (!text.empty() && text[0] > ' ' && text[0] <= '~') return 0;
    for (const std::string_view blank : blanks)
        if (text.starts_with(blank)) return blank.size();
    return 0;
}

/// Short and printable, whatever the file holds.
std::string shown(std::string_view word) {
    constexpr std::size_t longest = 40;
    std::string text = "'";
    for (const char c : word.substr(0, longest))
        if (c >= ' ' && c <= '~')
            text += c;
        else
            text += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    return text + (word.size() > longest ? "...'" : "'");
}

std::string_view without_plus(std::string_view word) {
    return word.starts_with('+') && !word.starts_with("+-") ? word.substr(1) : word;
}

template <class Number, class... Base>
bool parse_all(std::string_view word, Number& value, Base... base) {
    if (word.empty()) return false;
    const char* const first = word.data();
    const char* const last = first + word.size();
    const auto [stop, error] = std::from_chars(first, last, value, base...);
    return error == std::errc{} && stop == last;
}

}  // namespace

TextScanner::TextScanner(std::string_view bytes) : later_lines_(bytes) {
    while (later_lines_.starts_with(utf8_mark)) later_lines_.remove_prefix(utf8_mark.size());
    next_line();
}

void TextScanner::next_line() {
    if (!word_.empty()) expected("the end of the line");
    while (word_.empty() && !later_lines_.empty()) {
        const std::string_view line = later_lines_.substr(0, later_lines_.find_first_of("\r\n"));
        later_lines_.remove_prefix(line.size());
        if (later_lines_.starts_with('\r')) later_lines_.remove_prefix(1);
        if (later_lines_.starts_with('\n')) later_lines_.remove_prefix(1);
        ++line_number_;
        rest_of_line_ = line.substr(0, line.find('#'));
        take();
    }
    at_end_ = word_.empty();
}

std::string_view TextScanner::take() {
    while (const std::size_t blank = blank_at(rest_of_line_)) rest_of_line_.remove_prefix(blank);
    std::size_t length = 0;
    while (length < rest_of_line_.size() && blank_at(rest_of_line_.substr(length)) == 0) ++length;
    const std::string_view following = rest_of_line_.substr(0, length);
    rest_of_line_.remove_prefix(length);
    return std::exchange(word_, following);
}

bool TextScanner::accept(std::string_view word) {
    if (word_ != word) return false;
    take();
    return true;
}

void TextScanner::expect(std::string_view word) {
    if (!accept(word)) expected(shown(word));
}

std::uint64_t TextScanner::whole(std::string_view what, std::uint64_t least, std::uint64_t most) {
    const bool hex = word_.starts_with("0x") || word_.starts_with("0X");
    std::uint64_t value = 0;
    if (!parse_all(hex ? word_.substr(2) : without_plus(word_), value, hex ? 16 : 10) || value < least ||
        value > most) {
        expected(fmt::format("{} (a whole number from {} to {})", what, least, most));
    }
    take();
    return value;
}

std::int32_t TextScanner::integer(std::string_view what) {
    std::int32_t value = 0;
    if (!parse_all(without_plus(word_), value))
        expected(fmt::format("{} (a whole number from -2147483648 to 2147483647)", what));
    take();
    return value;
}

float TextScanner::real(std::string_view what, FloatRange range) {
    float value = 0;
    const bool parsed = parse_all(without_plus(word_), value);
    const auto require = [&](bool holds, std::string_view rule) {
        if (!holds) expected(fmt::format("{} ({})", what, rule));
    };
    require(word_.find(',') == std::string_view::npos, "a number with a decimal point and no commas");
    require(parsed, "a number that a 32-bit float can hold, such as -1.5 or 2e-3");
    require(range == FloatRange::any || std::isfinite(value), "a finite number");
    require(range != FloatRange::not_negative || value >= 0, "a number that is not negative");
    require(range != FloatRange::positive || value > 0, "a number above 0");
    take();
    return value;
}

void TextScanner::expected(std::string_view what) const {
    std::string found = word_.empty() ? "the end of the line" : shown(word_);
    if (word_.empty() && later_lines_.empty()) found = "the end of the text; is it cut off?";
    if (std::ranges::any_of(word_, [](char c) { return c < ' ' || c > '~'; }))
        found += "; if the file is not saved as UTF-8, save it so";
    fail(fmt::format("expected {}, but found {}", what, found));
}

void TextScanner::fail_at(std::size_t line_number, std::string_view problem) {
    throw TextError(fmt::format("line {}: {}", std::max<std::size_t>(line_number, 1), problem));
}

LineKeys::LineKeys(TextScanner& in, const Names& required, const Names& optional)
    : in_(in), keys_(required), required_(required.size()), seen_(required.size() + optional.size()) {
    for (const std::string_view key : optional) keys_.push_back(key);
}

bool LineKeys::next() {
    if (in_.peek().empty()) {
        for (std::size_t i = 0; i < required_; ++i)
            if (!seen_[i]) in_.expected(fmt::format("the key '{}'", keys_[i]));
        return false;
    }
    const std::size_t index = std::find(keys_.begin(), keys_.end(), in_.peek()) - keys_.begin();
    if (index == keys_.size()) in_.expected(fmt::format("a key ({})", fmt::join(keys_, ", ")));
    if (seen_[index]) in_.fail(fmt::format("expected the key '{}' once, but found it twice", keys_[index]));
    seen_[index] = true;
    current_ = in_.take();
    return true;
}

}  // namespace vicinity::casefile
