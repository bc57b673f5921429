#pragma once

#include <string>

#include "cli/report/audit_report.hpp"
#include "harness/draw/canvas.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"

namespace vicinity::model::fixtures {

using namespace report;

inline Node square(Ref ref, Point corner, float side = 1) {
    const auto [x, y, z] = corner;
    return {ref, {{x, y, z}, {x, y, z + side}, {x + side, y, z + side}, {x + side, y, z}}, 1};
}

/// Unlinked unit squares. The one at (x, z) has the ref 1 + z * side + x.
inline Graph grid(unsigned side) {
    Graph graph;
    for (unsigned z = 0; z < side; ++z) {
        for (unsigned x = 0; x < side; ++x) {
            graph.nodes.push_back(
                square(1 + z * side + x, {static_cast<float>(x), 0, static_cast<float>(z)}));
        }
    }
    return graph;
}

/// Ends the elements and the quotes that it could land in, and then tries to run.
inline const std::string awkward_text =
    "</title></script></pre>\"'><img src=x onerror=\"window.ran=1\"> &amp; caf\xc3\xa9";

/// Each polygon is asked the first query so often, and gets so many wrong answers. The last count is for all
/// the rest.
inline void set_wrong(AuditReport& report, std::uint32_t asked, const std::vector<std::uint32_t>& wrong) {
    if (report.by_query.empty()) report.by_query = {{"move"}};
    if (report.findings.empty()) report.findings = {{.cause = "lost-step", .query = "move"}};
    report.places.clear();
    for (std::size_t i = 0; i < report.graph.nodes.size(); ++i) {
        const Node& node = report.graph.nodes[i];
        const std::uint32_t count = wrong[std::min(i, wrong.size() - 1)];
        report.places[node.ref].count(0, asked);
        if (count != 0)
            report.places[node.ref].add(
                {0, report.findings[0].cause == "lost-step" ? "lost-step" : std::string_view(awkward_text),
                 count, 0, node.middle(), "--start " + std::to_string(node.ref)});
    }
}

/// Squares 1 and 2 side by side near x = z = 10^6, with the largest ref as a floor above 1. Only 2 has
/// wrong answers, and every text is awkward.
inline AuditReport two_floor_report() {
    constexpr float far = 1e6F;
    AuditReport report{awkward_text, awkward_text, 1.5F, 30, 9, 2};
    report.graph.nodes = {square(1, {far, 0, far}), square(2, {far + 1, 0, far}),
                          square(~Ref{0}, {far, 4, far})};
    report.command = awkward_text;
    const model::Question question{2, {far + 1.5F, 0, far + 0.5F}, 1.5F};
    const auto draw = [&] {
        return neighbourhood::draw_query(report.graph, question, model::Trace{{{{2, 0}, {1, 2}}}});
    };
    const ShownAnswer shown{2, awkward_text, draw(), draw::narrow(draw)};
    report.by_query = {{awkward_text, {30, 9}, awkward_text, awkward_text, awkward_text}};
    report.settings = {{awkward_text, awkward_text}};
    const Example example{question.start, question.centre,           shown, shown,
                          awkward_text,   "javascript:it's #1.case", {},    awkward_text,
                          awkward_text};
    report.findings = {
        {awkward_text, awkward_text, awkward_text, 9, false, {example}, awkward_text, awkward_text, 9}};
    set_wrong(report, 10, {0, 9, 0});
    report.flaws = {
        {awkward_text, awkward_text, {~Ref{0}, 77}, awkward_text, {{far + 0.5F, 4, far + 0.5F}, {}}}};
    return report;
}

}  // namespace vicinity::model::fixtures
