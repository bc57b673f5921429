#include "vicinity/draw/svg_faults.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

namespace vicinity::draw {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Takes the text before the first of `ends` off `rest`.
std::string_view take_until(std::string_view& rest, std::string_view ends) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(taken.size());
    return taken;
}

bool is_plain_text(std::string_view text) {
    for (std::size_t at = text.find('&'); at != npos; at = text.find('&', at + 1)) {
        const std::size_t end = text.find_first_not_of("#abcdefghijklmnopqrstuvwxyz0123456789", at + 1);
        if (end == npos || end == at + 1 || text[end] != ';') return false;
    }
    return text.find_first_of("<>") == npos;
}

/// In pixels. Viewers draw in floats, so they misplace what lies much farther out.
bool are_near_the_page(std::string_view numbers) {
    constexpr double farthest = 2e5;
    for (;; numbers.remove_prefix(1)) {
        const std::string_view word = take_until(numbers, " ,");
        double value = NAN;
        const char* const end = std::from_chars(word.data(), word.data() + word.size(), value).ptr;
        if (end != word.data() + word.size() || !(std::abs(value) < farthest)) return false;
        if (numbers.empty()) return true;
    }
}

/// Takes a tag's attributes off `rest`.
std::optional<std::string> find_attribute_fault(std::string_view& rest) {
    constexpr std::array<std::string_view, 6> placing{"points", "x", "y", "cx", "cy", "r"};
    while (rest.starts_with(' ')) {
        rest.remove_prefix(1);
        const std::string_view name = take_until(rest, "= <>");
        if (!rest.starts_with("=\"")) return "the attribute " + std::string(name) + " has no value";
        rest.remove_prefix(2);
        const std::string_view value = take_until(rest, "\"");
        if (rest.empty() || !is_plain_text(value) ||
            (std::ranges::count(placing, name) != 0 && !are_near_the_page(value)))
            return std::string(name) + " is '" + std::string(value.substr(0, 80)) + "'";
        rest.remove_prefix(1);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> find_svg_fault(std::string_view svg) {
    if (!svg.starts_with("<svg xmlns=")) return "it does not start as an SVG does";
    std::vector<std::string_view> open;
    do {
        if (!is_plain_text(take_until(svg, "<"))) return "text that is not escaped";
        if (svg.empty()) return std::string(open.back()) + " is left open";
        if (const std::size_t end = svg.find("--", 4); svg.starts_with("<!--")) {
            if (end == std::string_view::npos || !svg.substr(end).starts_with("-->"))
                return "a broken comment";
            svg.remove_prefix(end + 3);
            continue;
        }
        const bool closes = svg.starts_with("</");
        svg.remove_prefix(closes ? 2 : 1);
        const std::string_view name = take_until(svg, " />");
        if (auto fault = find_attribute_fault(svg)) return fault;
        const bool is_empty = !closes && svg.starts_with("/>");
        if ((!is_empty && !svg.starts_with('>')) || (closes && name != open.back()))
            return "a broken tag, " + std::string(name.substr(0, 80));
        svg.remove_prefix(is_empty ? 2 : 1);
        if (closes) open.pop_back();
        if (!closes && !is_empty) open.push_back(name);
    } while (!open.empty());
    if (svg != "\n") return "text after its end";
    return std::nullopt;
}

}  // namespace vicinity::draw
