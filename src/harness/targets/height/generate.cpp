// What `generate_question` and `reshape_world` make of given bytes is frozen, for saved inputs.

#include "harness/targets/height/height.hpp"

namespace vicinity::height {

using namespace generate;

model::Question generate_question(const QuestionSite& site) {
    model::Question question{.centre =
                                 site.choices.one_in(3) ? choose_near_edge(site) : choose_footing(site)};
    // Between two corners, where the detail mesh has its inner edges, and its slivers if corners are in line.
    if (site.choices.one_in(2)) {
        const model::Outline& corners = site.tile.polygons[site.polygon % site.tile.polygons.size()].corners;
        const unsigned first = site.choices.below(corners.size());
        const model::Point& a = corners[first];
        const model::Point& b = corners[(first + 1 + site.choices.below(2)) % corners.size()];
        const float share = static_cast<float>(1 + site.choices.below(7)) / 8;
        question.centre = {a.x + (b.x - a.x) * share, a.y, a.z + (b.z - a.z) * share};
    }
    choose_limits(site, question);
    return question;
}

void reshape_world(Choices& choices, model::WorldCase& world) {
    // A sloping sliver, a few float steps wide.
    add_island(choices, world, [](Choices& more, const model::Outline& corners) -> Island {
        const model::Point low = corners[0];
        model::Point high = corners[corners.size() / 2];
        high.y += std::abs(high.x - low.x) + std::abs(high.z - low.z);
        model::Point middle = between(low, high, more.pick({1.0 / 3, 0.7, 0.9}));
        middle.x = nudged(middle.x, more.around_zero(3));
        return {{low, middle, high}, {.centre = between(low, high, (1 + more.below(7)) / 8.0)}};
    });
}

/// Inside each polygon, and on its walls and borders, where a move leaves an agent.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    std::vector<Probe> probes;
    for (const RimSpot& spot : rim_spots(graph)) {
        probes.push_back({spot.node, spot.inside(question.radius / 12)});
        if (spot.is_on_border || !spot.is_open) probes.push_back({spot.node, spot.at});
    }
    return probes;
}

}  // namespace vicinity::height
