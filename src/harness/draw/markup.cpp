#include "harness/draw/markup.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <boost/locale/utf.hpp>

namespace vicinity::draw {
namespace {

/// The length of the UTF-8 character that the text starts with; 0 if it is malformed or XML forbids it.
std::size_t character_length(std::string_view text) {
    const char* next = text.data();
    const auto code = boost::locale::utf::utf_traits<char>::decode(next, next + text.size());
    const bool is_control = code < ' ' && code != '\t' && code != '\n' && code != '\r';
    return is_control || code == 0xfffe || code == 0xffff || code > 0x10ffff ? 0 : next - text.data();
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        switch (text[0]) {
            case '&': safe += "&amp;"; break;
            case '<': safe += "&lt;"; break;
            case '>': safe += "&gt;"; break;
            case '"': safe += "&quot;"; break;
            case '\'': safe += "&#39;"; break;
            default: safe += length == 0 ? "&#xfffd;" : text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return safe;
}

std::string shell_word(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_-./,=+:@").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

std::string link_to(std::string_view file) {
    std::string url = "./";
    for (const char c : file) {
        const auto code = static_cast<unsigned char>(c);
        const bool is_plain = (code < 0x80 && std::isalnum(code) != 0) ||
                              std::string_view("-_./").find(c) != std::string_view::npos;
        url += is_plain ? std::string(1, c) : fmt::format("%{:02X}", code);
    }
    return url;
}

std::string share(std::uint64_t part, std::uint64_t whole) {
    if (part == 0 || whole == 0) return "0%";
    if (part == whole) return "100%";
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    if (percent < 0.1) return "under 0.1%";
    return percent > 99.9 && part < whole ? "over 99.9%" : fmt::format("{:.1f}%", percent);
}

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return grouped(number).append(" ").append(noun).append(number == 1 ? "" : "s");
}

}  // namespace vicinity::draw
