#include <tuple>

#include <fmt/core.h>

#include "cli/report/assets.hpp"
#include "cli/report/report_page.hpp"
#include "harness/draw/markup.hpp"

namespace vicinity::report {

using namespace draw;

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

std::string index_page(std::string_view folder, std::vector<IndexEntry> maps,
                       std::span<const std::string> errors) {
    std::string html;
    if (!errors.empty()) {
        html += fmt::format(
            "<section id=\"unchecked\" class=\"notice failed\">\n<p class=\"verdict\">Not checked: {}</p>\n"
            "<pre class=\"wraps\">",
            counted(errors.size(), "bad file"));
        for (const std::string& error : errors) html += escaped(error) + "\n";
        html += "</pre>\n</section>\n";
    }
    std::ranges::sort(maps, {}, [](const IndexEntry& map) {
        return std::tuple(
            -static_cast<double>(map.even.wrong) / std::max(static_cast<double>(map.even.queries), 1.0),
            ~map.aimed.wrong, !map.fails_for_flaws, std::string_view(map.name));
    });
    const auto flawed = static_cast<std::uint64_t>(std::ranges::count_if(maps, &IndexEntry::fails_for_flaws));
    Tally all;
    std::size_t wrong_maps = 0;
    std::vector<std::vector<std::string>> rows;
    for (const IndexEntry& map : maps) {
        all = all + map.even;
        wrong_maps += (map.even + map.aimed).wrong != 0 ? 1 : 0;
        rows.push_back(
            {fmt::format("<a href=\"{}\">{}</a>{}", link_to(map.name + "/index.html"), escaped(map.name),
                         map.is_whole ? "" : " <span class=\"badge\">partly checked</span>"),
             map.even.queries == 0 ? "no ground" : share(map.even.wrong, map.even.queries),
             map.aimed.queries == 0
                 ? "not asked"
                 : fmt::format("{} of {}", grouped(map.aimed.wrong), grouped(map.aimed.queries)),
             escaped(map.main_cause), escaped(map.flaws)});
    }
    html += fmt::format(
        "<section id=\"summary\" class=\"notice {}\">\n<p class=\"verdict\">Wrong answers in {} of {}{}</p>\n"
        "<p>{} of {} evenly spread questions get a wrong answer ({}). <a href=\"manual.html\">The manual</a> "
        "explains every cause, and the "
        "cure.</p>\n</section>\n<section id=\"maps\">\n<h2>The maps, worst first</h2>\n{}</section>\n",
        wrong_maps + flawed == 0 && all.queries != 0 && errors.empty() ? "fine" : "failed", wrong_maps,
        counted(maps.size(), "map"),
        flawed == 0 ? "" : ", and flaws that fail the audit in " + grouped(flawed), grouped(all.wrong),
        grouped(all.queries), share(all.wrong, all.queries),
        table_of({"Map", "#Wrong, evenly spread", "#Wrong, aimed", "Main cause", "Flaws of the mesh"}, rows));
    return page_of(folder, html);
}

}  // namespace vicinity::report
