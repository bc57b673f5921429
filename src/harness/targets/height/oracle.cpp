#include <fmt/core.h>

#include "harness/targets/height/height.hpp"

namespace vicinity::oracle {

using namespace model;

std::vector<Triangle> triangles_of(const Ground& ground, const Node& node) {
    if (node.off_mesh) return {{node.corners[0], node.corners[1], node.corners[1]}};
    return triangles_of(ground.source(node.ref));
}

Ruling rule_on_height(const Inquiry& inquiry) {
    const auto& [ground, question, answer, strictness, has_detours_arguments, search, context, start] =
        inquiry;
    if (start == nullptr || !std::isfinite(question.centre.x) || !std::isfinite(question.centre.z))
        return inquiry.rule_on_refusal();
    const Spot asked = spot_of(question.centre);
    const double slack = std::max(slack_on(ground, {&start, 1}, strictness), slack_at(question.centre));
    const double gap = start->off_mesh ? 0 : distance(asked, *start);
    if (gap > slack) {
        Ruling refusal = inquiry.rule_on_refusal();
        if (answer.value)
            refusal.violation = {Rule::place, "a point outside the polygon is given a height", gap};
        return refusal;
    }

    const std::vector<Triangle> triangles = triangles_of(ground, *start);
    const Spot place = nearest(asked, *start);
    const double tolerance = ground.tolerance(*start);
    Heights all;
    double step = float_step_at(*start);
    for (const Triangle& triangle : triangles) {
        for (const Point& corner : triangle) {
            all.add(corner.y);
            step = std::max(step, float_step_at(corner));
        }
    }
    const Heights exact = heights_near(triangles, place, 1e-3 * step);
    Ruling ruling{.expected = {.invalid_param = gap > tolerance}, .involved = with_neighbours({&start, 1})};
    if (gap <= tolerance) ruling.expected.value = static_cast<float>((exact.low + exact.high) / 2);

    const bool may_refuse = gap > tolerance - float_step_at(*start);
    if (may_refuse && answer == Answer{.invalid_param = true}) return ruling;
    ruling.violation = inquiry.malformed();
    if (!ruling.violation && (!answer.value || answer.buffer_too_small || answer.out_of_nodes))
        ruling.violation = {Rule::status, "there is no height, or a flag is set"};
    if (ruling.violation) return ruling;

    const bool closely = strictness.keeps(Rule::exact_numbers) && !start->off_mesh && gap == 0;
    const Heights near = heights_near(triangles, place, closely ? 4 * step : slack);
    const double margin = (closely ? 0 : slack) + 4 * std::max(float_step(all.low), float_step(all.high)) +
                          1e-6 * (all.high - all.low);
    const double error = std::max(near.low - *answer.value, *answer.value - near.high);
    if (error > margin)
        ruling.violation = {Rule::height,
                            fmt::format("the height is {}, but should be from {:.9g} to {:.9g}",
                                        *answer.value, near.low, near.high),
                            error,
                            {question.centre.x, *answer.value, question.centre.z}};
    return ruling;
}

}  // namespace vicinity::oracle
