#include <fmt/core.h>

#include <algorithm>

#include "vicinity/check/world_run.hpp"
#include "vicinity/oracle/portal.hpp"

namespace vicinity::check {
namespace {

/// Only a case written by hand can have a border edge that does not run along its border.
bool borders_are_straight(const scene::WorldCase& world) {
    const auto is_straight = [](const scene::Polygon& polygon) {
        for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
            if (polygon.edges[i].kind != scene::Edge::Kind::border) continue;
            const scene::Point& a = polygon.corners[i];
            const scene::Point& b = polygon.corners[(i + 1) % polygon.corners.size()];
            if (polygon.edges[i].to % 4 == 0 ? a.x != b.x : a.z != b.z) return false;
        }
        return true;
    };
    return std::ranges::all_of(world.steps, [&](const scene::Step& step) {
        const auto* add = std::get_if<scene::AddTile>(&step);
        return add == nullptr || std::ranges::all_of(add->tile.polygons, is_straight);
    });
}

struct Setting : Subject::Traits {
    bool straight_borders;
};

/// The contract says where a portal lies only for neighbours that really share their edge.
bool should_lie_on_both(const scene::Node& from, const scene::Link& link, const scene::Node& to,
                        bool straight_borders) {
    if (from.off_mesh || to.off_mesh) return false;
    if (link.side != scene::no_side) return straight_borders;
    const scene::Point& a = from.corners[link.edge];
    const scene::Point& b = from.corners[(link.edge + 1U) % from.corners.size()];

    for (std::size_t i = 0; i < to.corners.size(); ++i) {
        const scene::Point& next = to.corners[(i + 1) % to.corners.size()];
        if ((to.corners[i] == b && next == a) || (to.corners[i] == a && next == b)) return true;
    }
    return false;
}

void check_ends(WorldRun& run, const scene::Node& from, const scene::Link& link, const PortalEnds& ends) {
    const scene::Node& to = *run.links().claimed.find(link.target);
    if (const std::optional<std::string> wrong =
            oracle::judge_portal(from, link, to, ends.left, ends.right)) {
        run.fail({"portal-points", Cause::unexplained, *wrong}, {from.ref, to.ref});
    }
}

/// Detour works out both ends of a partial portal as a + (b - a) t in floats, which at t = 1 can miss b.
PortalEnds without_stock_rounding(const scene::Node& from, const scene::Link& link, PortalEnds ends) {
    const oracle::Opening opening = oracle::opening_of(from, link);
    if (opening.from == 0 || opening.to != 255) return ends;
    const auto& [a, b, first, last] = opening;
    const scene::Point rounded{a.x + (b.x - a.x), a.y + (b.y - a.y), a.z + (b.z - a.z)};
    return {first == last && ends.left == rounded ? b : ends.left, ends.right == rounded ? b : ends.right};
}

void check_polygon(WorldRun& run, const scene::Node& from, const Setting& setting) {
    const scene::Graph& graph = run.links().claimed;
    const std::vector<PortalEnds> by_link = run.world().portals_by_link(from.ref);
    for (std::size_t i = 0; i < from.links.size(); ++i) {
        const scene::Link& link = from.links[i];
        const scene::Node& to = *graph.find(link.target);
        if (!by_link.empty()) {
            const PortalEnds& ends = by_link.at(i);
            check_ends(run, from, link,
                       setting.stock_search ? without_stock_rounding(from, link, ends) : ends);
        }
        if (!setting.stock_links && should_lie_on_both(from, link, to, setting.straight_borders) &&
            !oracle::on_both_borders(from, to, by_link.at(i).left, by_link.at(i).right)) {
            run.fail({"portal-borders", Cause::unexplained,
                      fmt::format("the portal of link {} from {} to {}\nexpected: on the borders of "
                                  "both\ncame:     off one of them",
                                  i, from.ref, to.ref)},
                     {from.ref, to.ref});
        }

        if (&*std::ranges::find(from.links, link.target, &scene::Link::target) != &link) continue;
        const std::optional<PortalEnds> first = run.world().portal(from.ref, to.ref);
        if (first) {
            check_ends(run, from, link,
                       setting.stock_links ? without_stock_rounding(from, link, *first) : *first);
        } else {
            run.fail({"portal-points", Cause::unexplained,
                      fmt::format(
                          "the portal from {} to {}\nexpected: that of their first link\ncame:     a refusal",
                          from.ref, to.ref)},
                     {from.ref, to.ref});
        }
    }
}

void check_unlinked(WorldRun& run, scene::Ref from, scene::Ref to) {
    const scene::Node* const node = run.links().claimed.find(from);
    const bool linked = node != nullptr && std::ranges::count(node->links, to, &scene::Link::target) != 0;
    if (linked || !run.world().portal(from, to)) return;
    run.fail({"portal-unlinked", Cause::unexplained,
              fmt::format(
                  "the portal from {} to {}, which are not linked\nexpected: a refusal\ncame:     a portal",
                  from, to)},
             {from, to});
}

void check_all(WorldRun& run, scene::Ref asked, const Setting& setting) {
    const Links& links = run.links();
    for (const oracle::LinkFault& fault : links.settlement.faults) {
        run.fail({"links", Cause::missing_link, fault.message}, {fault.from, fault.link.target});
    }
    for (const scene::Node& node : links.claimed.nodes) {
        check_polygon(run, node, setting);
        check_unlinked(run, node.ref, asked);
        check_unlinked(run, asked, node.ref);
    }
}

}  // namespace

void check_portals(const scene::WorldCase& world, const Subject& subject, Verdict& verdict,
                   const Watcher& watcher) {
    WorldRun run(world, subject, verdict, watcher);
    const Setting setting{subject.traits(), borders_are_straight(world)};
    // A query's start, which may be stale or forged, is the other end of the pairs that must have no portal.
    for (const scene::Step& step : world.steps) {
        if (!run.change(step)) check_all(run, run.query_of(std::get<scene::Ask>(step)).start, setting);
    }
    if (world.steps.empty() || !std::holds_alternative<scene::Ask>(world.steps.back()))
        check_all(run, 0, setting);
}

}  // namespace vicinity::check
