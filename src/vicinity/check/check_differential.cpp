#include <fmt/core.h>

#include <algorithm>

#include "vicinity/check/convert.hpp"
#include "vicinity/check/subjects/own.hpp"
#include "vicinity/check/world_run.hpp"
#include "vicinity/scene/text.hpp"

// `classic` against the real library, and our linker against Detour's.
namespace vicinity::check {
namespace {

std::vector<scene::Link> ground_links(const scene::Node& node) {
    std::vector<scene::Link> links;
    if (!node.off_mesh)
        std::ranges::copy_if(node.links, std::back_inserter(links),
                             [](const scene::Link& link) { return link.edge != 0xff; });
    return links;
}

/// Detour's links must be ours, in our order, less those that it is known to leave out.
void compare_linkers(WorldRun& detour, const scene::Graph& ours) {
    const Links& theirs = detour.links();
    if (theirs.settlement.abstentions != 0) return;  // its floats could have gone either way
    for (const scene::Node& node : ours.nodes) {
        const auto is_same = [](const scene::Link& a, const scene::Link& b) {
            return a.target == b.target && a.edge == b.edge && a.side == b.side;
        };
        if (std::ranges::equal(ground_links(node), ground_links(*theirs.settlement.right.find(node.ref)),
                               is_same))
            continue;
        detour.fail({"linker-differs", Cause::unexplained,
                     fmt::format("the links of {}\nexpected: Detour's, and those that it is known to leave "
                                 "out\ncame:     others",
                                 node.ref)},
                    {node.ref});
    }
}

void compare_overlaps(WorldRun& detour, const Subject& real, scene::Ref start) {
    const scene::Graph& graph = detour.links().claimed;
    const scene::Node* const first = graph.find(start);
    if (first == nullptr) return;
    for (const scene::Node& second : graph.nodes) {
        const bool expected = real.overlap(first->corners, second.corners, 0).front();
        if (classic_subject().overlap(first->corners, second.corners, 0).front() == expected) continue;
        detour.fail({"classic-overlap", Cause::unexplained,
                     fmt::format("whether {} overlaps {}\nDetour:  {}\nclassic: {}", start, second.ref,
                                 expected, !expected)},
                    {start, second.ref});
    }
}

/// Whether a search from `start` would see the same in both. Where an off-mesh link lands is no part of that.
bool searches_alike(const scene::Graph& a, const scene::Graph& b, scene::Ref start) {
    const auto is_alike = [start](const scene::Node& x, const scene::Node& y) {
        if (x.off_mesh) return x.ref != start;
        return std::ranges::equal(x.links, y.links, [](scene::Link first, const scene::Link& second) {
            first.landing = second.landing;
            return first == second;
        });
    };
    return std::ranges::equal(a.nodes, b.nodes, is_alike);
}

}  // namespace

void check_against_detour(const scene::WorldCase& world, Verdict& verdict, const Watcher& watcher) {
    const Subject& real = subject_named("detour");
    Verdict of_floats;  // this target's oracle is Detour, which never abstains
    WorldRun detour(world, real, of_floats, watcher);
    const scene::WorldCase same_refs{to_scene(detour.options()), world.steps};
    const Watcher nobody;
    WorldRun ours(same_refs, classic_subject(), verdict, nobody);
    const std::unique_ptr<Asker> asker = detour.world().asker();

    for (const scene::Step& step : world.steps) {
        ours.change(step);
        if (detour.change(step)) continue;
        const scene::Query query = detour.query_of(std::get<scene::Ask>(step));
        compare_linkers(detour, ours.links().claimed);
        compare_overlaps(detour, real, query.start);

        const scene::Answer expected = asker->ask(query, 0);
        const auto compare = [&](std::string_view mesh, const scene::Answer& actual) {
            if (actual == expected) return;
            detour.fail(
                {"classic-answer", Cause::unexplained,
                 fmt::format("the query from {} with radius {}, classic on {}\nDetour:  {}\nclassic: {}",
                             query.start, query.radius, mesh, describe(expected), describe(actual))},
                {query.start});
        };
        compare("the dtNavMesh", asker->ask_classic(query).answer);
        if (searches_alike(ours.links().claimed, detour.links().claimed, query.start)) {
            compare("our mesh", ours.world().asker()->ask(query, 0));
        }
    }
}

}  // namespace vicinity::check
