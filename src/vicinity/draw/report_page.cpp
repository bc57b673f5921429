#include "vicinity/draw/report_page.hpp"

#include <fmt/format.h>

#include "vicinity/draw/floors.hpp"
#include "vicinity/draw/markup.hpp"
#include "vicinity/draw/page/assets.hpp"
#include "vicinity/draw/plane.hpp"

namespace vicinity::draw {

using namespace model;

namespace {

bool is_plain(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '_' || c == '.';
}

/// A link that can only name a file beside the page, whatever the name holds.
std::string link_to(std::string_view file) {
    std::string url = "./";
    for (const char c : file)
        url += is_plain(c) || c == '/' ? std::string(1, c)
                                       : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return url;
}

/// Never rounds to "0%" or "100%", which would claim none or all.
std::string share(std::uint64_t part, std::uint64_t whole) {
    if (part == 0 || whole == 0) return "0%";
    if (part == whole) return "100%";
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    if (percent < 0.1) return "under 0.1%";
    return percent > 99.9 && part < whole ? "over 99.9%" : fmt::format("{:.1f}%", percent);
}

std::string queries(std::uint64_t count) {
    return grouped(count) + (count == 1 ? " query" : " queries");
}

/// A button that the script wires to the map; only the text if the mesh has no such polygon.
std::string map_button(const Graph& graph, Ref ref, std::string_view text) {
    const Node* node = graph.find(ref);
    if (node == nullptr) return std::string(text);
    return fmt::format(R"(<button class="locate" data-polygon="{}">{}</button>)", node - graph.nodes.data(),
                       text);
}

std::string name_in(const AuditReport& report, const Finding& finding) {
    return report.by_query.size() > 1 ? finding.cause + " in " + finding.query : finding.cause;
}

std::string summary(const AuditReport& report) {
    const auto& findings = report.findings;
    const bool all_accepted =
        !findings.empty() && std::all_of(findings.begin(), findings.end(),
                                         [](const Finding& finding) { return finding.accepted; });
    std::string verdict = share(report.wrong, report.queries) + " of the answers are wrong";
    if (verdict[0] >= 'a') verdict[0] = static_cast<char>(verdict[0] - 'a' + 'A');
    if (report.wrong == 0) verdict = report.queries == 0 ? "No queries were run" : "No wrong answers";

    std::string html = fmt::format(
        "<header>\n<p class=\"product\">Vicinity audit</p>\n<h1>{}</h1>\n</header>\n"
        "<section id=\"summary\" class=\"{}\">\n<p class=\"verdict\">{}</p>\n"
        "<p>The subject <code>{}</code> was asked for {}, in {} on a mesh of "
        "{}. "
        "It answered {} of them wrongly.",
        escaped(report.mesh_name), report.wrong == 0 || all_accepted ? "fine" : "failed", verdict,
        escaped(report.subject), escaped(report.asked_for), queries(report.queries),
        counted(report.graph.nodes.size(), "polygon"), report.wrong == 0 ? "none" : grouped(report.wrong));
    if (report.abstained > 0)
        html += fmt::format(" Not judged, as too close to call: {}.", queries(report.abstained));
    if (all_accepted) html += " You have accepted every cause.";
    if (!report.flaws.empty()) html += " The mesh itself has <a href=\"#flaws\">flaws</a>.";
    html += "</p>\n";
    const auto main_cause =
        std::max_element(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
            return std::pair(!a.accepted, a.count) < std::pair(!b.accepted, b.count);
        });
    if (main_cause != findings.end() && !all_accepted) {
        html += fmt::format(
            "<p><b>Main cause:</b> <a href=\"#cause-{}\">{}</a>. {}</p>\n<p><b>Cure:</b> {}</p>\n",
            main_cause - findings.begin(), escaped(main_cause->cause), escaped(main_cause->meaning),
            escaped(main_cause->cure));
    }
    return html + "</section>\n";
}

std::string causes_table(const AuditReport& report) {
    if (report.findings.empty()) return {};
    std::string html =
        "<section id=\"causes\">\n<h2>Causes</h2>\n<div class=\"scrolls\"><table>\n"
        "<tr><th>Cause</th><th class=\"number\">Count</th><th class=\"number\">Of all queries</th><th>What "
        "happens</th><th>Cure</th></tr>\n";
    for (std::size_t i = 0; i < report.findings.size(); ++i) {
        const Finding& finding = report.findings[i];
        html += fmt::format(
            "<tr><td class=\"name\"><a href=\"#cause-{}\">{}</a>{}</td><td class=\"number\">{}</td>"
            "<td class=\"number\">{}</td><td>{}</td><td>{}</td></tr>\n",
            i, escaped(name_in(report, finding)),
            finding.accepted ? " <span class=\"badge\">accepted</span>" : "", grouped(finding.count),
            share(finding.count, report.queries), escaped(finding.meaning), escaped(finding.cure));
    }
    return html + "</table></div>\n</section>\n";
}

std::string flaws_table(const AuditReport& report) {
    constexpr std::size_t most_listed = 12;
    std::string html = "<section id=\"flaws\">\n<h2>Flaws of the mesh</h2>\n";
    if (report.flaws.empty()) return html + "<p>None were found.</p>\n</section>\n";
    html +=
        "<div class=\"scrolls\"><table>\n<tr><th>Flaw</th><th class=\"number\">Polygons</th><th>What it "
        "is</th><th>Show on the map</th></tr>\n";
    for (const Flaw& flaw : report.flaws) {
        html += fmt::format(R"(<tr><td class="name">{}</td><td class="number">{}</td><td>{}</td><td>)",
                            escaped(flaw.kind), grouped(flaw.polygons.size()), escaped(flaw.meaning));
        for (std::size_t i = 0; i < std::min(most_listed, flaw.polygons.size()); ++i) {
            html += map_button(report.graph, flaw.polygons[i], std::to_string(flaw.polygons[i])) + " ";
        }
        if (flaw.polygons.size() > most_listed)
            html += fmt::format("and {} more", grouped(flaw.polygons.size() - most_listed));
        html += "</td></tr>\n";
    }
    return html + "</table></div>\n</section>\n";
}

std::string example_article(const Graph& graph, const Example& example, std::size_t number) {
    std::string html = fmt::format(
        "<article>\n<h3>Example {} {}</h3>\n", number,
        graph.find(example.start) != nullptr ? map_button(graph, example.start, "Show on the map") : "");
    if (!example.expected.text.empty()) {
        html += fmt::format(
            "<div class=\"pair\">\n{}{}</div>\n<details><summary>Both answers, in order</summary>"
            "<pre class=\"wraps\">right:  {}\nactual: {}</pre></details>\n",
            example.expected.picture, example.actual.picture, escaped(example.expected.text),
            escaped(example.actual.text));
    }
    if (example.case_text.empty())
        return html + "<p>No cut-down case fails in the same way.</p>\n</article>\n";

    html += fmt::format(
        "<details><summary>A cut-down case that fails in the same way</summary><pre "
        "class=\"case\">{}</pre></details>\n",
        escaped(example.case_text));
    if (!example.case_file.empty()) {
        html += fmt::format(
            "<p>To replay <a href=\"{}\">{}</a>, run this in the report's folder:</p>\n<pre "
            "class=\"command\">vicinity replay {}</pre>\n",
            link_to(example.case_file), escaped(example.case_file), escaped(shell_word(example.case_file)));
    }
    return html + "</article>\n";
}

std::string cause_sections(const AuditReport& report) {
    std::string html;
    for (std::size_t i = 0; i < report.findings.size(); ++i) {
        const Finding& finding = report.findings[i];
        html +=
            fmt::format("<section id=\"cause-{}\">\n<h2>{}</h2>\n<p>{} {}</p>\n", i,
                        escaped(name_in(report, finding)), escaped(finding.meaning), escaped(finding.cure));
        std::size_t number = 0;
        for (const Example& example : finding.examples)
            html += example_article(report.graph, example, ++number);
        html += "</section>\n";
    }
    return html;
}

/// The map's data, as page/map.js reads it. It holds only numbers, so no user's text reaches a script.
std::string level_json(const AuditReport& report) {
    const Graph& graph = report.graph;
    const std::vector<unsigned> floors = floors_of(graph);
    std::string json = "[";
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        const Node& node = graph.nodes[i];
        const Tally tally = i < report.tallies.size() ? report.tallies[i] : Tally{};
        json += fmt::format("{}\n[\"{}\",{:d},{},{},{},{:.6g}", i == 0 ? "" : ",", node.ref, node.off_mesh,
                            floors[i], tally.queries, tally.wrong, height_of(node.corners));
        for (const Point& corner : node.corners) {
            if (spot_of(corner).finite()) json += fmt::format(",{},{}", corner.x, corner.z);
        }
        json += "]";
    }
    return json + "]";
}

}  // namespace

std::string report_page(const AuditReport& report) {
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>{} - Vicinity audit</title>\n<style>\n{}</style>\n</head>\n<body>\n{}{}{}{}{}"
        "<script id=\"level\" "
        "type=\"application/json\">{}</script>\n<script>\n{}</script>\n</body>\n</html>\n",
        escaped(report.mesh_name), page::style, summary(report), page::map_section, causes_table(report),
        flaws_table(report), cause_sections(report), level_json(report), page::map_script);
}

}  // namespace vicinity::draw
