// Laws of the neighbourhood search that no single answer shows.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "harness/check/runner.hpp"
#include "harness/check/world_run.hpp"
#include "harness/oracle/geometry.hpp"
#include "props/engine.hpp"

namespace vicinity::props::neighbourhood_test {
namespace {

using model::Answer;
using model::Point;
using model::Question;
using model::WorldCase;
using subjects::Caller;

/// Takes the subject through the steps, and hands over each query with the world as it then stands.
void for_each_query(const WorldCase& world, const subjects::Subject& subject,
                    const std::function<void(const subjects::World&, Caller&, const Question&)>& visit) {
    check::Run unjudged{subject};
    check::WorldRun run(world, unjudged);
    const std::unique_ptr<Caller> caller = run.world().caller("neighbourhood");
    for (const model::Step& step : world.steps) {
        if (!run.change(step)) visit(run.world(), *caller, run.question_of(std::get<model::Ask>(step)));
    }
}

void expect_same(const char* check, const std::string& how, const Answer& expected, const Answer& actual) {
    if (actual == expected) return;
    check::stop(check, how + "\nexpected: " + check::describe(expected, {.found = true}) +
                           "\ncame:     " + check::describe(actual, {.found = true}));
}

/// Stock Detour's search keeps none of these rules.
void expect_law_of_corrected_search(
    int count, const std::function<void(const WorldCase&, const subjects::Subject&)>& law) {
    if (chosen_trial().subject.traits().stock_queries()) GTEST_SKIP() << "this subject has the stock search";
    for (const Trial& trial : trials_of("neighbourhood")) {
        if (trial.subject.traits().stock_queries()) continue;
        expect_law("neighbourhood", count, trial.subject,
                   [&](const model::Case& tried) { law(std::get<WorldCase>(tried.body), trial.subject); });
    }
}

Answer first_of(Answer answer, std::size_t count) {
    answer.found.resize(std::min(count, answer.found.size()));
    return answer;
}

/// Every size at first, and then ever fewer.
std::uint32_t next_size(std::uint32_t size) {
    return size + 1 + size / 8;
}

void check_short_buffers(Caller& caller, Question question, const Answer& whole) {
    const auto all = static_cast<std::uint32_t>(whole.found.size());
    const auto try_room = [&](std::uint32_t room) {
        question.max_results = room;
        Answer expected = first_of(whole, room);
        expected.buffer_too_small = room < all;
        expect_same("prefix-buffer", "with room for " + std::to_string(room), expected, caller.ask(question));
    };
    for (std::uint32_t room = 0; room + 1 < all; room = next_size(room)) try_room(room);
    if (all > 0) try_room(all - 1);
    try_room(all);
}

void check_small_pools(Caller& caller, Question question, const Answer& whole) {
    std::size_t least = 1;
    for (question.max_nodes = 1;; question.max_nodes = next_size(question.max_nodes)) {
        const std::string how = "with " + std::to_string(question.max_nodes) + " nodes";
        const Answer actual = caller.ask(question);
        if (!actual.out_of_nodes) return expect_same("prefix-pool", how, whole, actual);

        least = std::clamp<std::size_t>(actual.found.size(), least, question.max_nodes);
        Answer expected = first_of(whole, least);
        expected.out_of_nodes = question.max_nodes < 1U << 16;  // no generated world needs as many
        expect_same("prefix-pool", how, expected, actual);
    }
}

TEST(Neighbourhood, CutShortIsAFlaggedPrefixOfTheWholeAnswer) {
    expect_law_of_corrected_search(1000, [](const WorldCase& world, const subjects::Subject& subject) {
        for_each_query(world, subject, [](const subjects::World&, Caller& caller, Question question) {
            question.max_results = question.max_nodes = model::unlimited;
            const Answer whole = caller.ask(question);
            check_short_buffers(caller, question, whole);
            check_small_pools(caller, question, whole);
        });
    });
}

TEST(Neighbourhood, AnswersAlikeOnAUsedScratchAndANewOne) {
    expect_law_of_corrected_search(1000, [](const WorldCase& world, const subjects::Subject& subject) {
        std::vector<Question> asked;
        for_each_query(world, subject, [&](const subjects::World& mesh, Caller& used, Question latest) {
            latest.max_nodes = 40;  // a caller keeps its scratch for as long as this stays the same
            asked.push_back(latest);
            std::vector variants = used.other_variants;
            variants.emplace_back();
            for (const Question& question : asked) {
                const Answer expected = mesh.caller("neighbourhood")->ask(question);
                for (const subjects::Variant& way : variants) {
                    if (way.parents)
                        expect_same("scratch-reuse", "on a used scratch", expected, used.ask(question, way));
                }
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
    for (model::Step& step : world.steps) {
        if (auto* const add = std::get_if<model::AddTile>(&step)) {
            add->tile.climb = snap(add->tile.climb, 0, 0);
            for (model::Polygon& polygon : add->tile.polygons) {
                std::ranges::for_each(polygon.corners, move);
                std::ranges::for_each(polygon.detail_points, move);
            }
            for (model::Connection& connection : add->tile.connections) {
                move(connection.start);
                move(connection.end);
                connection.radius = snap(connection.radius, 0, 0);
            }
        } else if (auto* const ask = std::get_if<model::Ask>(&step)) {
            move(ask->question.centre);
            ask->question.radius = snap(ask->question.radius, 0, 0);
        }
    }
    return world;
}

struct Sighting {
    Answer answer;
    std::vector<model::Link> ground_links;
};

/// Off-mesh starts are left out: their portals are landings, which are rounded to wherever the world lies.
std::vector<Sighting> sightings(const WorldCase& world, const subjects::Subject& subject) {
    std::vector<Sighting> seen;
    for_each_query(world, subject,
                   [&](const subjects::World& mesh, Caller& caller, const Question& question) {
                       const model::Graph graph = mesh.graph();
                       const model::Node* const start = graph.find(question.start);
                       if (start != nullptr && start->off_mesh) return;
                       seen.push_back({caller.ask(question)});
                       for (const model::Node& node : graph.nodes) {
                           for (const model::Link& link : node.links) {
                               if (!node.off_mesh && link.edge != 0xff)
                                   seen.back().ground_links.push_back(link);
                           }
                       }
                   });
    return seen;
}

TEST(Neighbourhood, AnswersAlikeWhereverTheWorldLies) {
    expect_law_of_corrected_search(600, [](const WorldCase& world, const subjects::Subject& subject) {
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
}  // namespace vicinity::props::neighbourhood_test
