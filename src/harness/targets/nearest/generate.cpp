// What `generate_question` makes of given bytes is frozen, for saved inputs.

#include "harness/targets/nearest/nearest.hpp"

namespace vicinity::nearest {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    Choices& choices = site.choices;
    const auto scaled = [&](std::initializer_list<double> units) {
        return static_cast<float>(site.scale * choices.pick(units));
    };
    model::Question question{.centre = choices.one_in(2) ? choose_near_edge(site) : choose_footing(site)};
    question.centre.y += scaled({0, 0, 0.3, -0.3, 0.8, 1.7, -2.2, 3.4, 5.1, -9});
    question.extents = {scaled({2, 0.6, 0.1, 5, 11}), scaled({4, 1, 0.2, 12}), scaled({2, 0.6, 0.1, 5, 11})};
    choose_limits(site, question);
    if (choices.one_in(64))
        question.extents.z = choices.pick(
            {0.0F, std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN()});
    const unsigned kind = choices.below(8);
    if (kind >= 4) question.options[kind < 6 ? model::list : model::closest] = {kind == 7 ? 1U : 0U};
    return question;
}

std::vector<Probe> choose_probes(const oracle::Linker& linker, const model::Graph& graph,
                                 const model::Question& question) {
    std::vector<Probe> probes;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const model::Node& node = graph.nodes[index];
        if (node.off_mesh) continue;
        probes.push_back({.node = index, .centre = node.middle()});
        if (node.ref % 4 == 0) probes.push_back({.node = index, .centre = node.middle(), .variety = 1});
        if (const model::Outline& points = linker.polygon(node.ref).detail_points; !points.empty()) {
            const auto [low, high] = std::ranges::minmax(points, {}, &model::Point::y);
            probes.push_back({index, {high.x, high.y + 0.8F * question.extents.y, high.z}});
            probes.push_back({index, {low.x, low.y - 0.8F * question.extents.y, low.z}});
        }
        const oracle::PlacedTile& placed = linker.placed(node.ref);
        if (placed.ref == node.ref && placed.tile.tree) probes.push_back({index, placed.tile.tree->low});
    }
    for (const RimSpot& spot : rim_spots(graph))
        if (!spot.is_open)
            probes.push_back({spot.node, spot.outside(std::min(question.extents.x, question.extents.z) / 3)});
    return probes;
}

}  // namespace vicinity::nearest
