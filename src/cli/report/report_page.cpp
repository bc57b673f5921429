#include "cli/report/report_page.hpp"

#include <fmt/format.h>

#include "cli/report/assets.hpp"
#include "harness/check/runner.hpp"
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

/// A button that the script wires to the map; only the text if the mesh has no such polygon.
std::string map_button(const Graph& graph, Ref ref, const Point& place, std::string_view text) {
    if (graph.find(ref) == nullptr) return std::string(text);
    return fmt::format(R"(<button class="locate" data-polygon="{}" data-place="{}">{}</button>)", ref,
                       check::spelt(place), text);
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

std::string what_was_left_out(const AuditReport& report) {
    std::string html;
    for (const auto* sentences : {&report.unchecked, &report.not_asked})
        for (const std::string& sentence : *sentences) html += "<p>" + escaped(sentence) + "</p>\n";
    if (html.empty()) return {};
    return fmt::format(
        "<section id=\"unchecked\" class=\"notice failed\">\n<p class=\"verdict\">What was not "
        "checked</p>\n{}</section>\n",
        html);
}

std::string summary(const AuditReport& report, std::string_view manual) {
    const auto& findings = report.findings;
    const auto main_cause = std::ranges::find(findings, false, &Finding::accepted);
    const bool fails = report.queries == 0 || report.is_filtered_out || main_cause != findings.end() ||
                       std::ranges::any_of(report.flaws, &Flaw::fails);
    const std::vector<std::string> verdict = verdict_of(report);
    std::string html = fmt::format(
        "<section id=\"summary\" class=\"notice {}\">\n<p class=\"verdict\">{}</p>\n<p>{} {} on a mesh of "
        "{}.",
        fails ? "failed" : "fine", verdict.front(), fmt::join(std::span(verdict).subspan(1), " "),
        report.log ? "The calls of <code>" + escaped(report.log->file) + "</code> were judged"
                   : who_answered(report.subject) + " was asked",
        counted(report.graph.nodes.size(), "polygon"));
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
        html += fmt::format("<p><b>What to do:</b> {} <a href=\"#cures\">All the steps.</a></p>\n",
                            main_cause->cure == check::cured_by_replacing
                                ? "Replace Detour's method by Vicinity's, with one line of CMake."
                                : escaped(main_cause->cure));
    }
    html += "<p id=\"settings\">";
    for (const auto& [name, value] : report.settings)
        html += fmt::format("<span><b>{}:</b> {}</span> ", escaped(name), escaped(value));
    return html +
           fmt::format(
               "</p>\n<p><a href=\"{}\">The manual</a> explains every cause, and the cure.</p>\n</section>\n",
               manual);
}

std::string in_words(const Tally& tally) {
    if (tally.queries == 0) return "not asked";
    return fmt::format("{} of {} ({})", grouped(tally.wrong), grouped(tally.queries),
                       share(tally.wrong, tally.queries));
}

std::string queries_table(const AuditReport& report) {
    const bool has_aimed = report.aimed().queries != 0;
    Rows rows;
    for (const AuditedQuery& query : report.by_query) {
        rows.push_back({fmt::format("{} (<code>{}</code>)", escaped(query.name), escaped(query.method)),
                        in_words(query.even),
                        report.log ? grouped(query.cure_changes) : escaped(query.asked_for),
                        escaped(query.symptom)});
        if (has_aimed) rows.back().insert(rows.back().begin() + 2, in_words(query.aimed));
    }
    const std::string_view symptom = "When it is wrong, a player sees";
    return "<section id=\"queries\">\n<h2>What was asked</h2>\n" +
           (report.log ? table_of({"Query", "#Wrong", "#The cure would change", symptom}, rows)
            : has_aimed
                ? table_of({"Query", "#Wrong, evenly spread", "#Wrong, aimed", "Asked for", symptom}, rows)
                : table_of({"Query", "#Wrong", "Asked for", symptom}, rows)) +
           "</section>\n";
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

/// Those that a game meets, or those that only aimed questions found.
std::string causes_table(const AuditReport& report, bool is_aimed) {
    Rows rows;
    for (const Finding& finding : report.findings) {
        if ((finding.even == 0) != is_aimed) continue;
        const AuditedQuery& query = report.query_of(finding);
        rows.push_back({fmt::format("<a href=\"#cause-{}\">{}</a>{}", &finding - report.findings.data(),
                                    escaped(name_in(report, finding)),
                                    finding.accepted ? " <span class=\"badge\">accepted</span>" : ""),
                        is_aimed ? grouped(finding.count) : in_words({query.even.queries, finding.even}),
                        escaped(finding.meaning)});
    }
    if (rows.empty()) return {};
    return fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n{}</section>\n",
                       is_aimed ? "rare-causes" : "causes",
                       !is_aimed                     ? "Causes"
                       : report.aimed().queries != 0 ? "Causes that no evenly spread question met"
                                                     : "Faults of loading",
                       table_of({"Cause", "#Wrong", "What happens"}, rows));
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

std::string example_article(const AuditReport& report, const Example& example, std::size_t number) {
    const Graph& graph = report.graph;
    std::string html = fmt::format("<article>\n<h3>Example {}{} {}</h3>\n", number,
                                   example.line != 0 ? fmt::format(", line {}", example.line) : "",
                                   graph.find(example.start) != nullptr
                                       ? map_button(graph, example.start, example.centre, "Show on the map")
                                       : "");
    if (!example.expected.text.empty()) {
        html += fmt::format(
            "<p class=\"difference\">{}</p>\n<div class=\"pair\">\n{}{}</div>\n<div class=\"pair "
            "narrow\">\n{}{}</div>\n<details><summary>Both answers, in "
            "order</summary><pre class=\"wraps\">right:  {}\nactual: {}</pre></details>\n<pre "
            "class=\"command\">{}</pre>\n",
            escaped(example.difference), example.expected.picture, example.actual.picture,
            example.expected.narrow_picture, example.actual.narrow_picture, escaped(example.expected.text),
            escaped(example.actual.text), escaped(report.command + " " + example.options));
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
        if (finding.lines.size() != 0) html += "<p>On " + finding.lines.in_words() + ".</p>\n";
        std::size_t number = 0;
        for (const Example& example : finding.examples) html += example_article(report, example, ++number);
        html += "</section>\n";
    }
    return html;
}

}  // namespace

std::string report_page(const AuditReport& report, bool is_in_folder) {
    const std::string_view manual = is_in_folder ? "../manual.html" : "manual.html";
    const std::string body = (is_in_folder ? "<nav><a href=\"../index.html\">All the maps</a></nav>\n" : "") +
                             what_was_left_out(report) + summary(report, manual) + queries_table(report) +
                             std::string(page::map_section) + routes_section(report) +
                             causes_table(report, false) + causes_table(report, true) +
                             cures(report, manual) + flaws_table(report) + cause_sections(report);
    return page_of(
        report.mesh_name,
        fmt::format("{}<script id=\"level\" type=\"application/json\">{}</script>\n<script>\n{}</script>\n",
                    body, map_data(report, most_page_bytes - std::min(body.size(), most_page_bytes)),
                    page::map_script));
}

}  // namespace vicinity::report
