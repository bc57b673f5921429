#include "harness/oracle/search_nodes.hpp"
#include "harness/targets/around/around.hpp"
#include "harness/targets/neighbourhood/causes.hpp"
#include "harness/targets/random/random.hpp"

namespace vicinity::random {
namespace {

using namespace check;
using namespace model::shapes;
using model::Waypoint;
using oracle::Rule;

constexpr Cause tile_bias{
    "tile-bias",
    "A tile is picked first, whatever its area, and even if the filter leaves nothing of it. Points crowd "
    "into small tiles, and draws fail.",
    "Pick a polygon by its area yourself, and call findRandomPointAroundCircle on it with a radius of 0."};
constexpr Cause lost_height{
    "lost-height",
    "Before upstream's 0af470fe, a point that falls on a polygon's rim is refused, or is given the height 0.",
    cured_by_updating};

constexpr Cause stray_point{"stray-point",
                            "Before upstream's 46654531, a random number near 1, or a polygon with a tiny "
                            "part, gives a point made of memory from before its corners.",
                            cured_by_updating};

bool has_empty_tile(const Wrong& wrong) {
    std::set<model::Ref> with_ground;
    const oracle::Linker& linker = *wrong.runner.links->linker;
    for (const Node& node : wrong.ground().graph().nodes)
        if (!node.off_mesh && wrong.question.passes(node.flags))
            with_ground.insert(linker.placed(node.ref).ref);
    return with_ground.size() < linker.tiles().size();
}

/// Stock counts each triangle of a fan as at least 0.001, in Detour's winding, and then looks for less.
bool has_tiny_part(const Node& node) {
    for (std::size_t i = 2; i < node.corners.size(); ++i) {
        const Node part{0, {node.corners[0], node.corners[i - 1], node.corners[i]}};
        if (is_mirrored(part) || std::abs(oracle::signed_area(part)) < 0.001) return true;
    }
    return false;
}

const Cause* stock_cause(const Wrong& wrong) {
    const oracle::Ground& ground = wrong.ground();
    const bool is_anywhere = wrong.question.options[model::anywhere].has_value();
    const auto is_by_rim = [&](const Waypoint& draw) {
        const Node* const node = ground.graph().find(draw.polygon);
        return node != nullptr && !node->off_mesh &&
               oracle::is_on_rim(oracle::spot_of(draw.position), *node, 2 * ground.tolerance(*node));
    };
    const bool may_fail = is_anywhere && has_empty_tile(wrong);
    const auto rule = [&](bool excuses_rims) {
        const auto is_excused = [&](const Waypoint& draw) {
            if (draw.flags == Waypoint::not_found) return may_fail;
            return excuses_rims &&
                   (draw.flags == Waypoint::refused ? is_anywhere : draw.position.y == 0 && is_by_rim(draw));
        };
        // Tiles come as often as each other; or in a fork that has mended that, by their areas.
        const oracle::Ruling alike =
            rule_on_random(wrong.inquiry_without({Rule::every_link, Rule::tiles_by_area}), is_excused);
        return alike.violation && excuses_rims
                   ? rule_on_random(wrong.inquiry_without({Rule::every_link}), is_excused)
                   : alike;
    };
    if (!rule(false).violation) return is_anywhere ? &tile_bias : &neighbourhood::first_link_only;
    const oracle::Ruling ruling = rule(true);
    if (!ruling.violation || (is_anywhere && wrong.answer.invalid_param)) return &lost_height;

    const oracle::Violation& left = *ruling.violation;
    // With the excused draws left out, the rest need not be even.
    const bool has_refusal = std::ranges::count(wrong.answer.points, Waypoint::refused, &Waypoint::flags) > 0;
    if ((left.rule == Rule::even_spread || left.rule == Rule::tiles_by_area) &&
        (has_refusal || wrong.ruling.violation->rule == Rule::height))
        return &lost_height;
    std::vector<model::Ref> drawn_from = ruling.involved;
    for (const Node& node : ground.graph().nodes)
        if (is_anywhere) drawn_from.push_back(node.ref);
    if (left.rule != Rule::polygons && wrong.era() == subjects::Era::until_2016 &&
        (wrong.question.options[model::extremes] || std::ranges::any_of(drawn_from, [&](model::Ref ref) {
             return has_tiny_part(*ground.graph().find(ref));
         })))
        return &stray_point;
    if (left.rule == Rule::height) {
        for (const Waypoint& draw : wrong.answer.points)
            if (draw.flags == Waypoint::drawn && draw.position == left.at)
                return cause_of_height(wrong, *ground.graph().find(draw.polygon), left);
    }
    if (!is_anywhere && oracle::meets_half_linked_connection(ground.graph(), drawn_from)) return &no_verdict;
    if (left.rule == Rule::polygons || left.rule == Rule::well_formed) return nullptr;
    for (const model::Ref ref : drawn_from) {
        const Node& node = *ground.graph().find(ref);
        if (const Cause* const cause = node.off_mesh ? nullptr : cause_in_shape(node, ground.tolerance(node)))
            return cause;
    }
    return nullptr;
}

std::vector<model::Body> fixed_cases() {
    Question many{.centre = {4, 0, 4}, .radius = 20};
    many.options[model::draws] = {2000};
    const model::Tile uneven{.polygons = {rectangle(0, 0, 8, 7), rectangle(0, 7, 8, 8)}};
    model::Tile joined = uneven;
    joined.polygons[0].edges[high_z] = inner(1);
    joined.polygons[1].edges[low_z] = inner(0);
    std::vector<model::Body> cases{asking({joined}, many)};
    Question extreme{.centre = {15.99F, 1, 7.4F}, .radius = 1};
    extreme.options[model::extremes] = {0};
    extreme.options[model::draws] = {40};
    const model::Polygon slope{{{14.2F, 0.8F, 5.5F}, {16, 1.2F, 8}, {16, 0.4F, 5.6F}}, {{}, {}, {}}};
    cases.emplace_back(asking({{.polygons = {slope}}}, extreme));
    many.options[model::anywhere] = {0};
    cases.emplace_back(asking({uneven, placed(grid(1, 1, {8, 0, 0}), 1, 0)}, many));
    many.options[model::extremes] = {0};
    many.options[model::draws] = {40};
    cases.emplace_back(asking({grid(1, 1, {0, 1, 0}, 8)}, many));
    return cases;
}

/// An audit draws a few around each polygon, and once, many from the whole level.
void vary(Question& question, unsigned variety) {
    question.options[model::seed] = {variety};
    question.options[model::draws] = {variety == 1 ? 2000U : variety == 0 ? 1U : 4U};
    if (variety == 1) question.options[model::anywhere] = {0};
}

constexpr std::array<std::string_view, 2> functions{"findRandomPoint", "findRandomPointAroundCircle"};

constexpr Query query{
    .method = "findRandomPoint",
    .symptom = "Monsters spawn or wander into one corner of the level, or under its ground.",
    .asked_for = "random points, anywhere and within {} of a point",
    .arguments = {.centre = true, .radius = true, .filter = true, .options = model::random_options},
    .gives = {.points = true},
    .generate = generate_question,
    .probes = generate::probe_each_polygon,
    .oracle = [](const oracle::Inquiry& inquiry) { return rule_on_random(inquiry); },
    .stock_cause = stock_cause,
    .stock_cause_of_failure = cause_of_crash_on_rim,
    .searching = Searching{.method_of =
                               [](const Judgement& judged) {
                                   return functions[judged.question.options[model::anywhere] ? 0 : 1];
                               },
                           .vary = vary}};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&tile_bias, &lost_height, &stray_point},
            .fixed_cases = fixed_cases,
            .functions = functions};
}

}  // namespace vicinity::random
