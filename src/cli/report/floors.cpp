#include <numeric>

#include "cli/report/report_page.hpp"
#include "harness/draw/canvas.hpp"
#include "harness/oracle/geometry.hpp"

namespace vicinity::report {

using namespace draw;
using namespace model;

namespace {

/// For each node, the ground polygons that it hides. A sweep along the level's longer side finds the pairs.
std::vector<std::vector<std::size_t>> polygons_beneath(const Graph& graph,
                                                       const std::vector<double>& heights) {
    std::vector<Box> boxes;
    std::vector<std::size_t> order;
    Box level;
    for (const Node& node : graph.nodes) {
        if (!node.off_mesh) order.push_back(boxes.size());
        boxes.push_back(box_of(node.corners));
        level.add(node.corners);
    }
    const auto axis = level.size().x >= level.size().z ? &Spot::x : &Spot::z;
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return boxes[a].low.*axis < boxes[b].low.*axis; });

    std::vector<std::vector<std::size_t>> beneath(boxes.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        const std::size_t a = order[i];
        for (std::size_t j = i + 1; j < order.size() && boxes[order[j]].low.*axis < boxes[a].high.*axis;
             ++j) {
            const std::size_t b = order[j];
            if (!boxes[a].meets(boxes[b]) || heights[a] == heights[b]) continue;
            // Neighbours that round their common edge differently are not stacked.
            const double slack = std::max(0.02 * std::min(boxes[a].extent(), boxes[b].extent()),
                                          2e-7 * boxes[a].middle().length());
            if (!oracle::overlaps(graph.nodes[a].corners, graph.nodes[b].corners, static_cast<float>(slack)))
                continue;
            const auto [upper, lower] = heights[a] > heights[b] ? std::pair(a, b) : std::pair(b, a);
            beneath[upper].push_back(lower);
        }
    }
    return beneath;
}

/// Lifts linked polygons of one height to the highest floor among them, so that a storey stays whole
/// where it rests on walls and has nothing beneath it.
void spread_over_flat_ground(const Graph& graph, const std::vector<double>& heights,
                             std::vector<std::size_t> pending, std::vector<unsigned>& floors) {
    while (!pending.empty()) {
        const std::size_t from = pending.back();
        pending.pop_back();
        if (floors[from] == 0) continue;
        for (const Link& link : graph.nodes[from].links) {
            const Node* target = graph.find(link.target);
            if (target == nullptr) continue;
            const std::size_t to = target - graph.nodes.data();
            if (heights[to] != heights[from] || floors[to] >= floors[from]) continue;
            floors[to] = floors[from];
            pending.push_back(to);
        }
    }
}

}  // namespace

std::vector<unsigned> floors_of(const Graph& graph) {
    const std::size_t count = graph.nodes.size();
    std::vector<double> heights(count);
    for (std::size_t i = 0; i < count; ++i) heights[i] = height_of(graph.nodes[i].corners);
    const auto beneath = polygons_beneath(graph, heights);
    std::vector<std::size_t> rising(count);
    std::iota(rising.begin(), rising.end(), 0);
    std::sort(rising.begin(), rising.end(),
              [&](std::size_t a, std::size_t b) { return heights[a] < heights[b]; });

    std::vector<unsigned> floors(count);
    for (std::size_t first = 0, last = 0; first < count; first = last) {
        for (; last < count && heights[rising[last]] == heights[rising[first]]; ++last)
            for (const std::size_t lower : beneath[rising[last]])
                floors[rising[last]] = std::max(floors[rising[last]], floors[lower] + 1);
        spread_over_flat_ground(graph, heights, {rising.data() + first, rising.data() + last}, floors);
    }
    return floors;
}

}  // namespace vicinity::report
