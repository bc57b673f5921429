

#include <fmt/format.h>

#include "cli/report/report_page.hpp"
#include "harness/draw/canvas.hpp"

namespace vicinity::report {

using namespace draw;
using namespace model;

namespace {

constexpr double squares_across = 400;
constexpr std::size_t bytes_for_squares = 3'000'000;

const Place& place_of(const AuditReport& report, std::size_t node) {
    static const Place none;
    const auto found = report.places.find(report.graph.nodes[node].ref);
    return found != report.places.end() ? found->second : none;
}

std::vector<std::size_t> worst_first(const AuditReport& report) {
    std::vector<std::pair<std::uint64_t, std::size_t>> ranked(report.graph.nodes.size());
    for (std::size_t node = 0; node < ranked.size(); ++node)
        ranked[node] = {~place_of(report, node).tally().wrong, node};
    std::ranges::sort(ranked);
    std::vector<std::size_t> order(ranked.size());
    std::ranges::transform(ranked, order.begin(), [](const auto& each) { return each.second; });
    return order;
}

/// As a string of JSON that cannot end a script.
std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const char c : text)
        json += c == '<' || c == '"' || c == '\\' || (c >= 0 && c < ' ') ? fmt::format("\\u{:04x}", int{c})
                                                                         : std::string(1, c);
    return json + '"';
}

/// How often each query was asked; and for each finding that was met, its index, how often, and the worst.
std::string answers_of(const AuditReport& report, std::size_t node) {
    const Place& place = place_of(report, node);
    std::vector<std::string> wrong;
    for (const Place::Wrong& each : place.wrong) {
        const auto finding = std::ranges::find_if(report.findings, [&](const Finding& other) {
            return other.cause == each.cause && other.query == report.by_query[each.query].name;
        });
        const Point& at = spot_of(each.centre).finite() && std::isfinite(each.centre.y)
                              ? each.centre
                              : report.graph.nodes[node].corners[0];
        wrong.push_back(fmt::format("[{},{},{},{},{},{}]", finding - report.findings.begin(), each.count,
                                    json_string(each.options), at.x, at.y, at.z));
    }
    return fmt::format("[{}],[{}]", fmt::join(place.asked, ","), fmt::join(wrong, ","));
}

std::string corners_of(const Node& node) {
    std::string json;
    for (const Point& corner : node.corners)
        if (spot_of(corner).finite() && std::isfinite(corner.y))
            json += fmt::format(",{},{},{}", corner.x, corner.y, corner.z);
    return json;
}

/// Rising.
std::vector<std::size_t> drawn_in_full(const AuditReport& report, std::size_t most_bytes) {
    const Graph& graph = report.graph;
    std::vector<std::size_t> wanted;
    const auto want = [&](Ref ref) {
        if (const Node* node = graph.find(ref)) wanted.push_back(node - graph.nodes.data());
    };
    for (const Finding& finding : report.findings)
        for (const Example& example : finding.examples) want(example.start);
    for (const Flaw& flaw : report.flaws)
        for (std::size_t i = 0; i < std::min(flaw.places.size(), flaw.polygons.size()); ++i)
            want(flaw.polygons[i]);
    for (const Remark& remark : report.routes ? remarks_on(*report.routes) : std::vector<Remark>())
        for (const auto& place : remark.places) want(std::get<Ref>(place));
    std::size_t bytes = bytes_for_squares + 60 * report.missing_tiles.size();
    for (const std::size_t node : worst_first(report)) {
        bytes += fmt::formatted_size("{}", graph.nodes[node].ref) + corners_of(graph.nodes[node]).size() +
                 answers_of(report, node).size() + 12;
        if (bytes > most_bytes) break;
        wanted.push_back(node);
    }
    std::ranges::sort(wanted);
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    return wanted;
}

std::string polygons_json(const AuditReport& report, const std::vector<std::size_t>& drawn) {
    Graph shown;
    for (const std::size_t node : drawn) shown.nodes.push_back(report.graph.nodes[node]);
    const std::vector<unsigned> floors = floors_of(shown);
    std::string json;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Node& node = shown.nodes[i];
        // A connection has a list of the floors that it lands on.
        std::vector<unsigned> landings;
        for (const Link& link : node.links)
            if (const Node* ground = node.off_mesh ? shown.find(link.target) : nullptr)
                landings.push_back(floors[ground - shown.nodes.data()]);

        json += fmt::format(
            "{}\n[\"{}\",{},{}{}]", i == 0 ? "" : ",", node.ref,
            node.off_mesh ? fmt::format("[{}]", fmt::join(landings, ",")) : std::to_string(floors[i]),
            answers_of(report, drawn[i]), corners_of(node));
    }
    return json;
}

}  // namespace

std::string map_data(const AuditReport& report, std::size_t most_bytes) {
    const std::vector<std::size_t> drawn = drawn_in_full(report, most_bytes);
    Box level;
    for (const Node& node : report.graph.nodes) level.add(node.corners);
    const double side = level.extent() > 0 ? level.extent() / squares_across : 1;
    const Spot low = level.empty() ? Spot{} : level.low;

    std::map<std::pair<int, int>, Tally> squares;
    for (std::size_t i = 0; i < report.graph.nodes.size(); ++i) {
        const Box box = box_of(report.graph.nodes[i].corners);
        if (box.empty() || report.graph.nodes[i].off_mesh || std::ranges::binary_search(drawn, i)) continue;
        const Spot at = (box.middle() - low) * (1 / side);
        Tally& sum = squares[{static_cast<int>(at.x), static_cast<int>(at.z)}];
        sum = sum + place_of(report, i).tally();
    }
    std::string sums;
    for (const auto& [at, tally] : squares)
        sums += fmt::format("{}{},{},{},{}", sums.empty() ? "" : ",", at.first, at.second, tally.queries,
                            tally.wrong);
    std::vector<std::string> queries(report.by_query.size());
    std::ranges::transform(report.by_query, queries.begin(), json_string, &AuditedQuery::name);
    std::vector<std::string> findings(report.findings.size());
    std::ranges::transform(report.findings, findings.begin(), [](const Finding& finding) {
        return fmt::format("[{},{}]", json_string(finding.query), json_string(finding.cause));
    });
    std::vector<std::string> missing(report.missing_tiles.size());
    std::ranges::transform(report.missing_tiles, missing.begin(), [](const MissingTile& cell) {
        return fmt::format("[{:.8g},{:.8g},{:.8g},{:.8g}]", cell.low.x, cell.low.z, cell.high.x, cell.high.z);
    });
    return fmt::format(
        R"({{"all":{},"radius":{},"command":{},"isLog":{},"queries":[{}],"findings":[{}],"missing":[{}],)"
        R"("grid":[{},{},{}],"squares":[{}],"polygons":[{}]}})",
        report.graph.nodes.size(), report.radius, json_string(report.command), report.log.has_value(),
        fmt::join(queries, ","), fmt::join(findings, ","), fmt::join(missing, ","), low.x, low.z, side, sums,
        polygons_json(report, drawn));
}

}  // namespace vicinity::report
