#include "vicinity/check/corridor_search.hpp"
#include "vicinity/queries/straight/parts.hpp"

namespace vicinity::straight {

void find_corridor(const model::Graph& graph, model::Question& question) {
    const auto extend_to = [&](const model::Point& goal) {
        constexpr std::size_t most_polygons = 256;  // stored cases depend on it
        check::extend_corridor(
            graph, question, goal, [&goal](const model::Node& node) { return check::shortfall(node, goal); },
            most_polygons);
    };
    std::vector<model::Ref>& corridor = question.corridor;
    if (corridor.empty()) {
        corridor = {question.start};
        if (graph.find(question.start) == nullptr || !oracle::is_finite(question.end)) return;
        if (const auto& waypoint = question.options[via]) extend_to(waypoint->point);
        extend_to(question.end);
    }
    if (const auto& place = question.options[stale]; place && place->number < corridor.size())
        corridor[place->number] = 0;
}

}  // namespace vicinity::straight
