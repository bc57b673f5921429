// Portals and the query, on generated worlds.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "props/engine.hpp"
#include "vicinity/check/world_run.hpp"
#include "vicinity/oracle/geometry.hpp"
#include "vicinity/scene/text.hpp"

namespace vicinity::props {
namespace {

using scene::Answer;
using scene::Point;
using scene::Query;
using scene::Target;
using scene::WorldCase;

void expect_every_subject_passes(Target target, int count) {
    for (const Trial& trial : world_trials()) {
        const bool is_chosen = &trial.subject == &chosen_trial().subject;
        const Tally tally = expect_passes(target, is_chosen ? count : count / 8, trial);
        if (testing::Test::HasFailure()) return;
        std::cout << trial.name() << ": the oracles abstained on " << tally.abstained << " of " << tally.cases
                  << " cases\n";
        // The others work in floats, so more of what they do is too close to call.
        if (trial.name() != "vicinity") continue;
        EXPECT_LT(100 * tally.abstained, tally.cases) << "FINDING oracle-abstains";
    }
}

TEST(Portals, MatchTheOracle) {
    expect_every_subject_passes(Target::portal, 10000);
}

TEST(Query, MatchesTheReference) {
    expect_every_subject_passes(Target::neighbourhood, 10000);
}

TEST(Classic, MatchesTheLinkedDetour) {
    if (check::find_subject("detour") == nullptr) GTEST_SKIP() << "this build has no Detour";
    expect_passes(Target::differential, 1000, {check::subject_named("detour"), {}});
}

/// Takes the subject through the steps, and hands over each query with the world as it then stands.
void for_each_query(const WorldCase& world, const check::Subject& subject,
                    const std::function<void(const check::World&, check::Asker&, const Query&)>& visit) {
    check::Verdict unused;
    const check::Watcher nobody;
    check::WorldRun run(world, subject, unused, nobody);
    const std::unique_ptr<check::Asker> asker = run.world().asker();
    for (const scene::Step& step : world.steps) {
        if (!run.change(step)) visit(run.world(), *asker, run.query_of(std::get<scene::Ask>(step)));
    }
}

void expect_same(const char* check, const std::string& how, const Answer& expected, const Answer& actual) {
    if (actual == expected) return;
    check::stop(check, how + "\nexpected: " + describe(expected) + "\ncame:     " + describe(actual));
}

/// Stock Detour's search keeps none of these rules.
void expect_law_of_corrected_search(int count,
                                    const std::function<void(const WorldCase&, const check::Subject&)>& law) {
    if (chosen_trial().subject.traits().stock_search) GTEST_SKIP() << "this subject has the stock search";
    for (const Trial& trial : world_trials()) {
        if (trial.subject.traits().stock_search) continue;
        expect_law(Target::neighbourhood, count, trial.subject,
                   [&](const scene::Case& tried) { law(std::get<WorldCase>(tried.body), trial.subject); });
    }
}

Answer first_of(Answer answer, std::size_t count) {
    answer.polygons.resize(std::min(count, answer.polygons.size()));
    return answer;
}

/// Every size at first, and then ever fewer.
std::uint32_t next_size(std::uint32_t size) {
    return size + 1 + size / 8;
}

void check_short_buffers(check::Asker& asker, Query query, const Answer& whole) {
    const auto all = static_cast<std::uint32_t>(whole.polygons.size());
    const auto try_room = [&](std::uint32_t room) {
        query.max_results = room;
        Answer expected = first_of(whole, room);
        expected.buffer_too_small = room < all;
        expect_same("prefix-buffer", "with room for " + std::to_string(room), expected, asker.ask(query, 0));
    };
    for (std::uint32_t room = 0; room + 1 < all; room = next_size(room)) try_room(room);
    if (all > 0) try_room(all - 1);
    try_room(all);
}

void check_small_pools(check::Asker& asker, Query query, const Answer& whole) {
    std::size_t least = 1;
    for (query.max_nodes = 1;; query.max_nodes = next_size(query.max_nodes)) {
        const std::string how = "with " + std::to_string(query.max_nodes) + " nodes";
        const Answer actual = asker.ask(query, 0);
        if (!actual.out_of_nodes) return expect_same("prefix-pool", how, whole, actual);

        least = std::clamp<std::size_t>(actual.polygons.size(), least, query.max_nodes);
        Answer expected = first_of(whole, least);
        expected.out_of_nodes = query.max_nodes < 1U << 16;  // no generated world needs as many
        expect_same("prefix-pool", how, expected, actual);
    }
}

TEST(Query, CutShortIsAFlaggedPrefixOfTheWholeAnswer) {
    expect_law_of_corrected_search(1000, [](const WorldCase& world, const check::Subject& subject) {
        for_each_query(world, subject, [](const check::World&, check::Asker& asker, Query query) {
            query.max_results = query.max_nodes = scene::unlimited;
            const Answer whole = asker.ask(query, 0);
            check_short_buffers(asker, query, whole);
            check_small_pools(asker, query, whole);
        });
    });
}

TEST(Query, AnswersAlikeOnAUsedScratchAndANewOne) {
    expect_law_of_corrected_search(1000, [](const WorldCase& world, const check::Subject& subject) {
        std::vector<Query> asked;
        for_each_query(world, subject, [&](const check::World& mesh, check::Asker& used, Query latest) {
            latest.max_nodes = 40;  // an asker keeps its scratch for as long as this stays the same
            asked.push_back(latest);
            for (const Query& query : asked) {
                const Answer expected = mesh.asker()->ask(query, 0);
                for (std::size_t way = 0; way < used.ways().size(); ++way)
                    expect_same("scratch-reuse", "on a used scratch", expected, used.ask(query, way));
            }
        });
    });
}

// Eighths are exact in floats up to 2^21, so a world on this lattice moves out to 2^20 unchanged.
constexpr double lattice_step = 0.125;
constexpr double lattice_cell = 64;
constexpr double lattice_reach = 4096;

/// The world with its cells scaled to `lattice_cell`, its points on the lattice, and its origin at `to`.
WorldCase on_lattice(WorldCase world, const Point& to, float tolerance) {
    const Point from = world.settings.origin;
    const double scale = lattice_cell / world.settings.tile_width;
    const auto snap = [scale](float value, float old_origin, float new_origin) {
        if (!std::isfinite(value)) return value;
        const double local = std::clamp((double{value} - old_origin) * scale, -lattice_reach, lattice_reach);
        return static_cast<float>(std::round(local / lattice_step) * lattice_step + new_origin);
    };
    const auto move = [&](Point& point) {
        point = {snap(point.x, from.x, to.x), snap(point.y, from.y, to.y), snap(point.z, from.z, to.z)};
    };

    world.settings.origin = to;
    world.settings.tile_width = world.settings.tile_depth = lattice_cell;
    world.settings.tolerance = tolerance;
    for (scene::Step& step : world.steps) {
        if (auto* const add = std::get_if<scene::AddTile>(&step)) {
            add->tile.climb = snap(add->tile.climb, 0, 0);
            for (scene::Polygon& polygon : add->tile.polygons) std::ranges::for_each(polygon.corners, move);
            for (scene::Connection& connection : add->tile.connections) {
                move(connection.start);
                move(connection.end);
                connection.radius = snap(connection.radius, 0, 0);
            }
        } else if (auto* const ask = std::get_if<scene::Ask>(&step)) {
            move(ask->query.centre);
            ask->query.radius = snap(ask->query.radius, 0, 0);
        }
    }
    return world;
}

struct Sighting {
    Answer answer;
    std::vector<scene::Link> ground_links;
};

/// Off-mesh starts are left out: their portals are landings, which are rounded to wherever the world lies.
std::vector<Sighting> sightings(const WorldCase& world, const check::Subject& subject) {
    std::vector<Sighting> seen;
    for_each_query(world, subject, [&](const check::World& mesh, check::Asker& asker, const Query& query) {
        const scene::Graph graph = mesh.graph();
        const scene::Node* const start = graph.find(query.start);
        if (start != nullptr && start->off_mesh) return;
        seen.push_back({asker.ask(query, 0)});
        for (const scene::Node& node : graph.nodes) {
            for (const scene::Link& link : node.links) {
                if (!node.off_mesh && link.edge != 0xff) seen.back().ground_links.push_back(link);
            }
        }
    });
    return seen;
}

TEST(Query, AnswersAlikeWhereverTheWorldLies) {
    expect_law_of_corrected_search(600, [](const WorldCase& world, const check::Subject& subject) {
        for (const Point& offset : {Point{0x1p20F, 0, -0x1p20F}, Point{-4096.125F, 512.5F, 17066.625F}}) {
            // What the far world would be given anyway, so that no depth lies between two tolerances.
            const double farthest = std::max(std::abs(offset.x), std::abs(offset.z)) + lattice_reach;
            const auto tolerance = static_cast<float>(std::max(0.01, 4 * oracle::float_step(farthest)));
            const std::vector<Sighting> near = sightings(on_lattice(world, {}, tolerance), subject);
            const std::vector<Sighting> far = sightings(on_lattice(world, offset, tolerance), subject);
            const std::string how = "on the lattice, moved to x = " + std::to_string(offset.x);
            for (std::size_t i = 0; i < near.size(); ++i) {
                if (near[i].ground_links == far.at(i).ground_links) {
                    expect_same("moved-answer", how, near[i].answer, far[i].answer);
                } else if (!subject.traits().stock_links) {  // Detour's linker does depend on the place
                    check::stop("moved-links", how + "\nexpected: the same links\ncame:     others");
                }
            }
        }
    });
}

}  // namespace
}  // namespace vicinity::props
