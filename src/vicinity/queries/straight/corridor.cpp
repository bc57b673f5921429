// A case stores where a path goes, and not its polygons, so that it survives shrinking. What corridor this
// finds is part of its meaning, and is frozen.

#include <cmath>
#include <queue>
#include <unordered_set>

#include "vicinity/oracle/plane.hpp"
#include "vicinity/queries/straight/parts.hpp"

namespace vicinity::straight {
namespace {

using model::Node;
using model::Point;

constexpr std::size_t most_polygons_searched = 256;

double distance(const Point& a, const Point& b) {
    const std::array<double, 3> gap{double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z};
    return std::sqrt(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
}

/// Level, plus what the polygon's heights lack of the point's.
double shortfall(const Node& node, const Point& point) {
    const auto [low, high] = std::ranges::minmax(node.corners, {}, &Point::y);
    return oracle::distance(oracle::spot_of(point), node) +
           std::max({0.0, double{low.y} - point.y, double{point.y} - high.y});
}

bool is_in_reach(const Node& node, const model::Question& question) {
    return std::ranges::none_of(std::array{&Point::x, &Point::z}, [&](const auto axis) {
        const auto [low, high] = std::ranges::minmax(node.corners, {}, axis);
        return std::max(low.*axis - question.centre.*axis, question.centre.*axis - high.*axis) >
               question.corridor_reach;
    });
}

/// By A* between the polygons' middles, to the one nearest the goal. It enters none twice.
void extend(const model::Graph& graph, const model::Question& question, const Point& goal,
            std::vector<model::Ref>& corridor) {
    struct Visit {
        const Node* node;
        Point middle;
        std::size_t parent;
        double cost;
    };
    const Node* const first = graph.find(corridor.back());
    std::vector<Visit> visits{{first, first->middle(), 0, 0}};
    std::unordered_set<model::Ref> closed(corridor.begin(), corridor.end() - 1);
    using Ranked = std::pair<double, std::size_t>;
    std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> waiting;
    waiting.emplace(0, 0);
    Ranked best{std::numeric_limits<double>::infinity(), 0};
    while (!waiting.empty() && best.first > 0 && closed.size() < most_polygons_searched) {
        const std::size_t index = waiting.top().second;
        waiting.pop();
        const Visit visit = visits[index];
        if (!closed.insert(visit.node->ref).second) continue;
        best = std::min(best, {shortfall(*visit.node, goal), index});
        for (const model::Link& link : visit.node->links) {
            const Node* const next = graph.find(link.target);
            if (next == nullptr || closed.contains(next->ref) || !question.passes(next->flags) ||
                !is_in_reach(*next, question))
                continue;
            const Point middle = next->middle();
            visits.push_back({next, middle, index, visit.cost + distance(visit.middle, middle)});
            waiting.emplace(visits.back().cost + distance(middle, goal), visits.size() - 1);
        }
    }
    const auto known = static_cast<std::ptrdiff_t>(corridor.size());
    for (std::size_t index = best.second; index != 0; index = visits[index].parent)
        corridor.insert(corridor.begin() + known, visits[index].node->ref);
}

}  // namespace

void find_corridor(const model::Graph& graph, model::Question& question) {
    std::vector<model::Ref>& corridor = question.corridor;
    if (corridor.empty()) {
        corridor = {question.start};
        if (graph.find(question.start) == nullptr || !oracle::is_finite(question.end)) return;
        if (const auto& waypoint = question.options[via]) extend(graph, question, waypoint->point, corridor);
        extend(graph, question, question.end, corridor);
    }
    if (const auto& place = question.options[stale]; place && place->number < corridor.size())
        corridor[place->number] = 0;
}

}  // namespace vicinity::straight
