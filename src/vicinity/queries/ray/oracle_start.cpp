// What a ray may start on: nothing, ground, or a connection.

#include <algorithm>
#include <array>

#include "vicinity/queries/ray/oracle.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;

/// A ray that crosses a connection stops there, or goes on as a ray of the ground where one end has landed.
/// That one's cost is not judged.
Ruling rule_from_connection(Ground& ground, const Node& start, const model::Question& question,
                            std::span<const float> area_costs, const model::WalkAnswer& answer,
                            const Strictness& strictness) {
    const Course course(spot_of(question.centre), spot_of(question.end));
    const double slack =
        std::max(slack_on(ground, std::array{&start}, strictness), slack_at(question.centre));
    const double width = course.aside(spot_of(start.corners[0])) - course.aside(spot_of(start.corners[1]));
    Ruling alone = rule_from_polygon(ground, start, question, area_costs, answer, strictness);
    for (const model::Link& link : start.links) {
        const Node* const landed = ground.graph().find(link.target);
        if (landed == nullptr || !question.passes(landed->flags) ||
            (link.edge == 0 ? width : -width) < -2 * slack)
            continue;
        model::Question onward = question;
        onward.start = landed->ref;
        model::WalkAnswer rest = answer;
        if (!rest.polygons.empty() && rest.polygons[0] == start.ref)
            rest.polygons.erase(rest.polygons.begin());
        if (onward.max_results != model::unlimited && onward.max_results > 0) --onward.max_results;
        Strictness by_bounds = strictness;
        by_bounds.fine_print = false;  // the start may have been moved onto the connection
        const Ruling ruling = rule_from_polygon(ground, *landed, onward, {}, rest, by_bounds);
        alone.involved.insert(alone.involved.end(), ruling.involved.begin(), ruling.involved.end());
        if (!ruling.complaint && (!rest.polygons.empty() || onward.max_results == 0)) alone.complaint.reset();
    }
    return alone;
}

}  // namespace

Ruling rule_on_ray(Ground& ground, const model::Question& question, std::span<const float> area_costs,
                   const model::WalkAnswer& answer, const Strictness& strictness) {
    const Node* start = ground.graph().find(question.start);
    if (start == nullptr || !is_finite(question.centre) || !is_finite(question.end))
        return rule_on_refusal(start, answer);
    return (start->off_mesh ? rule_from_connection : rule_from_polygon)(ground, *start, question, area_costs,
                                                                        answer, strictness);
}

}  // namespace vicinity::oracle
