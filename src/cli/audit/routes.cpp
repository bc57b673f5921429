#include "cli/audit/routes.hpp"

#include "harness/oracle/routes.hpp"

namespace vicinity::audit {

using Routes = report::Routes;

void RouteSurvey::add(const LoadedBlock& block, const generate::Probe& probe,
                      const oracle::RouteFigures& figures) {
    ++(figures.is_reachable ? routes_.reachable : routes_.unreachable);
    if (figures.is_reachable) nodes_.push_back(figures.nodes);
    if (figures.least_cost > 0)
        detours_.push_back({block.loaded.numbering.to_file(block.graph().nodes[probe.node].ref), probe.centre,
                            probe.end, figures.cost, figures.least_cost});
}

void RouteSurvey::add_islands(const LoadedBlock& block) {
    const model::Graph& graph = block.links.claimed;
    const model::Question anything;
    const oracle::Routes routes(graph);
    const std::vector<std::size_t> numbers = routes.components(anything);
    std::map<std::size_t, Routes::Island> islands;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const model::Node& node = graph.nodes[i];
        if (node.off_mesh || !anything.passes(node.flags)) continue;
        Routes::Island& island =
            islands.try_emplace(numbers[i], Routes::Island{node.ref, node.middle()}).first->second;
        ++island.polygons;
        island.area += std::abs(oracle::signed_area(node));
    }
    if (islands.empty()) return;
    const auto largest =
        std::ranges::max_element(islands, {}, [](const auto& entry) { return entry.second.area; });
    const std::vector<bool> reached = routes.reached_from(largest->second.polygon, anything);
    for (auto [number, island] : islands) {
        routes_.area += island.area;
        if (reached[graph.find(island.polygon) - graph.nodes.data()]) continue;
        island.polygon = block.loaded.numbering.to_file(island.polygon);
        routes_.islands.push_back(island);
    }
}

Routes RouteSurvey::finish(std::uint32_t nodes, float apart) && {
    std::ranges::sort(nodes_);
    routes_.nodes = nodes;
    routes_.out_of_nodes = nodes_.end() - std::ranges::upper_bound(nodes_, nodes);
    if (!nodes_.empty()) routes_.nodes_for_most = nodes_[(nodes_.size() - 1) * 99 / 100];
    if (!nodes_.empty()) routes_.nodes_for_all = nodes_.back();

    std::ranges::sort(detours_, std::greater(), &Routes::Detour::ratio);
    routes_.measured = detours_.size();
    for (const Routes::Detour& detour : detours_) {
        routes_.mean_ratio += (detour.ratio() - 1) / static_cast<double>(detours_.size());
        if (detour.ratio() <= 1.05) continue;
        ++routes_.too_long;
        const auto is_near = [&](const Routes::Detour& other) {
            return oracle::distance(oracle::spot_of(detour.from), oracle::spot_of(other.from)) <= apart;
        };
        if (routes_.worst.size() < 5 && std::ranges::none_of(routes_.worst, is_near))
            routes_.worst.push_back(detour);
    }
    std::ranges::sort(routes_.islands, std::greater(), &Routes::Island::area);
    return std::move(routes_);
}

}  // namespace vicinity::audit
