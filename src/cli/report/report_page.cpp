#include "cli/report/report_page.hpp"

#include <fmt/core.h>

#include "cli/report/assets.hpp"
#include "harness/draw/canvas.hpp"
#include "harness/draw/markup.hpp"

namespace vicinity::report {

using namespace draw;
using namespace model;

namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_page_bytes = 14'000'000;

std::string queries(std::uint64_t count) {
    return grouped(count) + (count == 1 ? " query" : " queries");
}

std::string coordinates(const Point& place) {
    return fmt::format("{},{},{}", place.x, place.y, place.z);
}

/// A button that the script wires to the map; only the text if the mesh has no such polygon.
std::string map_button(const Graph& graph, Ref ref, const Point& place, std::string_view text) {
    if (graph.find(ref) == nullptr) return std::string(text);
    return fmt::format(R"(<button class="locate" data-polygon="{}" data-place="{}">{}</button>)", ref,
                       coordinates(place), text);
}

std::string name_in(const AuditReport& report, const Finding& finding) {
    return report.by_query.size() > 1 ? finding.cause + " in " + finding.query : finding.cause;
}

std::string who_answered(const std::string& subject) {
    if (subject == "detour") return "Detour";
    if (subject == "classic") return "Vicinity's model of stock Detour";
    if (subject == "drop-in") return "Detour with Vicinity's cure";
    return subject == "vicinity" ? "Vicinity, on its own mesh," : "<code>" + escaped(subject) + "</code>";
}

std::string verdict_of(const AuditReport& report) {
    if (report.queries == 0) return "No queries were run";
    if (report.is_filtered_out && report.wrong == 0) return "Next to nothing was checked";
    const char* const where = report.unchecked.empty() ? "" : " in the part that was checked";
    if (report.wrong == 0) return fmt::format("No wrong answers{}", where);
    std::string verdict =
        fmt::format("{} of the answers are wrong{}", share(report.wrong, report.queries), where);
    if (verdict[0] >= 'a') verdict[0] = static_cast<char>(verdict[0] - 'a' + 'A');
    return verdict;
}

std::string summary(const AuditReport& report, std::string_view manual) {
    std::string html;
    if (!report.unchecked.empty()) {
        html +=
            "<section id=\"unchecked\" class=\"notice failed\">\n<p class=\"verdict\">Part of this level was "
            "not checked</p>\n";
        for (const std::string& sentence : report.unchecked) html += "<p>" + escaped(sentence) + "</p>\n";
        html += "</section>\n";
    }
    const auto& findings = report.findings;
    const auto main_cause = std::ranges::find(findings, false, &Finding::accepted);
    const bool fails = report.queries == 0 || report.is_filtered_out || main_cause != findings.end() ||
                       std::ranges::any_of(report.flaws, &Flaw::fails);
    html += fmt::format(
        "<section id=\"summary\" class=\"notice {}\">\n<p class=\"verdict\">{}</p>\n"
        "<p>{} was asked {} on a mesh of {}, and answered {} of them wrongly.",
        fails ? "failed" : "fine", verdict_of(report), who_answered(report.subject), queries(report.queries),
        counted(report.graph.nodes.size(), "polygon"), report.wrong == 0 ? "none" : grouped(report.wrong));
    if (report.abstained > 0)
        html += fmt::format(" Not judged, as too close to call or past the contract: {}.",
                            queries(report.abstained));
    if (!findings.empty() && main_cause == findings.end()) html += " You have accepted every cause.";
    if (!report.flaws.empty()) html += " The mesh itself has <a href=\"#flaws\">flaws</a>.";
    html += "</p>\n";
    if (main_cause != findings.end()) {
        html += fmt::format("<p><b>Main cause:</b> <a href=\"#cause-{}\">{}</a>. {}</p>\n",
                            main_cause - findings.begin(), escaped(name_in(report, *main_cause)),
                            escaped(main_cause->meaning));
    }
    html += "<p id=\"settings\">";
    for (const auto& [name, value] : report.settings)
        html += fmt::format("<span><b>{}:</b> {}</span> ", escaped(name), escaped(value));
    return html +
           fmt::format(
               "</p>\n<p><a href=\"{}\">The manual</a> explains every cause, and the cure.</p>\n</section>\n",
               manual);
}

std::string queries_table(const AuditReport& report) {
    Rows rows;
    for (const auto& [name, tally, method, symptom, asked_for] : report.by_query) {
        rows.push_back(
            {fmt::format("{} (<code>{}</code>)", escaped(name), escaped(method)), escaped(asked_for),
             fmt::format("{} of {}", grouped(tally.wrong), grouped(tally.queries)), escaped(symptom)});
    }
    return "<section id=\"queries\">\n<h2>What was asked</h2>\n" +
           table_of({"Query", "Asked for", "#Wrong", "When it is wrong, a player sees"}, rows) +
           "<p class=\"hint\">Questions are aimed at corners, seams and rims, so a game meets a smaller "
           "share.</p>\n</section>\n";
}

std::string worst_table(const AuditReport& report) {
    Rows rows;
    for (const std::size_t index : worst_places(report)) {
        const Node& node = report.graph.nodes[index];
        const Spot middle = middle_of(spots_of(node.corners));
        const Point place{static_cast<float>(middle.x), static_cast<float>(height_of(node.corners)),
                          static_cast<float>(middle.z)};
        rows.push_back(
            {map_button(report.graph, node.ref, place, fmt::format("{}. Show on the map", rows.size() + 1)),
             fmt::format("{} of {}", report.tallies[index].wrong, report.tallies[index].queries),
             std::to_string(node.ref), fmt::format("{:.2f}, {:.2f}, {:.2f}", place.x, place.y, place.z)});
    }
    if (rows.empty()) return {};
    return "<section id=\"worst\">\n<h2>The worst places</h2>\n" +
           table_of({"Place", "#Wrong", "Polygon", "x, y, z"}, rows) + "</section>\n";
}

std::string routes_section(const AuditReport& report) {
    if (!report.routes) return {};
    std::string html = "<section id=\"paths\">\n<h2>Paths</h2>\n";
    for (const auto& [text, places] : remarks_on(*report.routes)) {
        html += "<p>" + escaped(text) + "</p>\n";
        for (const auto& [polygon, place, words] : places)
            html += fmt::format("<p>{} {}</p>\n", map_button(report.graph, polygon, place, "Show on the map"),
                                escaped(words));
    }
    return html + "</section>\n";
}

std::string causes_table(const AuditReport& report) {
    Rows rows;
    for (const Finding& finding : report.findings) {
        const auto query = std::ranges::find(report.by_query, finding.query, &AuditedQuery::name);
        rows.push_back(
            {fmt::format("<a href=\"#cause-{}\">{}</a>{}", rows.size(), escaped(name_in(report, finding)),
                         finding.accepted ? " <span class=\"badge\">accepted</span>" : ""),
             grouped(finding.count),
             share(finding.count, query == report.by_query.end() ? report.queries : query->tally.queries),
             escaped(finding.meaning)});
    }
    if (rows.empty()) return {};
    return "<section id=\"causes\">\n<h2>Causes</h2>\n" +
           table_of({"Cause", "#Count", "#Of its queries", "What happens"}, rows) + "</section>\n";
}

std::string cures(const AuditReport& report, std::string_view manual) {
    std::string html;
    for (const auto& [cure, causes] : causes_by_cure(report))
        html +=
            fmt::format("<p>For {}:</p>\n<pre class=\"wraps\">{}</pre>\n", escaped(causes), escaped(cure));
    if (html.empty()) return {};
    return fmt::format(
        "<section id=\"cures\">\n<h2>The cure</h2>\n<p>It helps only a game that calls these queries, itself "
        "or through <code>dtCrowd</code>. It changes their answers, so <a "
        "href=\"{0}#keeping-the-old-answers\">replays and games in lockstep</a> must take it all at once, or "
        "not at all. <a href=\"{0}#the-cure\">The manual has the steps.</a></p>\n{1}</section>\n",
        manual, html);
}

std::string flaws_table(const AuditReport& report) {
    Rows rows;
    for (const Flaw& flaw : report.flaws) {
        std::string buttons;
        const std::size_t listed = std::min(flaw.places.size(), flaw.polygons.size());
        for (std::size_t i = 0; i < listed; ++i)
            buttons +=
                map_button(report.graph, flaw.polygons[i], flaw.places[i], std::to_string(flaw.polygons[i])) +
                " ";
        if (flaw.polygons.size() > listed)
            buttons += fmt::format("and {} more", grouped(flaw.polygons.size() - listed));
        rows.push_back({escaped(flaw.kind), grouped(flaw.polygons.size()), escaped(flaw.meaning),
                        escaped(flaw.remedy), buttons});
    }
    return "<section id=\"flaws\">\n<h2>Flaws of the mesh</h2>\n" +
           (rows.empty() ? "<p>None were found.</p>\n"
                         : table_of({"Flaw", "#Polygons", "What it is", "Remedy", "Show on the map"}, rows)) +
           "</section>\n";
}

std::string example_article(const Graph& graph, const Example& example, std::size_t number) {
    std::string html = fmt::format("<article>\n<h3>Example {} {}</h3>\n", number,
                                   graph.find(example.start) != nullptr
                                       ? map_button(graph, example.start, example.centre, "Show on the map")
                                       : "");
    if (!example.expected.text.empty()) {
        html += fmt::format(
            "<div class=\"pair\" tabindex=\"0\">\n{}{}</div>\n<details><summary>Both answers, in "
            "order</summary><pre class=\"wraps\">right:  {}\nactual: {}</pre></details>\n",
            example.expected.picture, example.actual.picture, escaped(example.expected.text),
            escaped(example.actual.text));
    }
    if (example.case_text.empty())
        return html + "<p>No cut-down case fails in the same way.</p>\n</article>\n";

    html += fmt::format(
        "<details><summary>A cut-down case that fails in the same way</summary><p>It keeps only the polygons "
        "that matter, and numbers them anew, so its refs are not the level's. Its coordinates are.</p><pre "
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
        html += fmt::format(
            "<section id=\"cause-{}\">\n<h2>{}</h2>\n<p>{} At fault: <code>{}</code>. <a href=\"#cures\">See "
            "the cure.</a></p>\n",
            i, escaped(name_in(report, finding)), escaped(finding.meaning), escaped(finding.function));
        std::size_t number = 0;
        for (const Example& example : finding.examples)
            html += example_article(report.graph, example, ++number);
        html += "</section>\n";
    }
    return html;
}

}  // namespace

