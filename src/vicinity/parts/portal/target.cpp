#include <algorithm>

#include "vicinity/check/world_run.hpp"
#include "vicinity/check/world_target.hpp"
#include "vicinity/oracle/link_constants.hpp"
#include "vicinity/oracle/portal.hpp"
#include "vicinity/parts/portal/fixed_worlds.hpp"
#include "vicinity/queries/neighbourhood/query.hpp"

namespace vicinity::parts {
namespace {

using namespace check;

using subjects::PortalEnds;

void check_ends(WorldRun& run, const model::Node& from, const model::Link& link, const PortalEnds& ends) {
    const JudgedLinks& links = run.links();
    const model::Node& to = *links.claimed.find(link.target);
    if (const auto wrong = oracle::judge_portal(from, link, to, ends.left, ends.right))
        run.fail({"portal-points", &unexplained, *wrong}, {from.ref, to.ref});

    // A link that should not be there has failed already, and its edges may have nothing in common.
    const auto is_false = [&](const oracle::LinkFault& fault) {
        return fault.kind == oracle::LinkFault::Kind::through_corner && fault.from == from.ref &&
               fault.link == link;
    };
    if (link.side == model::no_side || from.off_mesh || to.off_mesh ||
        std::ranges::any_of(links.verdict.faults, is_false))
        return;
    // Some releases of Detour truncate a link's limits, where we round them.
    const double steps = run.world().traits().stock_links ? 1.001 : 0.501;
    if (!oracle::is_intersection_of_edges(from, link, to, ends.left, ends.right, steps)) {
        run.fail(
            {"portal-borders", &unexplained,
             fmt::format(
                 "the portal from {} to {}\nexpected: the intersection of their edges\ncame:     {} to {}",
                 from.ref, to.ref, oracle::describe(ends.left), oracle::describe(ends.right))},
            {from.ref, to.ref});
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

void check_polygon(WorldRun& run, const model::Node& from, const subjects::Traits& traits) {
    const model::Graph& graph = run.links().claimed;
    const std::vector<PortalEnds> by_link = run.world().portals_by_link(from.ref);
    for (std::size_t i = 0; i < from.links.size(); ++i) {
        const model::Link& link = from.links[i];
        const model::Node& to = *graph.find(link.target);
        if (!by_link.empty()) {
            const PortalEnds& ends = by_link.at(i);
            check_ends(run, from, link,
                       traits.stock_queries() ? without_stock_rounding(from, link, ends) : ends);
        }

        if (&*std::ranges::find(from.links, link.target, &model::Link::target) != &link) continue;
        const std::optional<PortalEnds> first = run.world().portal(from.ref, to.ref);
        if (first) {
            check_ends(run, from, link,
                       traits.stock_queries() ? without_stock_rounding(from, link, *first) : *first);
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

void check_links(WorldRun& run, const subjects::Traits& traits) {
    const JudgedLinks& links = run.links();
    for (std::size_t i = 0; i < links.causes.size(); ++i) {
        const oracle::LinkFault& fault = links.verdict.faults[i];
        run.fail({"links", links.causes[i], fault.message}, {fault.from, fault.link.target});
    }
    for (const model::Node& node : links.claimed.nodes) check_polygon(run, node, traits);
}

class PortalTarget final : public WorldTarget {
public:
    using WorldTarget::WorldTarget;

    void check(const model::Body& body, Run& run) const override {
        const auto& world = std::get<model::WorldCase>(body);
        WorldRun steps(world, run);
        bool are_links_checked = false;
        // A question's start, which may be stale or forged, is the other end of the pairs that must have no
        // portal.
        const auto check_from = [&](model::Ref asked) {
            if (!std::exchange(are_links_checked, true)) check_links(steps, run.subject.traits());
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
