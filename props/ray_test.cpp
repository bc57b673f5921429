// Laws that tie the queries that walk to one another, and that no single answer shows.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "harness/check/runner.hpp"
#include "harness/check/world_run.hpp"
#include "harness/targets/ray/region.hpp"
#include "props/chance.hpp"
#include "props/engine.hpp"

namespace vicinity::props::ray_test {
namespace {

using model::Answer;
using model::Question;
using oracle::spot_of;

constexpr float clear = std::numeric_limits<float>::max();

/// A world as it stands, and a question that it does not refuse.
struct Scene {
    const subjects::World& world;
    const model::Graph& graph;
    oracle::Ground ground;
    Question question;
    bool is_excused = false;

    std::vector<std::pair<std::string_view, Question>> asked_so_far;

    Answer ask(std::string_view query, const Question& asked) {
        asked_so_far.emplace_back(query, asked);
        return world.caller(query)->ask(asked);
    }

    /// The oracles tell that with no answer.
    bool has_asked_past_contract() {
        return std::ranges::any_of(asked_so_far, [this](const auto& asked) {
            return check::target_named(asked.first)
                .query->oracle({ground, asked.second, {.invalid_param = true}, {}})
                .is_past_contract;
        });
    }

    /// Where the ray or the move begins.
    oracle::Spot start() const {
        return start_on(ground, *graph.find(question.start), question.centre, {})
            .value_or(spot_of(question.centre));
    }

    /// A corridor may take a steep opening where a level one lies over it, and a ray may not.
    bool has_rival_floors() {
        const auto has_rival = [this](model::Ref ref) {
            const model::Node* const node = graph.find(ref);
            if (node == nullptr) return false;
            const std::vector<oracle::Way> ways = ways_from(ground, *node, {}, {});
            return ways.size() != ground.open_ones(*node, {}).size() ||
                   std::ranges::any_of(ways, &oracle::Way::has_rival);
        };
        return std::ranges::any_of(question.corridor, has_rival);
    }

    bool any_corner(std::span<const model::Ref> polygons,
                    const std::function<bool(const model::Point&)>& test) const {
        return std::ranges::any_of(polygons, [&](model::Ref ref) {
            const model::Node* const node = graph.find(ref);
            return node != nullptr && std::ranges::any_of(node->corners, test);
        });
    }

