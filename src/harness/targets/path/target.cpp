#include "harness/check/corridor_search.hpp"
#include "harness/check/stock.hpp"
#include "harness/oracle/routes.hpp"
#include "harness/targets/path/path.hpp"

namespace vicinity::path {
namespace {

using namespace check;
using namespace model::shapes;
using oracle::Rule;

constexpr Cause midpoint_detour{.name = "midpoint-detour",
                                .meaning =
                                    "The search goes by the middles of edges, which may lie far from where "
                                    "one would cross them. The path is over 5% longer than it need be.",
                                .cure =
                                    "Bake with shorter edges or smaller tiles, and shorten each corridor "
                                    "with dtPathCorridor::optimizePathVisibility.",
                                .is_tuning = true};
constexpr Cause looping_partial{
    "looping-partial",
    "A polygon has a node for each side of its tile, so a corridor, mostly a partial one, enters it twice.",
    "Cut out of each corridor what lies between two entries of one polygon."};
constexpr Cause stale_corridor{
    "stale-corridor",
    "A tile is removed behind a sliced search, which goes on and gives a corridor through it.",
    "Test a sliced search's corridor with isValidPolyRef, as the crowd does."};
constexpr Cause broken_shortcut{"broken-shortcut",
                                "With DT_FINDPATH_ANY_ANGLE, a shortcut's ray ends on another floor or short "
                                "of its node, and the corridor has a gap, or overruns its buffer.",
                                "Leave DT_FINDPATH_ANY_ANGLE off."};

/// Stock takes a shortcut only if its ray comes to the next node. So seen from above, a gap has no width.
bool has_open_gap(const Wrong& wrong) {
    const std::vector<model::Ref>& corridor = wrong.answer.polygons;
    const oracle::Ground& ground = wrong.ground();
    const Node* const start = ground.graph().find(wrong.question.start);
    if (start == nullptr || oracle::distance(oracle::spot_of(wrong.question.centre), *start) > 0)
        return false;  // its first ray starts off the mesh
    const auto is_apart = [&](model::Ref first, model::Ref second) {
        const Node* const from = ground.graph().find(first);
        const Node* const to = ground.graph().find(second);
        if (from == nullptr || to == nullptr) return true;
        if (from->first_link(second) != nullptr || cause_in_shape(*from, wrong.slack) != nullptr ||
            from->off_mesh || to->off_mesh)
            return false;
        // A node lies where 8-bit limits put its portal, or at the one end that a connection has for all
        // layers.
        double leeway = wrong.slack + ground.tolerance(*from);
        std::vector<oracle::Ends>
            rim;  // with its neighbours' sides of it, which a broken mesh puts elsewhere
        rim.reserve(to->corners.size());
        for (const Node& node : ground.graph().nodes) {
            const model::Link* const link = node.first_link(second);
            if (link == nullptr) continue;
            if (node.off_mesh) return false;
            if (link->side != model::no_side) leeway += oracle::length(node, {link->edge}) / 255;
            rim.push_back(oracle::ends_of(node, link->edge));
        }
        for (const std::uint8_t edge : to->edges()) rim.push_back(oracle::ends_of(*to, edge));
        return std::ranges::none_of(rim, [&](const oracle::Ends& ends) {
            return oracle::distance(ends[0], *from) <= leeway ||
                   std::ranges::any_of(from->edges(), [&](std::uint8_t other) {
                       const oracle::Ends facing = oracle::ends_of(*from, other);
                       return oracle::touch(ends, facing) || oracle::distance(facing[0], ends) <= leeway;
                   });
        });
    };
    return std::ranges::adjacent_find(corridor, is_apart) != corridor.end();
}

const Cause* stock_cause(const Wrong& wrong) {
    const Question& question = wrong.question;
    const Rule rule = wrong.ruling.violation->rule;
    if (rule == Rule::shortest) return &midpoint_detour;
    if (rule == Rule::no_stale_ref) return &stale_corridor;
    if (rule == Rule::just_full && (is_sliced(question) || wrong.era() == subjects::Era::until_2016))
        return &just_full;
    if (rule == Rule::no_repeat && !is_sliced(question)) return &looping_partial;
    return question.options[model::any_angle] && rule != Rule::well_formed && !has_open_gap(wrong)
               ? &broken_shortcut
               : nullptr;
}

/// Shortcuts are rays, which may never end, and are written past the end of a full buffer.
const Cause* stock_cause_of_failure(const Runner& /*runner*/, const Judgement& judged, bool /*hung*/) {
    return judged.question.options[model::any_angle] ? &broken_shortcut : nullptr;
}

/// The older corridor of `stop along`, past its start.
void complete(const model::Graph& graph, Question& question) {
    question.corridor.clear();
    const auto& stop = question.options[model::stop];
    if (!stop || stop->number != 1 || graph.find(question.start) == nullptr ||
        !oracle::is_finite(question.end))
        return;
    question.corridor = {question.start};
    extend_corridor(
        graph, question, question.end,
        [&](const Node& node) { return node.ref == question.goal ? 0 : 1 + shortfall(node, question.end); },
        256);
    if (question.corridor.size() > 2)
        question.corridor.erase(question.corridor.begin(), question.corridor.begin() + 2);
}

void measure(const model::Graph& graph, const Question& question, model::Answer& answer) {
    if (!oracle::is_finite(question.centre) || !oracle::is_finite(question.end)) return;
    const auto line = oracle::line_through(graph, answer.polygons, question, [](const Node&) { return 1.0; });
    if (!line || !std::isfinite(static_cast<float>(line->length))) return;
    answer.value = static_cast<float>(line->length);
    answer.points = line->points;
}

Question plainest(Question question) {
    if (question.interrupted) return question;
    question.max_results = model::unlimited;
    if (question.options[model::slice] && !question.options[model::stop])
        question.options[model::slice]->number = 1U << 30;
    return question;
}

/// Our own search has landmarks where Detour's has slices.
Question unsliced(Question question) {
    question.options = {question.options[model::costs]};
    question.options[model::prepared] = {0};
    question.interrupted = false;
    return question;
}

std::string_view method_of(const Judgement& judged) {
    if (!is_sliced(judged.question)) return "findPath";
    return judged.question.corridor.empty() ? "updateSlicedFindPath or finalizeSlicedFindPath"
                                            : "updateSlicedFindPath or finalizeSlicedFindPathPartial";
}

model::WorldCase seeking(const std::vector<model::Tile>& tiles, const Question& question, model::Place goal,
                         std::uint32_t start = 0) {
    model::WorldCase world = asking(tiles, question, start);
    std::get<model::Ask>(world.steps.back()).goal = goal;
    return world;
}

/// The way over the long edge is straight, and the middle of that edge is far off.
model::WorldCase past_a_long_edge() {
    model::Tile tile = grid(3, 2, {}, 4);
    for (model::Polygon& polygon : tile.polygons)
        for (model::Point& corner : polygon.corners) corner.z = corner.z == 0 ? -60 : corner.z;
    return seeking({tile}, {.centre = {3, 0, -2}, .end = {9, 0, -2}}, {0, 2});
}

/// The start's polygon is entered again from the south, a little nearer to a goal that is out of reach.
model::WorldCase round_a_corner() {
    const model::Tile south = placed(grid(2, 1, {8, 0, 6.4F}, 1.6F), 1, 0);
    model::Tile north = placed(grid(1, 1, {8, 0, 8}, 8), 1, 1);
    north.polygons.push_back(rectangle(0, 9, 7, 15, 3));
    return seeking({north, south}, {.centre = {10.8F, 0, 13.2F}, .end = {2.7F, 3, 13.05F}}, {0, 1});
}

/// A ray from one connection is taken to reach another that lies at the same place.
model::WorldCase between_connections() {
    model::Tile tile = grid(1, 1, {}, 8);
    tile.connections.assign(2, {{5, 0, 5}, {5, 0, 5}, 0.5F});
    Question question{.centre = {0, 0, 7}, .end = {0, 0, 8}};
    question.options[model::any_angle] = {0};
    return seeking({tile}, question, {0, 2}, 1);
}

/// The straight line to the goal's polygon meets a thin wall just before it.
model::WorldCase round_a_thin_wall() {
    model::Tile tile = grid(3, 2);
    constexpr std::array<float, 4> xs{-20, 1, 1.2F, 3};
    constexpr std::array<float, 3> zs{0, 20, 21};
    for (model::Polygon& polygon : tile.polygons)
        for (model::Point& corner : polygon.corners)
            corner = {xs[static_cast<std::size_t>(corner.x)], 0, zs[static_cast<std::size_t>(corner.z)]};
    tile.polygons[1].flags = 0;
    tile.climb = 2;  // a shortcut is at most 50 times as long
    Question question{.centre = {-19, 0, 1}, .end = {2, 0, 19}};
    question.options[model::any_angle] = {0};
    return seeking({tile}, question, {0, 2});
}

std::vector<model::Body> fixed_cases() {
    Question sliced{.centre = {4, 0, 4}, .end = {52, 0, 4}};
    sliced.options[model::slice] = {5};
    sliced.max_results = 7;
    std::vector<model::Tile> row;
    row.reserve(7);
    for (int x = 0; x < 7; ++x)
        row.push_back(placed(grid(1, 1, {8.0F * static_cast<float>(x), 0, 0}, 8), x, 0));
    model::WorldCase cut_behind = seeking(row, sliced, {6, 0});
    std::get<model::Ask>(cut_behind.steps.back()).question.interrupted = true;
    cut_behind.steps.emplace_back(model::RemoveTile{1});
    return {seeking(row, sliced, {6, 0}),
            cut_behind,
            past_a_long_edge(),
            round_a_corner(),
            between_connections(),
            round_a_thin_wall(),
            seeking({grid(30, 30)}, {.centre = {0.5F, 0, 0.5F}, .end = {29.5F, 0, 20.5F}}, {0, 629})};
}

constexpr std::array<std::string_view, 6> functions{"findPath",
                                                    "initSlicedFindPath",
                                                    "updateSlicedFindPath",
                                                    "finalizeSlicedFindPath",
                                                    "finalizeSlicedFindPathPartial",
                                                    "isInClosedList"};

constexpr Query query{
    .method = "findPath",
    .symptom = "A character takes a long way round, or stops short of a goal that it could reach.",
    .asked_for = "paths between polygons, near and far",
    .arguments = {.centre = true,
                  .end = true,
                  .filter = true,
                  .max_results = true,
                  .max_nodes = true,
                  .least_results = 1,
                  .options = model::path_options,
                  .goal = true,
                  .needs_goal = true},
    .gives = {.value = "length", .polygons = true},
    .generate = generate_question,
    .complete = complete,
    .oracle = oracle::rule_on_path,
    .stock_cause = stock_cause,
    .stock_cause_of_failure = stock_cause_of_failure,
    .searching = Searching{.method_of = method_of,
                           .plainest = plainest,
                           .measure = measure,
                           .sample = choose_pairs,
                           .instead = unsliced}};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&midpoint_detour, &looping_partial, &stale_corridor, &broken_shortcut, &just_full},
            .fixed_cases = fixed_cases,
            .functions = functions};
}

}  // namespace vicinity::path
