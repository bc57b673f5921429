#include "vicinity/draw/page.hpp"

#include <fmt/core.h>

#include "vicinity/draw/markup.hpp"
#include "vicinity/draw/page/assets.hpp"

namespace vicinity::draw {

std::string page_of(std::string_view title, std::string_view body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0} - Vicinity audit</title>
<style>
{1}</style>
</head>
<body>
<header>
<p class="product">Vicinity audit</p>
<h1>{0}</h1>
</header>
{2}</body>
</html>
)",
                       escaped(title), page::style, body);
}

std::string table_of(std::initializer_list<std::string_view> headings,
                     const std::vector<std::vector<std::string>>& rows) {
    const auto label = [](std::string_view heading) {
        return heading.substr(heading.starts_with('#') ? 1 : 0);
    };
    const auto style = [](std::string_view heading) {
        return heading.starts_with('#') ? R"( class="number")" : "";
    };
    std::string html = "<table class=\"stacks\">\n<thead><tr>";
    for (const std::string_view heading : headings)
        html += fmt::format("<th{}>{}</th>", style(heading), label(heading));
    html += "</tr></thead>\n";
    for (const std::vector<std::string>& row : rows) {
        html += "<tr>";
        auto cell = row.begin();
        for (const std::string_view heading : headings)
            html += fmt::format(R"(<td{} data-label="{}">{}</td>)", style(heading), label(heading), *cell++);
        html += "</tr>\n";
    }
    return html + "</table>\n";
}

}  // namespace vicinity::draw