    /// The tolerance, and the widest seam.
    double slack_at(const model::Point& point) const {
        const double rounding =
            std::max(oracle::float_step_at(point), oracle::float_step_at(*graph.find(question.start)));
        return std::max<double>(world.options().tolerance, 4 * rounding) + 0.01;
    }
};

void require(bool holds, const char* law, const Answer& first, const Answer& second) {
    const check::AnswerParts words{.value = "value"};
    if (!holds)
        check::stop(law, fmt::format("{}\nand then: {}", describe(first, words), describe(second, words)));
}

/// `law` gives whether it applied, which it must do often.
void expect_walking_law(const char* target, const std::function<bool(Scene&)>& law) {
    if (chosen_trial().subject.traits().stock_queries()) GTEST_SKIP() << "this subject has the stock queries";
    for (const Trial& trial : trials_of(target)) {
        if (trial.subject.traits().stock_queries()) continue;
        int applied = 0;
        int excused = 0;
        const int cases = expect_law(target, 1000, trial.subject, [&](const model::Case& tried) {
            auto world = std::get<model::WorldCase>(tried.body);
            // Under a smaller one, a point in a seam is too far from any polygon to have a height.
            world.settings.tolerance = std::max(world.settings.tolerance, default_tolerance);
            check::Run unjudged{trial.subject};
            check::WorldRun run(world, unjudged);
            for (const model::Step& step : world.steps) {
                if (run.change(step)) continue;
                const check::JudgedLinks& links = run.links();
                const auto source = [&](model::Ref ref) -> const model::Polygon& {
                    return links.linker->polygon(ref);
                };
                const auto climb = [&](model::Ref ref) { return links.linker->placed(ref).tile.climb; };
                Scene scene{run.world(),
                            links.verdict.right,
                            {links.verdict.right, source, climb, world.settings.tolerance},
                            run.question_of(std::get<model::Ask>(step))};
                Question& question = scene.question;
                question.max_results = question.max_nodes = model::unlimited;
                if (scene.graph.find(question.start) != nullptr && oracle::is_finite(question.centre) &&
                    oracle::is_finite(question.end)) {
                    try {
                        applied += law(scene) ? 1 : 0;
                    } catch (const check::Stop& stopped) {
                        if (stopped.failure.check == "prefix-buffer" || !scene.has_asked_past_contract())
                            throw;
                        scene.is_excused = true;
                    }
                    excused += scene.is_excused ? 1 : 0;
                }
            }
        });
        EXPECT_GT(applied, cases / 10);
        EXPECT_LE(excused, most_by_chance(0.05, applied));
    }
}

TEST(Ray, AlongALegOfAStraightPathHitsNothing) {
    expect_walking_law("straight", [](Scene& scene) {
        check::target_named("straight").query->complete(scene.graph, scene.question);
        const Answer path = scene.ask("straight", scene.question);
        for (std::size_t i = 1; i < path.points.size(); ++i) {
            const model::Waypoint& from = path.points[i - 1];
            if (scene.graph.find(from.polygon)->off_mesh) continue;
            const auto cast_at = [&](const model::Point& end) {
                return scene.ask("ray", {.start = from.polygon, .centre = from.position, .end = end});
            };
            const model::Point& to = path.points[i].position;
            const Answer ray = cast_at(to);
            if (ray.value == clear) continue;
            // A turn gives way to a goal that faces it across a seam, as the two are one corner.
            const auto is_turn = [&](const model::Point& corner) {
                return oracle::distance(spot_of(corner), spot_of(to)) <= scene.slack_at(to) &&
                       cast_at(corner).value == clear;
            };
            const bool is_goal = i + 1 == path.points.size() || path.points[i].flags != 0;
            scene.is_excused =
                (is_goal && scene.any_corner(scene.question.corridor, is_turn)) || scene.has_rival_floors();
            require(scene.is_excused, "leg-is-clear", path, ray);
        }
        return path.points.size() > 2;
    });
}

TEST(Ray, ThatIsClearCanBeWalked) {
    expect_walking_law("ray", [](Scene& scene) {
        const Answer ray = scene.ask("ray", scene.question);
        // As in Detour, a ray leaves a connection and a move does not.
        if (ray.value != clear || scene.graph.find(scene.question.start)->off_mesh) return false;
        const Answer move = scene.ask("move", scene.question);
        const model::Point& end = scene.question.end;
        if (oracle::distance(spot_of(move.position.value()), spot_of(end)) <= scene.slack_at(end))
            return true;
        // A ray is as wide as rounding, so it may go round a corner that lies just outside the move's disc.
        const oracle::Spot start = scene.start();
        const oracle::Course course(start, spot_of(end));
        scene.is_excused = scene.any_corner(ray.polygons, [&](const model::Point& corner) {
            const oracle::Spot spot = spot_of(corner);
            return oracle::distance(spot, course.at(course.length() / 2)) > course.length() / 2 &&
                   oracle::distance(spot, oracle::Ends{start, spot_of(end)}) <= scene.slack_at(corner);
        });
        require(scene.is_excused, "clear-is-walkable", ray, move);
        return true;
    });
}

TEST(Ray, HitsNoNearerThanTheNearestWall) {
    expect_walking_law("ray", [](Scene& scene) {
        Question& question = scene.question;
        const Answer ray = scene.ask("ray", question);
        const model::Node& start = *scene.graph.find(question.start);
        if (ray.value == clear || ray.polygons.empty() || start.off_mesh) return false;
        question.radius = 1e9;
        const Answer wall = scene.ask("distance", question);
        const double length = oracle::distance(scene.start(), spot_of(question.end));
        if (ray.value.value() * length * (1 + 1e-6) >= wall.value.value() - scene.slack_at(start.corners[0]))
            return true;
        // A polygon that is one point stops a ray, but a wall has a length.
        const model::Point& first = scene.graph.find(ray.polygons.back())->corners[0];
        scene.is_excused = !scene.any_corner({&ray.polygons.back(), 1}, [&](const model::Point& corner) {
            return corner.x != first.x || corner.z != first.z;
        });
        require(scene.is_excused, "hit-is-past-wall", ray, wall);
        return true;
    });
}

TEST(Ray, IsTheSameWithAnyBuffer) {
    expect_walking_law("ray", [](Scene& scene) {
        const Answer whole = scene.ask("ray", scene.question);
        for (std::uint32_t& room = scene.question.max_results = 0; room < whole.polygons.size(); ++room) {
            const Answer cut = scene.ask("ray", scene.question);
            Answer expected = whole;
            expected.polygons.resize(room);
            expected.buffer_too_small = room > 0 || cut.buffer_too_small;
            require(cut == expected, "prefix-buffer", whole, cut);
        }
        return whole.polygons.size() > 1;
    });
}

TEST(StraightPath, CutShortIsAFlaggedPrefixOfTheWhole) {
    expect_walking_law("straight", [](Scene& scene) {
        check::target_named("straight").query->complete(scene.graph, scene.question);
        const Answer whole = scene.ask("straight", scene.question);
        for (std::uint32_t& room = scene.question.max_results = 1; room < whole.points.size(); ++room) {
            const Answer cut = scene.ask("straight", scene.question);
            Answer expected{.buffer_too_small = true, .points = whole.points};
            expected.points.resize(room);
            require(cut == expected, "prefix-buffer", whole, cut);
        }
        return whole.points.size() > 2;
    });
}

TEST(Move, EndsWhereThereIsAHeight) {
    expect_walking_law("move", [](Scene& scene) {
        const Answer move = scene.ask("move", scene.question);
        const Answer height =
            scene.ask("height", {.start = move.polygons.back(), .centre = move.position.value()});
        require(height.value.has_value(), "move-has-height", move, height);
        return true;
    });
}

}  // namespace
}  // namespace vicinity::props::ray_test
