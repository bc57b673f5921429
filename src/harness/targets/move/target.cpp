#include "harness/check/stock.hpp"
#include "harness/targets/move/move.hpp"

namespace vicinity::move {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause lost_step{"lost-step",
                          "A step that ends in a seam, or on an opening, finds no polygon, and the agent is "
                          "thrown to the nearest wall."};
constexpr Cause part_open_edge{
    "part-open-edge",
    "An opening is taken for its whole edge, which throws the agent, holds it, or lets it cross a gap."};
constexpr Cause move_cut_short{
    "move-cut-short",
    "A long move runs out of its 64 nodes, its queue of 48 or its 8 links to an edge, and reports success."};

constexpr std::size_t stock_nodes = 64;
constexpr std::size_t stock_queue = 48;
constexpr int stock_links_of_edge = 8;

bool has_partial_opening(const Wrong& wrong, const std::vector<const Node*>& reached) {
    return std::ranges::any_of(reached, [&](const Node* node) {
        const std::vector<Opening> open = wrong.ground().open_ones(*node, wrong.question);
        return std::ranges::any_of(open,
                                   [](const Opening& opening) { return opening.to - opening.from < 1; });
    });
}

/// Whatever goes wrong, stock gives the end, or the nearest point of an edge with no opening, of a
/// polygon that it has reached. With neither, it gives the start and visits nothing.
bool has_stocks_form(const Wrong& wrong, const std::vector<const Node*>& reached) {
    const model::Answer& answer = wrong.answer;
    if (answer.polygons.empty()) return answer.position == wrong.question.centre;
    oracle::Ground& whole = wrong.ground(OpeningEnds::whole_edges);
    for (std::size_t i = 1; i < answer.polygons.size(); ++i) {
        const auto before = std::ranges::find(reached, answer.polygons[i - 1], &Node::ref);
        if (before == reached.end() ||
            std::ranges::count((*before)->links, answer.polygons[i], &model::Link::target) == 0)
            return false;
    }
    const Spot end = oracle::spot_of(wrong.question.end);
    const Spot result = oracle::spot_of(answer.position.value());
    const auto gives_it = [&](const Node* node) {
        if (!answer.buffer_too_small && node->ref != answer.polygons.back()) return false;
        if (*answer.position == wrong.question.end && oracle::distance(end, *node) <= wrong.slack)
            return true;
        const std::vector<Opening> open = whole.open_ones(*node, wrong.question);
        for (const std::uint8_t index : node->edges()) {
            const oracle::Stretch edge{index};
            if (std::ranges::count(open, edge.edge, &Opening::edge) == 0 &&
                oracle::distance(oracle::nearest(end, *node, edge), result) <= wrong.slack)
                return true;
        }
        return false;
    };
    return answer.polygons[0] == wrong.question.start && std::ranges::any_of(reached, gives_it);
}

const Cause* stock_cause(const Wrong& wrong) {
    const Question& question = wrong.question;
    const Spot from = oracle::spot_of(question.centre);
    const Spot to = oracle::spot_of(question.end);
    const Spot middle{(from.x + to.x) / 2, (from.z + to.z) / 2};
    const double radius =
        std::hypot(oracle::distance(from, to), double{question.end.y} - question.centre.y) / 2;
    std::vector<const Node*> reached =
        wrong.ground(OpeningEnds::whole_edges).flood(question, middle, radius + wrong.slack);
    if (reached[0]->off_mesh) reached.resize(1);
    if (!has_stocks_form(wrong, reached)) return nullptr;
    if (!wrong.rule_as_stock(OpeningEnds::whole_edges).violation && has_partial_opening(wrong, reached))
        return &part_open_edge;

    oracle::Ground& ground = wrong.ground();
    const Spot right = oracle::spot_of(wrong.ruling.expected.position.value());
    // Its disc has a margin of 0.001, which floats lose far out.
    const bool has_lost_margin =
        oracle::float_step(std::max(std::abs(middle.x), std::abs(middle.z)) + radius) > 0.0002;
    std::set<model::Ref> touched;
    bool is_lost = false;
    bool has_too_many_links = false;
    for (const Node* node : reached) {
        touched.insert(node->ref);
        // An end on a polygon's rim is not in it, and may then be found on another floor.
        is_lost |= oracle::is_on_rim(to, *node, wrong.slack / 2);
        const std::vector<Opening> open = ground.open_ones(*node, question);
        for (const Opening& opening : open) {
            touched.insert(opening.target);
            has_too_many_links |=
                std::ranges::count(open, opening.edge, &Opening::edge) > stock_links_of_edge;
            is_lost |= oracle::distance(right, *node, opening) <= wrong.slack;
            const double away = oracle::distance(middle, *node, opening);
            is_lost |= has_lost_margin && std::abs(away - radius) <= wrong.slack;
        }
    }
    if (touched.size() > stock_nodes || reached.size() > stock_queue + 1 || has_too_many_links)
        return &move_cut_short;
    if (is_lost) return &lost_step;
    // It compares distances in floats, which tie for points well apart, and break ties between floors.
    const double least = oracle::distance(right, to);
    const double rounding =
        2 * oracle::float_step(std::max(std::abs(right.x), std::abs(right.z))) + 0x1p-21 * least;
    if (least > 0 && !wrong.answer.polygons.empty() &&
        std::abs(oracle::distance(oracle::spot_of(*wrong.answer.position), to) - least) <= rounding)
        return &no_verdict;
    return has_partial_opening(wrong, reached) ? &part_open_edge : nullptr;
}

model::WorldCase moving(const std::vector<model::Tile>& tiles, model::Point from, model::Point to) {
    return asking(tiles, {.centre = from, .end = to});
}

/// Thousands of moves over four tiles that seams part, while each of them comes and goes.
model::WorldCase long_walk() {
    const auto tile = [](int i) {
        const auto at = [](int cell) { return 10000 + 8.002F * static_cast<float>(cell); };
        return placed(grid(2, 2, {at(i % 2), 0, at(i / 2)}, 4), i % 2, i / 2);
    };
    model::WorldCase world =
        moving({tile(0), tile(1), tile(2), tile(3)}, {10001, 0, 10001}, {10001.09F, 0, 10001.05F});
    auto walk = std::get<model::Ask>(world.steps.back());
    walk.question.moves = 300;
    for (std::uint32_t id = 4; id < 12; ++id) {
        // A walk whose tile has gone starts again in the next.
        walk.place.tile = id - 3;
        world.steps.insert(world.steps.end(), {model::RemoveTile{id - 4}, walk,
                                               model::AddTile{id, tile(static_cast<int>(id % 4))}, walk});
    }
    return world;
}

std::vector<model::Body> fixed_cases() {
    const model::Tile square = grid(1, 1, {}, 8);
    model::Tile hairpin = grid(2, 2, {}, 4);
    hairpin.polygons[0].edges[high_x] = hairpin.polygons[1].edges[low_x] = {};
    return {moving({hairpin}, {3, 0, 1}, {5, 9, 1}),
            moving({square, placed(grid(1, 1, {8.005F, 0, 0}, 8), 1, 0)}, {7.9F, 0, 4}, {8.002F, 0, 4}),
            moving({square, east_strip(0, 2)}, {7.95F, 0, 5}, {8.05F, 0, 5}),
            moving({grid(stock_nodes, 1)}, {0.5F, 0, 0.5F}, {stock_nodes - 0.5F, 0, 0.5F}),
            moving({grid(11, 11)}, {0.5F, 0, 0.5F}, {7.5F, 0, 7.5F}),
            asking({grid(11, 11)}, {.centre = {0.5F, 0, 0.5F}, .max_results = 12, .end = {10.5F, 0, 10.5F}}),
            long_walk()};
}

constexpr Query query{
    .method = "moveAlongSurface",
    .symptom = "An agent is thrown metres in one frame, sticks on open ground, or crosses a gap.",
    .asked_for = "moves of about {:.3g}",
    .arguments = {.centre = true,
                  .end = true,
                  .filter = true,
                  .max_results = true,
                  .max_nodes = true,
                  .moves = true,
                  .least_results = 1},
    .gives = {.polygons = true, .position = true},
    .generate = generate_question,
    .probes = choose_probes,
    .reach = step_for_radius,
    .oracle = oracle::rule_on_move,
    .stock_cause = stock_cause};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&lost_step, &part_open_edge, &move_cut_short},
            .fixed_cases = fixed_cases};
}

}  // namespace vicinity::move
