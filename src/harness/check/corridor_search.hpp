#pragma once

#include <functional>
#include <queue>
#include <unordered_set>

#include "harness/model/question.hpp"
#include "harness/oracle/plane.hpp"

// A stored case holds where a path goes, and not its polygons. What corridor this finds is part of its
// meaning, and is frozen.
namespace vicinity::check {

/// How far a polygon is from a point: level, plus what its heights lack of the point's.
inline double shortfall(const model::Node& node, const model::Point& point) {
    const auto [low, high] = std::ranges::minmax(node.corners, {}, &model::Point::y);
    return oracle::distance(oracle::spot_of(point), node) +
           std::max({0.0, double{low.y} - point.y, double{point.y} - high.y});
}

/// By A* between the polygons' middles, towards `goal`. It ends at the polygon that `misses_by` least, of up
/// to `most_polygons`, and enters none twice.
inline void extend_corridor(const model::Graph& graph, model::Question& question, const model::Point& goal,
                            const std::function<double(const model::Node&)>& misses_by,
                            std::size_t most_polygons) {
    using model::Node;
    using model::Point;
    const auto distance = [](const Point& a, const Point& b) {
        const std::array<double, 3> gap{double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z};
        return std::sqrt(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
    };
    const auto is_in_reach = [&question](const Node& node) {
        return std::ranges::none_of(std::array{&Point::x, &Point::z}, [&](const auto axis) {
            const auto [low, high] = std::ranges::minmax(node.corners, {}, axis);
            return std::max(low.*axis - question.centre.*axis, question.centre.*axis - high.*axis) >
                   question.corridor_reach;
        });
    };
    struct Visit {
        const Node* node;
        Point middle;
        std::size_t parent;
        double cost;
    };
    std::vector<model::Ref>& corridor = question.corridor;
    const Node* const first = graph.find(corridor.back());
    std::vector<Visit> visits{{first, first->middle(), 0, 0}};
    std::unordered_set<model::Ref> closed(corridor.begin(), corridor.end() - 1);
    using Ranked = std::pair<double, std::size_t>;
    std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> waiting;
    waiting.emplace(0, 0);
    Ranked best{std::numeric_limits<double>::infinity(), 0};
    while (!waiting.empty() && best.first > 0 && closed.size() < most_polygons) {
        const std::size_t index = waiting.top().second;
        waiting.pop();
        const Visit visit = visits[index];
        if (!closed.insert(visit.node->ref).second) continue;
        best = std::min(best, {misses_by(*visit.node), index});
        for (const model::Link& link : visit.node->links) {
            const Node* const next = graph.find(link.target);
            if (next == nullptr || closed.contains(next->ref) || !question.passes(next->flags) ||
                !is_in_reach(*next))
                continue;
            const Point middle = next->middle();
            visits.push_back({next, middle, index, visit.cost + distance(visit.middle, middle)});
            waiting.emplace(visits.back().cost + distance(middle, goal), visits.size() - 1);
        }
    }
    const auto known = static_cast<std::ptrdiff_t>(corridor.size());
    for (std::size_t index = best.second; index != 0; index = visits[index].parent)
        corridor.push_back(visits[index].node->ref);
    std::reverse(corridor.begin() + known, corridor.end());
}

}  // namespace vicinity::check
