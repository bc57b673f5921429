#include "harness/check/stock.hpp"
#include "harness/targets/height/height.hpp"

namespace vicinity::height {
namespace {

using namespace check;
using namespace model::shapes;

constexpr Cause rim_refused{"rim-refused",
                            "A point on a polygon's rim, or a rounding outside it, has no height, though a "
                            "move leaves agents there."};

const Cause* stock_cause(const Wrong& wrong) {
    const Node& node = *wrong.ground().graph().find(wrong.question.start);
    if (wrong.answer.invalid_param && !node.off_mesh &&
        oracle::is_on_rim(oracle::spot_of(wrong.question.centre), node, wrong.ground().tolerance(node)))
        return &rim_refused;
    const oracle::Broken& broken = wrong.ruling.violation;
    if (broken && broken->rule == oracle::Rule::place && wrong.era() != subjects::Era::current) {
        const oracle::Box box(node.corners);
        return broken->error <= 3e-4 * (box.high.x - box.low.x + box.high.z - box.low.z) ||
                       is_too_thin_for_era(wrong, node)
                   ? &old_height
                   : nullptr;
    }
    // It divides by the length of a connection.
    if (node.off_mesh && wrong.era() != subjects::Era::current && node.corners[0].x == node.corners[1].x &&
        node.corners[0].z == node.corners[1].z)
        return &old_height;
    if (wrong.answer.invalid_param && !node.off_mesh && is_too_thin_for_era(wrong, node)) return &old_height;
    return broken && broken->rule == oracle::Rule::height ? cause_of_height(wrong, node, *broken) : nullptr;
}

std::vector<model::Body> fixed_cases() {
    const model::Tile ramp = sloped(grid(1, 1, {}, 8), 0, 0.75F);
    model::Tile sliver{
        .polygons = {
            {{{800.005F, 400, 800}, {533.3383F, 333.33334F, 666.6667F}, {0.005F, 200, 400}}, {{}, {}, {}}}}};
    model::Tile with_ladder = ramp;
    with_ladder.connections = {{{1, 0.75F, 1}, {7, 5.25F, 1}, 0.5F}};
    return {world_of({with_ladder}, 8, 1, {2, 0, 1}, 0), world_of({with_ladder}, 8, 1, {2, 0, 5}, 0),
            world_of({sliver}, 800, 0, {100.005F, 225, 450}, 0), world_of({ramp}, 8, 0, {4.5F, 0, 4}, 0),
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
    return {
        .query = &query, .causes = {&rim_refused, &rough_height, &old_height}, .fixed_cases = fixed_cases};
}

}  // namespace vicinity::height
