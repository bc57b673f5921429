#include "harness/check/stock.hpp"
#include "harness/targets/ray/ray.hpp"

namespace vicinity::ray {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause hit_at_vertex{"hit-at-vertex", "A ray that passes through a vertex hits open ground there."};
constexpr Cause hit_on_edge{"hit-on-edge",
                            "A ray that starts or ends on an open edge hits open ground there."};
constexpr Cause hit_in_seam{"hit-in-seam",
                            "A ray that enters a seam, and does not cross it, hits open ground there."};
constexpr Cause edge_in_line{
    "edge-in-line",
    "Of two edges in one line, a ray leaves by the wrong one: it hits open ground, or passes a wall."};
constexpr Cause rounded_junction{
    "rounded-junction",
    "8 bits misplace the end of an opening, so a ray near it goes to the wrong neighbour or to none."};
constexpr Cause wrong_floor{"wrong-floor",
                            "Of two floors that are linked at an edge, a ray keeps to the first link's, "
                            "though that is too steep a step or ends at a wall."};
constexpr Cause tiny_edge{"tiny-edge",
                          "A short ray takes a very short edge for parallel to it, and passes a wall there."};
constexpr Cause ray_cut_short{
    "ray-cut-short",
    "Since upstream's 0096f0da, a ray stops where its path array is full, and so at once if it has none."};

constexpr Cause endless_ray{
    "endless-ray",
    "Between polygons with edges in one line, or with no area, a ray goes to and fro for ever."};

/// Whether `is_by(spot, length)` holds where an opening ends within its edge.
bool is_near_junction(const Node& node, const std::vector<Opening>& open, double slack, const auto& is_by) {
    return std::ranges::any_of(open, [&](const Opening& opening) {
        const double step = oracle::length(node, {opening.edge}) / 255;
        return std::ranges::any_of(std::array{opening.from, opening.to}, [&](double end) {
            return end > 0 && end < 1 && is_by(oracle::spot_on(node, opening.edge, end), step + slack);
        });
    });
}

bool is_in_line_with_another(const Node& node, std::uint8_t edge, double slack) {
    const auto lies_along = [&](const oracle::Ends& ends, const oracle::Ends& line) {
        const oracle::Course course(line[0], line[1]);
        return std::max(std::abs(course.aside(ends[0])), std::abs(course.aside(ends[1]))) <= slack;
    };
    const oracle::Ends own = oracle::ends_of(node, edge);
    for (const std::uint8_t i : node.edges()) {
        const oracle::Ends other = oracle::ends_of(node, i);
        if (i != edge && (lies_along(other, own) || lies_along(own, other))) return true;
    }
    return false;
}

/// Whether the line enters the polygon and leaves it within rounding.
bool is_thin_across(const Node& node, const oracle::Course& course, double slack) {
    std::vector<double> crossings;
    for (const std::uint8_t edge : node.edges())
        if (const auto met = course.meeting(oracle::ends_of(node, edge), 0)) crossings.push_back(met->first);
    return !crossings.empty() && std::ranges::max(crossings) - std::ranges::min(crossings) <= slack;
}

bool shares_its_stretch(const Opening& one, const std::vector<Opening>& open) {
    return std::ranges::any_of(open, [&](const Opening& other) {
        return other.edge == one.edge && other.target != one.target && other.from < one.to &&
               one.from < other.to;
    });
}

/// Stock follows one chain of links, and goes wrong only where it ends or where it had a choice.
const Cause* cause_on_whole_path(const Wrong& wrong, const model::Answer& answer) {
    const Question& question = wrong.question;
    oracle::Ground& ground = wrong.ground();
    const Spot from = oracle::spot_of(question.centre);
    const Spot to = oracle::spot_of(question.end);
    const double t = std::min<double>(*answer.value, 1);
    const Spot stop{std::lerp(from.x, to.x, t), std::lerp(from.z, to.z, t)};
    const Node* last = ground.graph().find(question.start);
    if (const Cause* cause = cause_in_shape(*last, wrong.slack)) return cause;
    if (answer.polygons.empty())
        return t == 0 && (oracle::is_on_rim(from, *last, wrong.slack) ||
                          is_thin_across(*last, {from, to}, wrong.slack))
                   ? &hit_on_edge
                   : nullptr;
    if (answer.polygons[0] != question.start) return nullptr;

    const Cause* on_the_way = nullptr;
    const std::array ray{from, to};
    const auto is_by_ray = [&](Spot spot, double slack) { return oracle::distance(spot, ray) <= slack; };
    for (std::size_t i = 1; i < answer.polygons.size(); ++i) {
        const std::vector<Opening> open = ground.open_ones(*last, question);
        const auto taken = std::ranges::find(open, answer.polygons[i], &Opening::target);
        if (taken == open.end()) return nullptr;
        if (shares_its_stretch(*taken, open)) on_the_way = &wrong_floor;
        if (is_near_junction(*last, open, wrong.slack, is_by_ray)) on_the_way = &rounded_junction;
        const auto crossing =
            oracle::Course(from, to).meeting(oracle::ends_of(*last, taken->edge), wrong.slack);
        if ((!crossing || crossing->from == 0 || crossing->to == 1) &&
            is_in_line_with_another(*last, taken->edge, wrong.slack))
            return &edge_in_line;
        last = ground.graph().find(taken->target);
        // Nor does it look back across the opening, for another floor that is linked there.
        const std::vector<Opening> back = ground.open_ones(*last, question);
        const auto came_by = std::ranges::find(back, answer.polygons[i - 1], &Opening::target);
        // Where climbs differ, there may be no link back to the floor that it came from.
        const auto is_crossed_too = [&](const Opening& other) {
            return crossing && oracle::distance(oracle::Course(from, to).at(crossing->first), other.own) <=
                                   2 * wrong.slack + taken->apart;
        };
        if (on_the_way == nullptr && (came_by != back.end() ? shares_its_stretch(*came_by, back)
                                                            : std::ranges::any_of(back, is_crossed_too)))
            on_the_way = &wrong_floor;
        if (const Cause* cause = cause_in_shape(*last, wrong.slack)) return cause;
    }
    if (oracle::distance(stop, *last) > 2 * wrong.slack)
        return on_the_way == &rounded_junction ? on_the_way : nullptr;

    const std::vector<Opening> open = ground.open_ones(*last, question);
    const auto is_by_stop = [&](Spot spot, double slack) { return oracle::distance(spot, stop) <= slack; };
    const bool is_lost = answer.normal == model::Point{};
    for (const Opening& opening : open) {
        if (!is_lost || oracle::distance(stop, *last, opening) > wrong.slack) continue;
        if (const Cause* cause = cause_in_shape(*ground.graph().find(opening.target), wrong.slack))
            return cause;
        if (oracle::distance(to, *last, opening) <= wrong.slack)
            return opening.seam.empty() ? &hit_on_edge : &hit_in_seam;
        if (!opening.seam.empty() && !oracle::touch(ray, opening.facing)) return &hit_in_seam;
    }
    if (is_near_junction(*last, open, wrong.slack, is_by_stop)) return &rounded_junction;
    if (t < 1 && std::ranges::any_of(
                     oracle::ring_of(*last),
                     [&](Spot corner) {
                         return is_by_ray(corner, wrong.slack) &&
                                (is_lost || is_by_stop(corner, wrong.slack));
                     }))
        return &hit_at_vertex;
    for (const std::uint8_t edge : last->edges())
        if (t < 1 && oracle::distance(stop, *last, {edge}) <= wrong.slack &&
            is_in_line_with_another(*last, edge, wrong.slack))
            return &edge_in_line;
    return on_the_way;
}

const Cause* cause_of(const Wrong& wrong) {
    if (!wrong.answer.value || !std::isfinite(*wrong.answer.value)) return nullptr;
    if (!wrong.answer.buffer_too_small) return cause_on_whole_path(wrong, wrong.answer);
    // The cause lies at the path's end, which only a longer buffer shows.
    Question roomy = wrong.question;
    roomy.max_results = model::unlimited;
    const model::Answer whole = wrong.runner.caller->ask(roomy);
    const std::size_t room = wrong.question.max_results;
    if (whole.polygons.size() < room ||
        !std::ranges::equal(wrong.answer.polygons, std::span(whole.polygons).first(room)))
        return nullptr;
    if (wrong.answer.partial)
        return wrong.answer.normal == model::Point{} && wrong.answer.value <= whole.value ? &ray_cut_short
                                                                                          : nullptr;
    const bool is_alike = whole.value == wrong.answer.value && whole.normal == wrong.answer.normal;
    return is_alike ? cause_on_whole_path(wrong, whole) : nullptr;
}

/// Stock holds the cross product of the ray and an edge against 1e-6, or 1e-8 before upstream's 8e9c308a.
bool crosses_tiny_edge(const Wrong& wrong) {
    const std::array ray{oracle::spot_of(wrong.question.centre), oracle::spot_of(wrong.question.end)};
    const oracle::Course course(ray[0], ray[1]);
    return std::ranges::any_of(wrong.ruling.involved, [&](model::Ref ref) {
        const Node& node = *wrong.runner.links->claimed.find(ref);
        for (const std::uint8_t edge : node.edges()) {
            const oracle::Ends ends = oracle::ends_of(node, edge);
            const double product = std::abs(course.aside(ends[0]) - course.aside(ends[1])) * course.length();
            if (product > 0 && product < 1.01e-6 && oracle::touch(ray, ends)) return true;
        }
        return false;
    });
}

bool may_circle(const Runner& runner, const Judgement& judged) {
    const model::Graph& graph = runner.links->claimed;
    const auto is_confusing = [&graph](model::Ref ref) {
        const Node& node = *graph.find(ref);
        return is_mirrored(node) || std::ranges::any_of(node.edges(), [&](std::uint8_t edge) {
                   return is_in_line_with_another(node, edge, 4 * oracle::float_step_at(node));
               });
    };
    return has_detached_neighbour(graph, judged.polygons(), oracle::Detached::elsewhere_or_folded_back) ||
           std::ranges::any_of(judged.ruling.involved, is_confusing);
}

const Cause* stock_cause(const Wrong& wrong) {
    if (!wrong.ruling.violation) return &wrong_floor;
    // Since upstream's 0096f0da, a ray that would never end stops when its buffer is full.
    if (wrong.answer.partial) {
        Judgement roomy{.question = wrong.question, .ruling = wrong.ruling};
        roomy.question.max_results = model::unlimited;
        roomy.actual = wrong.runner.caller->ask(roomy.question);
        if (subjects::is_circling(roomy.actual.polygons))
            return may_circle(wrong.runner, roomy) ? &endless_ray : nullptr;
    }
    if (const Cause* const cause = cause_of(wrong)) return cause;
    if (crosses_tiny_edge(wrong)) return &tiny_edge;
    return meets_detached_polygon(wrong.ground(), wrong.question, wrong.ruling.involved) ? &no_verdict
                                                                                         : nullptr;
}

const Cause* stock_cause_of_failure(const Runner& runner, const Judgement& judged, bool hung) {
    return hung && may_circle(runner, judged) ? &endless_ray : nullptr;
}

model::WorldCase casting(const std::vector<model::Tile>& tiles, model::Point from, model::Point to,
                         std::uint32_t room = model::unlimited) {
    return asking(tiles, {.centre = from, .max_results = room, .end = to});
}

std::vector<model::Body> fixed_cases() {
    const model::Tile square = grid(1, 1, {}, 8);
    model::Tile two_strips = east_strip(0, 3);
    two_strips.polygons.push_back(east_strip(3, 8).polygons[0]);
    two_strips.polygons[0].edges[high_z] = inner(1);
    two_strips.polygons[1].edges[low_z] = inner(0);
    model::Tile ledge = east_strip(0, 8, 1);
    ledge.polygons[0].corners[2].x = ledge.polygons[0].corners[3].x = 10;
    const model::Tile dented{.polygons = {{{{4100, 0, 4096},
                                            {4096, 0, 4096},
                                            {4096, 0, 4104},
                                            {4099.992F, 0, 4096.0156F},
                                            {4099.9976F, 0, 4096.0054F}},
                                           {{}, {}, {}, {}, {}}}}};
    // Half of one side is a wall, and half is open.
    model::Tile halved = grid(2, 1, {}, 4);
    halved.polygons[0].corners.insert(halved.polygons[0].corners.begin() + 3, {4, 0, 2});
    halved.polygons[0].edges.insert(halved.polygons[0].edges.begin() + 2, model::Edge{});
    halved.polygons[1].corners[1].z = halved.polygons[1].corners[2].z = 2;
    const model::Tile slanted{
        .polygons = {
            {{{9.6F, 0, 9.6F}, {9.6F, 0, 4.8F}, {0, 0, 4.8F}, {7.2F, 0, 8.4F}}, {{}, {}, inner(1), inner(1)}},
            {{{0, 0, 4.8F}, {0, 0, 9.6F}, {9.6F, 0, 9.6F}, {7.2F, 0, 8.4F}}, {{}, {}, inner(0), inner(0)}}}};
    const model::Point a{0, 0, 0};
    const model::Point b{0, 0, 5.4F};
    const model::Point c{6.6F, 0, 5.4F};
    const model::Point d{6.6F, 0, 0};
    const model::Point hub{3.3F, 0, 2.7F};
    const model::Tile fan{.polygons = {{{a, b, hub}, {{}, inner(1), inner(3)}},
                                       {{b, c, hub}, {{}, inner(2), inner(0)}},
                                       {{c, d, hub}, {{}, inner(3), inner(1)}},
                                       {{d, a, hub}, {{}, inner(0), inner(2)}}}};
    return {casting({fan}, {1, 0, 2.2F}, {5.6F, 0, 3.2F}),
            casting({fan}, {0.8085F, 0, 0.66150004F}, {3, 0, 0.5F}),
            casting({dented}, {4096.02F, 0, 4103.8F}, {4096.02F, 0, 4103.7F}),
            casting({halved}, {2, 0, 1}, {6, 0, 1}),
            casting({slanted}, {7.5600004F, 0, 8.58F}, {-33.24001F, 0, -11.820013F}),
            casting({square, two_strips}, {4, 0, 3.005F}, {12, 0, 3.005F}),
            casting({square, placed(grid(1, 1, {8.005F, 0, 0}, 8), 1, 0)}, {4, 0, 4}, {8.002F, 0, 4}),
            casting({square, east_strip(0, 8), ledge}, {4, 0, 4}, {12, 0, 4}),
            casting({grid(1, 1, {}, 2e-8F)}, {1e-8F, 0, 1e-8F}, {0.25F, 0, 1e-8F}),
            casting({grid(3, 1, {}, 2)}, {1, 0, 1}, {5, 0, 1}, 0)};
}

constexpr Query query{
    .method = "raycast",
    .symptom =
        "A clear line counts as blocked, so a dash stops short or a shortcut is missed. At worst the game "
        "freezes.",
    .asked_for = "rays of about {:.3g}",
    .arguments = {.centre = true,
                  .end = true,
                  .filter = true,
                  .max_results = true,
                  .max_nodes = true,
                  .options = model::ray_options},
    .gives = {.value = "t", .polygons = true, .normal = true, .edge_and_cost = true},
    .generate = generate_question,
    .reshape = reshape_world,
    .probes = choose_probes,
    .reach = reach,
    .oracle = [](const oracle::Inquiry& asked) { return rule_on_ray(asked, costs_of(asked.question)); },
    .stock_cause = stock_cause,
    .stock_cause_of_failure = stock_cause_of_failure};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&hit_at_vertex, &hit_on_edge, &hit_in_seam, &edge_in_line, &dented_polygon,
                       &rounded_junction, &wrong_floor, &tiny_edge, &ray_cut_short, &endless_ray},
            .fixed_cases = fixed_cases};
}

}  // namespace vicinity::ray
