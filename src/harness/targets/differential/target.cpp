// `classic` against the real library, and our linker against Detour's.

#include "harness/check/world_run.hpp"
#include "harness/subjects/adapter.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/targets/neighbourhood/causes.hpp"

namespace vicinity::differential {
namespace {

using namespace check;

/// With only what both linkers must agree on.
std::vector<model::Link> ground_links(const model::Node& node) {
    std::vector<model::Link> links;
    for (const model::Link& link : node.links) {
        if (!node.off_mesh && link.edge != 0xff) links.push_back({link.target, link.edge, link.side});
    }
    return links;
}

/// Detour's links must be ours, in our order, less those that it is known to leave out.
void compare_linkers(WorldRun& detour, const model::Graph& ours, Verdict& verdict) {
    const JudgedLinks& theirs = detour.links();
    if (theirs.verdict.abstentions != 0) {  // its floats could have gone either way
        verdict.abstained = true;
        return;
    }
    for (const model::Node& node : ours.nodes) {
        const std::vector<model::Link> due = ground_links(*theirs.verdict.right.find(node.ref));
        if (ground_links(node) == due) continue;
        const bool is_only_order = std::ranges::is_permutation(ground_links(node), due);
        const std::string message =
            failure_text(fmt::format("the links of {}", node.ref),
                         "Detour's, and those that it is known to leave out", "others");
        detour.fail({is_only_order ? "classic-link-order" : "linker-differs", &unexplained, message},
                    {node.ref});
    }
}

void compare_overlaps(WorldRun& detour, const subjects::Subject& real, model::Ref start) {
    const model::Graph& graph = detour.links().claimed;
    const model::Node* const first = graph.find(start);
    if (first == nullptr) return;
    for (const model::Node& second : graph.nodes) {
        const bool expected = real.overlap(first->corners, second.corners, 0).front();
        if (subjects::classic_on_own_mesh().overlap(first->corners, second.corners, 0).front() == expected)
            continue;
        detour.fail({"classic-overlap", &unexplained,
                     fmt::format("whether {} overlaps {}\nDetour:  {}\nclassic: {}", start, second.ref,
                                 expected, !expected)},
                    {start, second.ref});
    }
}

/// Whether a search from `start` would see the same in both. Where an off-mesh link lands is no part of that.
bool searches_alike(const model::Graph& a, const model::Graph& b, model::Ref start) {
    const auto is_alike = [start](const model::Node& x, const model::Node& y) {
        if (x.off_mesh) return x.ref != start;
        return std::ranges::equal(x.links, y.links, [](model::Link first, const model::Link& second) {
            first.landing = second.landing;
            return first == second;
        });
    };
    return std::ranges::equal(a.nodes, b.nodes, is_alike);
}

void check_against_detour(const model::WorldCase& world, Run& run) {
    const subjects::Subject& real = subjects::subject_named("detour");
    Run on_detour{real, run.watcher};
    Run on_ours{subjects::classic_on_own_mesh()};
    WorldRun detour(world, on_detour);
    WorldRun ours({subjects::to_model(detour.world().options()), world.steps}, on_ours);
    const std::unique_ptr<subjects::Caller> stock = detour.world().caller("neighbourhood");

    for (const model::Step& step : world.steps) {
        ours.change(step);
        if (detour.change(step)) continue;
        const model::Question question = detour.question_of(std::get<model::Ask>(step));
        compare_linkers(detour, ours.links().claimed, run.verdict);
        compare_overlaps(detour, real, question.start);
        run.verdict.abstained |= on_ours.verdict.abstained;
        if (!detour.may_ask(question)) {
            run.verdict.abstained = true;
            continue;
        }

        const model::Answer expected = stock->ask(question);
        const auto compare = [&](std::string_view name, const subjects::World& mesh) {
            const model::Answer actual =
                mesh.caller("neighbourhood", subjects::Implementation::classic)->ask(question);
            if (actual == expected) return;
            detour.fail(
                {"classic-answer", &unexplained,
                 fmt::format("the query from {} with radius {}, classic on {}\nDetour:  {}\nclassic: {}",
                             question.start, question.radius, name, describe(expected, {.found = true}),
                             describe(actual, {.found = true}))},
                {question.start});
        };
        if (!subjects::adapter_file())
            compare("the dtNavMesh", detour.world());  // it is compiled for the linked one
        if (searches_alike(ours.links().claimed, detour.links().claimed, question.start))
            compare("our mesh", ours.world());
    }
}

void check_case(const model::Body& body, Run& run) {
    try {
        check_against_detour(std::get<model::WorldCase>(body), run);
    } catch (const Stop& stopped) {
        // With the Detour as the subject, to differ from `classic` breaks no promise.
        const bool judges_detour = run.subject.traits().implementation == subjects::Implementation::detour;
        if (!judges_detour || !stopped.failure.check.starts_with("classic-")) throw;
        run.verdict.notes.insert(
            "It does not answer bit for bit as `classic` does, which matters only in lockstep.");
    }
}

}  // namespace

Checks checks() {
    static constexpr std::array<std::string_view, 1> functions{"addTile"};
    return {.query = neighbourhood::checks().query, .check = check_case, .functions = functions};
}

}  // namespace vicinity::differential
