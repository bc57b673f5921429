#include <algorithm>

#include "vicinity/check/world_run.hpp"
#include "vicinity/check/world_target.hpp"
#include "vicinity/oracle/portal.hpp"
#include "vicinity/parts/portal/fixed_worlds.hpp"
#include "vicinity/queries/neighbourhood/query.hpp"

namespace vicinity::parts {
namespace {

using namespace check;

using subjects::PortalEnds;

/// Only a case written by hand can have a border edge that does not run along its border.
bool borders_are_straight(const model::WorldCase& world) {
    const auto is_straight = [](const model::Polygon& polygon) {
        for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
            if (polygon.edges[i].kind != model::Edge::Kind::border) continue;
            const model::Point& a = polygon.corners[i];
            const model::Point& b = polygon.corners[(i + 1) % polygon.corners.size()];
            if (polygon.edges[i].to % 4 == 0 ? a.x != b.x : a.z != b.z) return false;
        }
        return true;
    };
    return std::ranges::all_of(world.steps, [&](const model::Step& step) {
        const auto* add = std::get_if<model::AddTile>(&step);
        return add == nullptr || std::ranges::all_of(add->tile.polygons, is_straight);
    });
}

struct Setting : subjects::Traits {
    bool straight_borders;
};

/// The contract says where a portal lies only for neighbours that really share their edge.
bool should_lie_on_both(const model::Node& from, const model::Link& link, const model::Node& to,
                        bool straight_borders) {
    if (from.off_mesh || to.off_mesh) return false;
    if (link.side != model::no_side) return straight_borders;
    const model::Point& a = from.corners[link.edge];
    const model::Point& b = from.corners[(link.edge + 1U) % from.corners.size()];

    for (std::size_t i = 0; i < to.corners.size(); ++i) {
        const model::Point& next = to.corners[(i + 1) % to.corners.size()];
        if ((to.corners[i] == b && next == a) || (to.corners[i] == a && next == b)) return true;
    }
    return false;
}

void check_ends(WorldRun& run, const model::Node& from, const model::Link& link, const PortalEnds& ends) {
    const model::Node& to = *run.links().claimed.find(link.target);
    if (const std::optional<std::string> wrong =
            oracle::judge_portal(from, link, to, ends.left, ends.right)) {
        run.fail({"portal-points", &unexplained, *wrong}, {from.ref, to.ref});
    }
}

/// Detour works out both ends of a partial portal as a + (b - a) t in floats, which at t = 1 can miss b.
PortalEnds without_stock_rounding(const model::Node& from, const model::Link& link, PortalEnds ends) {
    const oracle::Opening opening = oracle::opening_of(from, link);
    if (opening.from == 0 || opening.to != 255) return ends;
    const auto& [a, b, first, last] = opening;
    const model::Point rounded{a.x + (b.x - a.x), a.y + (b.y - a.y), a.z + (b.z - a.z)};
    return {first == last && ends.left == rounded ? b : ends.left, ends.right == rounded ? b : ends.right};
}

void check_polygon(WorldRun& run, const model::Node& from, const Setting& setting) {
    const model::Graph& graph = run.links().claimed;
    const std::vector<PortalEnds> by_link = run.world().portals_by_link(from.ref);
    for (std::size_t i = 0; i < from.links.size(); ++i) {
        const model::Link& link = from.links[i];
        const model::Node& to = *graph.find(link.target);
        if (!by_link.empty()) {
            const PortalEnds& ends = by_link.at(i);
            check_ends(run, from, link,
                       setting.stock_queries() ? without_stock_rounding(from, link, ends) : ends);
        }
        if (!setting.stock_links && should_lie_on_both(from, link, to, setting.straight_borders) &&
            !oracle::on_both_borders(from, to, by_link.at(i).left, by_link.at(i).right)) {
            run.fail({"portal-borders", &unexplained,
                      fmt::format("the portal of link {} from {} to {}\nexpected: on the borders of "
                                  "both\ncame:     off one of them",
                                  i, from.ref, to.ref)},
                     {from.ref, to.ref});
        }

        if (&*std::ranges::find(from.links, link.target, &model::Link::target) != &link) continue;
        const std::optional<PortalEnds> first = run.world().portal(from.ref, to.ref);
        if (first) {
            check_ends(run, from, link,
                       setting.stock_queries() ? without_stock_rounding(from, link, *first) : *first);
        } else {
            // Detour finds a connection's end by its link back. If that is missing, it was judged already.
            const bool lacks_link_back =
                to.off_mesh && std::ranges::count(to.links, from.ref, &model::Link::target) == 0;
            run.fail({"portal-points", lacks_link_back ? &missing_link : &unexplained,
                      fmt::format(
                          "the portal from {} to {}\nexpected: that of their first link\ncame:     a refusal",
                          from.ref, to.ref)},
                     {from.ref, to.ref});
        }
    }
}

void check_unlinked(WorldRun& run, model::Ref from, model::Ref to) {
    const model::Node* const node = run.links().claimed.find(from);
    const bool linked = node != nullptr && std::ranges::count(node->links, to, &model::Link::target) != 0;
    if (linked || !run.world().portal(from, to)) return;
    run.fail({"portal-unlinked", &unexplained,
              fmt::format(
                  "the portal from {} to {}, which are not linked\nexpected: a refusal\ncame:     a portal",
                  from, to)},
             {from, to});
}

void check_links(WorldRun& run, const Setting& setting) {
    const JudgedLinks& links = run.links();
    for (std::size_t i = 0; i < links.causes.size(); ++i) {
        const oracle::LinkFault& fault = links.verdict.faults[i];
        run.fail({"links", links.causes[i], fault.message}, {fault.from, fault.link.target});
    }
    for (const model::Node& node : links.claimed.nodes) check_polygon(run, node, setting);
}

class PortalTarget final : public WorldTarget {
public:
    using WorldTarget::WorldTarget;

    void check(const model::Body& body, Run& run) const override {
        const auto& world = std::get<model::WorldCase>(body);
        WorldRun steps(world, run);
        const Setting setting{run.subject.traits(), borders_are_straight(world)};
        bool are_links_checked = false;
        // A question's start, which may be stale or forged, is the other end of the pairs that must have no
        // portal.
        const auto check_from = [&](model::Ref asked) {
            if (!std::exchange(are_links_checked, true)) check_links(steps, setting);
            for (const model::Node& node : steps.links().claimed.nodes) {
                check_unlinked(steps, node.ref, asked);
                check_unlinked(steps, asked, node.ref);
            }
        };
        for (const model::Step& step : world.steps) {
            if (steps.change(step)) {
                are_links_checked = false;
            } else {
                check_from(steps.question_of(std::get<model::Ask>(step)).start);
            }
        }
        if (!are_links_checked) check_from(0);
    }

    std::vector<const Cause*> causes() const override { return {&missing_link, &false_link}; }

    std::vector<model::Body> fixed_cases() const override { return fixed_link_worlds(); }
    std::vector<Capacity> capacities(const subjects::Subject& subject) const override {
        return measure_linker(subject);
    }
};

}  // namespace
}  // namespace vicinity::parts

namespace vicinity::check {

const Target& portal_target() {
    static const parts::PortalTarget target(neighbourhood::query());
    return target;
}

}  // namespace vicinity::check
