// Only the Markdown that this one page of the manual uses: headings, tables, code and links.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "vicinity/draw/markup.hpp"
#include "vicinity/draw/page.hpp"
#include "vicinity/draw/page/assets.hpp"
#include "vicinity/draw/report_page.hpp"

namespace vicinity::draw {
namespace {

/// Every other `mark` opens the element.
std::string marked(std::string text, std::string_view mark, std::string_view element) {
    bool is_open = false;
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; is_open = !is_open)
        text.replace(at, mark.size(), fmt::format("<{}{}>", is_open ? "/" : "", element));
    return text;
}

/// The other pages are not in a report, so a link to one only names it.
std::string inline_html(std::string_view markdown) {
    std::string text = marked(marked(escaped(markdown), "`", "code"), "**", "b");
    for (std::size_t middle = 0; (middle = text.find("](")) != std::string::npos;) {
        const std::size_t first = text.rfind('[', middle);
        const std::size_t last = text.find(')', middle);
        const std::string words = text.substr(first + 1, middle - first - 1);
        const std::string target = text.substr(middle + 2, last - middle - 2);
        text.replace(first, last + 1 - first,
                     target.starts_with('#')
                         ? fmt::format(R"(<a href="{}">{}</a>)", target, words)
                         : fmt::format("{} (docs/{})", words, target.substr(0, target.find('#'))));
    }
    return text;
}

std::string heading_html(const std::string& line) {
    const std::size_t level = line.find(' ');
    std::string anchor = line.substr(level + 1);
    for (char& c : anchor)
        c = c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; });
    return fmt::format("<h{0} id=\"{1}\">{2}</h{0}>\n", level, anchor, inline_html(line.substr(level + 1)));
}

std::string row_html(const std::string& line, std::string_view element) {
    std::string html = "<tr>";
    std::istringstream cells(line.substr(1));
    for (std::string cell; std::getline(cells, cell, '|');)
        html += fmt::format("<{0}>{1}</{0}>", element, inline_html(cell));
    return html + "</tr>\n";
}

}  // namespace

std::string manual_page() {
    std::istringstream lines{std::string(page::manual)};
    std::string title;
    std::getline(lines, title);
    std::string html;
    for (std::string line; std::getline(lines >> std::ws, line);) {
        if (line.starts_with("```")) {
            html += "<pre>";
            while (std::getline(lines, line) && !line.starts_with("```")) html += escaped(line) + "\n";
            html += "</pre>\n";
        } else if (line.starts_with('|')) {
            html += "<div class=\"scrolls\"><table>\n" + row_html(line, "th");
            std::getline(lines, line);
            while (std::getline(lines, line) && !line.empty())
                html += row_html(line.substr(line.find('|')), "td");
            html += "</table></div>\n";
        } else {
            html += line.starts_with('#') ? heading_html(line) : "<p>" + inline_html(line) + "</p>\n";
        }
    }
    return page_of(title.substr(2), html);
}

}  // namespace vicinity::draw
