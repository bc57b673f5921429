#include "harness/check/stock.hpp"
#include "harness/targets/height/height.hpp"

namespace vicinity::height {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause rim_refused{"rim-refused",
                            "A point on a polygon's rim, or a rounding outside it, has no height, though a "
                            "move leaves agents there."};
constexpr Cause rough_height{
    "rough-height", "On a sliver of the detail mesh, rounding gives the height of some other part of it."};

/// Stock's weights are off by a few roundings of the longest side's square, as a share of the area.
bool may_round_to(const Wrong& wrong, const oracle::Triangle& triangle) {
    const auto [low, high] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
    const std::array ring{oracle::spot_of(triangle[0]), oracle::spot_of(triangle[1]),
                          oracle::spot_of(triangle[2])};
    const auto& [a, b, c] = ring;
    const double longest = std::max({oracle::distance(a, b), oracle::distance(b, c), oracle::distance(c, a)});
    const double error = wrong.ruling.violation ? wrong.ruling.violation->error : 0;
    const double twice_area = std::abs((b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x));
    return *wrong.answer.value >= low - wrong.slack && *wrong.answer.value <= high + wrong.slack &&
           error * twice_area <= 0x1p-20 * longest * longest * (double{high} - low);
}

const Cause* stock_cause(const Wrong& wrong) {
    const Node& node = *wrong.ground().graph().find(wrong.question.start);
    if (wrong.answer.invalid_param && !node.off_mesh &&
        oracle::is_on_rim(oracle::spot_of(wrong.question.centre), node, wrong.ground().tolerance(node)))
        return &rim_refused;
    const auto explains_it = [&wrong](const oracle::Triangle& triangle) {
        return may_round_to(wrong, triangle);
    };
    return wrong.answer.value && std::ranges::any_of(triangles_of(wrong.ground(), node), explains_it)
               ? &rough_height
               : nullptr;
}

std::vector<model::Body> fixed_cases() {
    const model::Tile ramp = sloped(grid(1, 1, {}, 8), 0, 0.75F);
    model::Tile sliver{
        .polygons = {
            {{{800.005F, 400, 800}, {533.3383F, 333.33334F, 666.6667F}, {0.005F, 200, 400}}, {{}, {}, {}}}}};
    return {world_of({sliver}, 800, 0, {100.005F, 225, 450}, 0), world_of({ramp}, 8, 0, {4.5F, 0, 4}, 0),
            world_of({ramp}, 8, 0, {4.5F, 0, 8}, 0)};
}

constexpr Query query{.method = "getPolyHeight",
                      .symptom = "A character floats or sinks for a step, most often beside a wall.",
                      .asked_for = "the height of the ground",
                      .arguments = {.centre = true},
                      .gives = {.value = "height"},
                      .generate = generate_question,
                      .reshape = reshape_world,
                      .probes = choose_probes,
                      .oracle = oracle::rule_on_height,
                      .stock_cause = stock_cause};

}  // namespace

Checks checks() {
    return {.query = &query, .causes = {&rim_refused, &rough_height}, .fixed_cases = fixed_cases};
}

}  // namespace vicinity::height
