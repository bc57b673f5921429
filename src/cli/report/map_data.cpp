#include <numeric>

#include <fmt/format.h>

#include "cli/report/report_page.hpp"
#include "harness/draw/canvas.hpp"

namespace vicinity::report {

using namespace draw;
using namespace model;

namespace {

constexpr std::size_t places_listed = 20;
constexpr double squares_across = 400;
constexpr std::size_t bytes_for_squares = 3'000'000;

Tally tally_of(const AuditReport& report, std::size_t node) {
    return node < report.tallies.size() ? report.tallies[node] : Tally{};
}

std::vector<std::size_t> worst_first(const AuditReport& report) {
    std::vector<std::size_t> order(report.graph.nodes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t node) { return std::pair(~tally_of(report, node).wrong, node); });
    return order;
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
    std::vector<std::size_t> wanted = worst_places(report);
    const auto want = [&](Ref ref) {
        if (const Node* node = graph.find(ref)) wanted.push_back(node - graph.nodes.data());
    };
    for (const Finding& finding : report.findings)
        for (const Example& example : finding.examples) want(example.start);
    for (const Flaw& flaw : report.flaws)
        for (std::size_t i = 0; i < std::min(flaw.places.size(), flaw.polygons.size()); ++i)
            want(flaw.polygons[i]);
    std::size_t bytes = bytes_for_squares;
    for (const std::size_t node : worst_first(report)) {
        bytes += fmt::formatted_size("{}", graph.nodes[node].ref) + corners_of(graph.nodes[node]).size() + 18;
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
        const Tally tally = tally_of(report, drawn[i]);
        json += fmt::format(
            "{}\n[\"{}\",{},{},{}{}]", i == 0 ? "" : ",", node.ref,
            node.off_mesh ? fmt::format("[{}]", fmt::join(landings, ",")) : std::to_string(floors[i]),
            tally.queries, tally.wrong, corners_of(node));
    }
    return json;
}

}  // namespace

std::vector<std::size_t> worst_places(const AuditReport& report) {
    std::vector<std::size_t> places;
    for (const std::size_t node : worst_first(report)) {
        if (places.size() == places_listed || tally_of(report, node).wrong == 0) break;
        const Outline& corners = report.graph.nodes[node].corners;
        const auto is_near = [&](std::size_t other) {
            const Outline& others = report.graph.nodes[other].corners;
            return (box_of(corners).middle() - box_of(others).middle()).length() <= report.radius &&
                   std::abs(height_of(corners) - height_of(others)) <= report.radius / 4;
        };
        if (std::ranges::none_of(places, is_near)) places.push_back(node);
    }
    return places;
}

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
        sum = {sum.queries + tally_of(report, i).queries, sum.wrong + tally_of(report, i).wrong};
    }
    std::string sums;
    for (const auto& [at, tally] : squares)
        sums += fmt::format("{}{},{},{},{}", sums.empty() ? "" : ",", at.first, at.second, tally.queries,
                            tally.wrong);
    const auto& bits = report.chosen_refs;
    const std::string refs = bits ? fmt::format(" --refs {}/{}/{}", (*bits)[0], (*bits)[1], (*bits)[2]) : "";
    return fmt::format(R"({{"all":{},"refs":"{}","grid":[{},{},{}],"squares":[{}],"polygons":[{}]}})",
                       report.graph.nodes.size(), refs, low.x, low.z, side, sums,
                       polygons_json(report, drawn));
}

}  // namespace vicinity::report
