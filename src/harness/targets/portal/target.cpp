#include <utility>

#include "harness/check/world_run.hpp"
#include "harness/targets/neighbourhood/causes.hpp"

namespace vicinity::portal {
namespace {

using namespace check;
using namespace model::shapes;

using subjects::PortalEnds;

void fail_portal(WorldRun& run, const char* check, model::Ref from, model::Ref to, std::string_view expected,
                 std::string_view came, const Cause& cause = unexplained) {
    run.fail({check, &cause, failure_text(fmt::format("the portal from {} to {}", from, to), expected, came)},
             {from, to});
}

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
    if (!oracle::is_intersection_of_edges(from, link, to, ends.left, ends.right, steps))
        fail_portal(run, "portal-borders", from.ref, to.ref, "the intersection of their edges",
                    oracle::describe(ends.left) + " to " + oracle::describe(ends.right));
}

/// Detour works out both ends of a partial portal as a + (b - a) t in floats, which at t = 1 can miss b.
PortalEnds without_stock_rounding(const model::Node& from, const model::Link& link, PortalEnds ends) {
    const oracle::LinkPortal portal = oracle::portal_of(from, link);
    if (portal.from == 0 || portal.to != 255) return ends;
    const auto& [a, b, first, last] = portal;
    const model::Point rounded{a.x + (b.x - a.x), a.y + (b.y - a.y), a.z + (b.z - a.z)};
    return {first == last && ends.left == rounded ? b : ends.left, ends.right == rounded ? b : ends.right};
}

void check_polygon(WorldRun& run, const model::Node& from) {
    const std::vector<PortalEnds> by_link = run.world().portals_by_link(from.ref);
    for (const model::Link& link : from.links) {
        const auto check = [&](const PortalEnds& ends) {
            check_ends(
                run, from, link,
                run.world().traits().stock_queries() ? without_stock_rounding(from, link, ends) : ends);
        };
        if (!by_link.empty()) check(by_link.at(&link - from.links.data()));
        if (from.first_link(link.target) != &link) continue;
        if (const std::optional<PortalEnds> first = run.world().portal(from.ref, link.target)) {
            check(*first);
            continue;
        }
        // Detour finds a connection's end by its link back. If that is missing, it was judged already.
        const model::Node& to = *run.links().claimed.find(link.target);
        const bool lacks_link_back = to.off_mesh && to.first_link(from.ref) == nullptr;
        fail_portal(run, "portal-points", from.ref, to.ref, "that of their first link", "a refusal",
                    lacks_link_back ? missing_link : unexplained);
    }
}

void check_unlinked(WorldRun& run, model::Ref from, model::Ref to) {
    const model::Node* const node = run.links().claimed.find(from);
    if ((node == nullptr || node->first_link(to) == nullptr) && run.world().portal(from, to))
        fail_portal(run, "portal-unlinked", from, to, "a refusal, since they are not linked", "a portal");
}

void check_links(WorldRun& run) {
    const JudgedLinks& links = run.links();
    for (std::size_t i = 0; i < links.causes.size(); ++i) {
        const oracle::LinkFault& fault = links.verdict.faults[i];
        run.fail({"links", links.causes[i], fault.message, "addTile"}, {fault.from, fault.link.target});
    }
    for (const model::Node& node : links.claimed.nodes) check_polygon(run, node);
}

void check_case(const model::Body& body, Run& run) {
    const auto& world = std::get<model::WorldCase>(body);
    WorldRun steps(world, run);
    bool are_links_checked = false;
    // A question's start, perhaps stale or forged, is the other end of the pairs that must have no portal.
    const auto check_from = [&](model::Ref asked) {
        if (!std::exchange(are_links_checked, true)) check_links(steps);
        for (const model::Node& node : steps.links().claimed.nodes) {
            check_unlinked(steps, node.ref, asked);
            check_unlinked(steps, asked, node.ref);
        }
    };
    for (const model::Step& step : world.steps)
        if (steps.change(step))
            are_links_checked = false;
        else
            check_from(steps.question_of(std::get<model::Ask>(step)).start);
    if (!are_links_checked) check_from(0);
}

// Small worlds that each put one thing to a linker.

constexpr int stock_links_per_edge = 4;
constexpr int stock_layers = 32;
constexpr int most_measured = 60;

model::Tile roomy_square(float side) {
    return with_room_for_links(grid(1, 1, {}, side), most_measured);
}

/// The last tile's first polygon faces this many of one tile.
model::WorldCase edge_facing_polygons(int count) {
    const auto side = static_cast<float>(count);
    return world_of({placed(grid(1, count, {side, 0, 0}), 1, 0), roomy_square(side)}, side, 0, {}, 0);
}

/// It faces one polygon in each of this many layers.
model::WorldCase edge_facing_layers(int count) {
    std::vector<model::Tile> tiles;
    for (int layer = 0; layer < count; ++layer) {
        tiles.push_back(placed(grid(1, 1, {64, 0, static_cast<float>(layer)}), 1, 0, layer));
        tiles.back().polygons[0].edges = {border(low_x), {}, {}, {}};
    }
    tiles.push_back(roomy_square(64));
    return world_of(tiles, 64, 0, {}, 0);
}

model::WorldCase squares_that_touch_at_a_corner() {
    constexpr float far = 300'000;
    return world_of({grid(1, 1, {far, 0, far}, 4), placed(grid(1, 1, {far + 4, 0, far + 4}, 4), 1, 0)}, 8, 0,
                    {}, 0);
}

/// Stock's salt has at least 10 bits, and skips 0 when it wraps.
model::WorldCase tile_reloaded_past_its_salt() {
    model::WorldCase world{{.salt_bits = 10, .tile_bits = 2, .polygon_bits = 20},
                           {model::AddTile{0, placed(grid(1, 1, {1, 0, 0}), 1, 0)}}};
    for (std::uint32_t id = 1; id <= 1030; ++id) {
        world.steps.emplace_back(model::AddTile{id, grid(1, 1)});
        world.steps.emplace_back(model::RemoveTile{id});
    }
    return world;
}

std::uint32_t links_of_last_tile(const model::WorldCase& world, const subjects::Subject& subject) {
    Run unjudged{subject};
    WorldRun run(world, unjudged);
    for (const model::Step& step : world.steps) run.change(step);
    const model::Graph graph = run.world().graph();
    return static_cast<std::uint32_t>(graph.nodes.at(graph.nodes.size() - 1 - most_measured).links.size());
}

std::vector<model::Body> fixed_link_worlds() {
    return {edge_facing_polygons(stock_links_per_edge), edge_facing_polygons(most_measured),
            edge_facing_layers(stock_layers),           edge_facing_layers(most_measured),
            squares_that_touch_at_a_corner(),           tile_reloaded_past_its_salt()};
}

std::vector<Capacity> measure_linker(const subjects::Subject& subject) {
    if (!subject.traits().stock_links) return {};
    const std::uint32_t links = links_of_last_tile(edge_facing_polygons(most_measured), subject);
    const std::uint32_t layers = links_of_last_tile(edge_facing_layers(most_measured), subject);
    return {{"links-per-edge", links, stock_links_per_edge, links == most_measured},
            {"layers", layers, stock_layers, layers == most_measured}};
}

}  // namespace

Checks checks() {
    static constexpr std::array<std::string_view, 3> functions{"getPortalPoints", "addTile", "removeTile"};
    return {.query = neighbourhood::checks().query,
            .check = check_case,
            .causes = {&missing_link, &false_link, &doubled_link, &old_landing},
            .fixed_cases = fixed_link_worlds,
            .capacities = measure_linker,
            .functions = functions};
}

}  // namespace vicinity::portal
