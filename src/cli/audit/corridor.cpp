#include "cli/audit/corridor.hpp"

#include "harness/check/corridor_search.hpp"

namespace vicinity::audit {
namespace {

std::optional<std::string> lead_to(const model::Point& goal, const Mesh& mesh, float margin,
                                   const subjects::Numbering& numbering, const model::Graph& graph,
                                   model::Question& question) {
    const model::Ref wanted =
        numbering.to_subject(static_cast<model::Ref>(mesh.nearest_polygon({goal.x, goal.y, goal.z})));
    const auto aside = [&goal](const model::Node& node) {
        return oracle::distance(oracle::spot_of(goal), node);
    };
    const auto misses_by = [&](const model::Node& node) {
        if (node.off_mesh) return std::numeric_limits<double>::infinity();
        // On an edge, either polygon will do.
        const bool is_there =
            node.ref == wanted || std::ranges::any_of(node.links, [&](const model::Link& link) {
                return link.target == wanted &&
                       oracle::distance(oracle::spot_of(goal), node,
                                        {link.edge, link.from / 255.0, link.to / 255.0}) == 0;
            });
        return is_there ? 0 : 1 + check::shortfall(node, goal);
    };
    const char* const no_way = question.corridor.size() == 1
                                   ? "no way leads there"
                                   : "no way leads on to it that enters no polygon twice";
    check::extend_corridor(graph, question, goal, misses_by, model::unlimited);

    const model::Node& last = *graph.find(question.corridor.back());
    if (misses_by(last) == 0 && aside(last) <= margin) return std::nullopt;
    return fmt::format("{},{},{} cannot be reached: {}. The path goes as near as it can.", goal.x, goal.y,
                       goal.z, misses_by(last) == 0 ? "it is off the mesh" : no_way);
}

}  // namespace

float margin_of(const io::Level& level) {
    float margin = level.options.tolerance;
    for (const io::StoredTile& stored : level.tiles) margin = std::max(margin, stored.tile.walkable_radius);
    return margin;
}

std::vector<std::string> find_corridor(const check::Query& query, const Mesh& mesh, float margin,
                                       const subjects::Numbering& numbering, const model::Graph& graph,
                                       model::Question& question) {
    std::vector<std::string> unreached;
    if (!query.arguments.corridor || !question.corridor.empty() || graph.find(question.start) == nullptr)
        return unreached;
    question.corridor = {question.start};
    const auto pass = [&](const model::Point& goal) {
        if (auto why = lead_to(goal, mesh, margin, numbering, graph, question))
            unreached.push_back(std::move(*why));
    };
    if (const auto& via = question.options[model::via]) pass(via->point);
    pass(question.end);
    return unreached;
}

}  // namespace vicinity::audit
