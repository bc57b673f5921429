// What `generate_question` makes of given bytes is frozen, for saved inputs.

#include <random>

#include "harness/oracle/routes.hpp"
#include "harness/targets/path/path.hpp"

namespace vicinity::path {

using namespace generate;
using Value = model::Option::Value;

/// The world gives it a goal.
model::Question generate_question(const QuestionSite& site) {
    Choices& choices = site.choices;
    model::Question question{.centre = choose_footing(site)};
    choose_limits(site, question);
    if (question.max_nodes != model::unlimited)
        question.max_nodes = 3 + question.max_nodes * choices.pick({1U, 4U});
    if (choices.one_in(2)) question.options[model::costs] = Value{};
    const unsigned kind = choices.below(12);
    if (kind >= 6) question.options[model::slice] = Value{choices.pick({1U, 2U, 3U, 7U, 20U, 1000U})};
    if (kind == 8) question.options[model::any_angle] = Value{};
    if (kind == 9) question.options[model::stop] = Value{choices.pick({1U, 1U, 0U})};
    question.interrupted = kind >= 10;
    return question;
}

std::vector<Probe> choose_pairs(const model::Graph& graph, std::uint64_t count, std::uint64_t seed) {
    std::vector<Probe> probes = probe_at_random(graph, count, seed);
    const std::vector<Probe> ends = probe_at_random(graph, count, ~seed);
    const std::vector<std::size_t> islands = oracle::Routes(graph).components({});
    std::mt19937_64 random(seed);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const model::Node* goal = &graph.nodes[probes[i].node];
        for (auto steps = i % 2 == 0 ? random() % 12 + 1 : 0; steps > 0 && !goal->links.empty(); --steps)
            goal = graph.find(goal->links[random() % goal->links.size()].target);
        const model::Outline& corners = goal->corners;
        const std::size_t edge = random() % corners.size();
        const model::Point rim = between(corners[edge], corners[(edge + 1) % corners.size()],
                                         static_cast<double>(random() % 65) / 64);
        probes[i].end = between(rim, goal->middle(), static_cast<double>(1 + random() % 16) / 16);
        for (std::size_t tried = 0; i % 2 != 0 && tried < 50; ++tried) {
            const Probe& end = ends[random() % ends.size()];
            if (i % 20 != 1 && islands[end.node] != islands[probes[i].node]) continue;
            goal = &graph.nodes[end.node];
            probes[i].end = end.centre;
            break;
        }
        probes[i].goal = goal->ref;
    }
    return probes;
}

}  // namespace vicinity::path
