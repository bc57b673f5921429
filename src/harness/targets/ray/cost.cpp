#include "harness/targets/ray/region.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;

/// Of the distances between a value of each.
Range difference(const Range& a, const Range& b) {
    return {std::max({0.0, a.low - b.high, b.low - a.high}), std::max(a.high - b.low, b.high - a.low)};
}

/// Where one polygon's part of the ray may end.
struct Stop {
    Range along;
    Range height;
};

void include_edge(const RayRegion& region, Stop& stop, const Node& owner, std::uint8_t edge, double radius) {
    const std::optional<Meeting> found = region.meeting(ends_of(owner, edge), radius);
    if (!found) return;
    for (const double along : {found->first, found->last})
        stop.along.include(std::clamp(along, 0.0, region.course().length()), radius);
    // The edge is left anywhere within the radius, along it too.
    const double whole = length(owner, {edge});
    const double spread = whole > radius ? radius / whole : 1;
    for (const double share : {std::max(0.0, found->from - spread), std::min(1.0, found->to + spread)}) {
        const double height = height_on(owner, edge, share);
        stop.height.include(height, 2 * float_step(height));
    }
}

/// Where the part of the path's polygon `index` ends. The ray ends at `hit`, which is infinite if clear.
Stop stop_in(const Inquiry& asked, const RayRegion& region, double slack, const RayRegion::Path& path,
             std::size_t index, double hit, double radius) {
    const Node& owner = *region.pieces()[path[index]].node;
    Stop stop;
    if (index + 1 < path.size()) {
        for (const RayRegion::Door& door : region.pieces()[path[index]].doors) {
            if (door.to != path[index + 1]) continue;
            include_edge(region, stop, owner, door.opening.edge, radius);
            // Through a remnant, the part may run on to where the opening begins.
            if (!stop.along.empty() && !region.meeting(door.opening.own, radius))
                stop.along = {stop.along.low - slack, stop.along.high + slack};
        }
    } else if (hit == endless) {
        stop.along.include(region.course().length(), radius);
        stop.height.include(asked.question.end.y);
    } else {
        for (const std::uint8_t edge : owner.edges())
            if (distance(region.course().at(hit), owner, {edge}) <= 2 * radius)
                include_edge(region, stop, owner, edge, 2 * radius);
        stop.along = {hit - radius, hit + radius};
    }
    return stop;
}

}  // namespace

Range cost_along(const Inquiry& asked, const RayRegion& region, const RayRegion::Path& path,
                 std::span<const float> area_costs, double hit, double radius, double slack) {
    Range cost{0, 0};
    Stop from{{0, 0}, {asked.question.centre.y, asked.question.centre.y}};
    for (std::size_t i = 0; i < path.size(); ++i) {
        Stop to = stop_in(asked, region, slack, path, i, hit, radius);
        if (to.height.empty()) to = stop_in(asked, region, slack, path, i, hit, 2 * slack);
        if (to.height.empty()) return {};
        to.along.high = std::max(to.along.high, from.along.high);  // a subject need not go back
        const Range run = difference(from.along, to.along);
        const Range rise = difference(from.height, to.height);
        const Node& owner = *region.pieces()[path[i]].node;
        const double rate = area_costs[owner.off_mesh ? 0 : asked.ground.source(owner.ref).area];
        cost.low += rate * std::hypot(run.low, rise.low);
        cost.high += rate * std::hypot(run.high, rise.high);
        from = to;
    }
    return cost;
}

}  // namespace vicinity::oracle
