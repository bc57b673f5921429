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
        return std::tuple(-static_cast<double>(map.wrong) / std::max(static_cast<double>(map.queries), 1.0),
                          ~map.wrong, !map.fails_for_flaws, std::string_view(map.name));
    });
    const auto flawed = static_cast<std::uint64_t>(std::ranges::count_if(maps, &IndexEntry::fails_for_flaws));
    IndexEntry all;
    std::vector<std::vector<std::string>> rows;
    for (const IndexEntry& map : maps) {
        all.queries += map.queries;
        all.wrong += map.wrong;
        rows.push_back(
            {fmt::format("<a href=\"{}\">{}</a>{}", link_to(map.name + "/index.html"), escaped(map.name),
                         map.is_whole ? "" : " <span class=\"badge\">partly checked</span>"),
             map.queries == 0 ? "no ground" : share(map.wrong, map.queries),
             fmt::format("{} of {}", grouped(map.wrong), grouped(map.queries)), escaped(map.main_cause),
             escaped(map.flaws)});
    }
    html += fmt::format(
        "<section id=\"summary\" class=\"notice {}\">\n<p class=\"verdict\">Wrong answers in {} of {}{}</p>\n"
        "<p>{} of {} answers are wrong ({}). <a href=\"manual.html\">The manual</a> explains every cause, "
        "and the "
        "cure.</p>\n</section>\n<section id=\"maps\">\n<h2>The maps, worst first</h2>\n{}</section>\n",
        all.wrong + flawed == 0 && all.queries != 0 && errors.empty() ? "fine" : "failed",
        std::ranges::count_if(maps, &IndexEntry::wrong), counted(maps.size(), "map"),
        flawed == 0 ? "" : ", and flaws that fail the audit in " + grouped(flawed), grouped(all.wrong),
        grouped(all.queries), share(all.wrong, all.queries),
        table_of({"Map", "#Share", "#Wrong", "Main cause", "Flaws of the mesh"}, rows));
    return page_of(folder, html);
}

}  // namespace vicinity::report