std::vector<Remark> remarks_on(const Routes& routes) {
    std::vector<Remark> remarks(3);
    remarks[0].text = fmt::format(
        "Of {}, {} ({}) are over 5% longer than the shortest that was found. On average they are {:.1f}% "
        "longer.",
        counted(routes.measured, "path"), grouped(routes.too_long), share(routes.too_long, routes.measured),
        100 * (routes.mean_ratio - 1));
    for (const auto& [start, from, to, length, shortest] : routes.worst)
        remarks[0].places.emplace_back(start, from,
                                       fmt::format("{:.4g} where {:.4g} will do, from {} to {}", length,
                                                   shortest, coordinates(from), coordinates(to)));
    remarks[1].text = fmt::format(
        "With {} nodes, {} of {} to a goal that can be reached ({}) run out. {} would do for 99% of them, "
        "and {} for all.",
        grouped(routes.nodes), grouped(routes.out_of_nodes), counted(routes.reachable, "path"),
        share(routes.out_of_nodes, routes.reachable), grouped(routes.nodes_for_most),
        grouped(routes.nodes_for_all));
    double lost = 0;
    for (const auto& [polygon, place, polygons, area] : routes.islands) {
        lost += area;
        if (remarks[2].places.size() < 5)
            remarks[2].places.emplace_back(
                polygon, place,
                fmt::format("{} with an area of {:.4g}, at {}", counted(polygons, "polygon"), area,
                            coordinates(place)));
    }
    remarks[2].text =
        routes.islands.empty()
            ? "All the ground can be reached from its largest part."
            : fmt::format("{}, with {:.3g}% of the ground, cannot be reached from its largest part.",
                          counted(routes.islands.size(), "island"),
                          routes.area > 0 ? 100 * lost / routes.area : 0);
    if (routes.nodes_for_all == 0) remarks.erase(remarks.begin() + 1);  // only a Detour shows its nodes
    return remarks;
}

std::string report_page(const AuditReport& report, std::string_view manual) {
    const std::string body = summary(report, manual) + queries_table(report) +
                             std::string(page::map_section) + worst_table(report) + routes_section(report) +
                             causes_table(report) + cures(report, manual) + flaws_table(report) +
                             cause_sections(report);
    return page_of(
        report.mesh_name,
        fmt::format("{}<script id=\"level\" type=\"application/json\">{}</script>\n<script>\n{}</script>\n",
                    body, map_data(report, most_page_bytes - std::min(body.size(), most_page_bytes)),
                    page::map_script));
}

}  // namespace vicinity::report
