// What a job costs at a size, and at ten times that.

#include <algorithm>

#include "cli/audit/audit.hpp"
#include "harness/check/judged_links.hpp"
#include "tests/bench/levels.hpp"
#include "tests/core/awkward_levels.hpp"

namespace vicinity::bench {
namespace {

using namespace awkward;

/// Gives the nanoseconds that count. It throws a std::runtime_error to refuse the level.
using Job = double (*)(const io::Level&);

double load(const io::Level& level) {
    return nanoseconds_of([&] { subjects::mesh_of(level); });
}

void growth(benchmark::State& state, int large, io::Level (*make)(int), Job job = load) {
    const std::array sizes{make(large / 10), make(large)};
    std::array<std::array<double, 5>, 2> times{};
    bool is_refused = false;
    while (state.KeepRunning()) {
        for (std::size_t round = 0; round < times[0].size(); ++round) {
            for (std::size_t size = 0; size < sizes.size(); ++size) {
                const double until_refusal = nanoseconds_of([&] {
                    try {
                        times[size][round] = job(sizes[size]);
                    } catch (const std::runtime_error&) {
                        is_refused = true;
                    }
                });
                if (times[size][round] == 0) times[size][round] = until_refusal;
            }
        }
    }
    for (auto& rounds : times) std::ranges::sort(rounds);
    state.counters["small_ms"] = times[0][2] / 1e6;
    state.counters["large_ms"] = times[1][2] / 1e6;
    state.counters["ratio"] = times[1][2] / times[0][2];
    state.counters["refused"] = is_refused ? 1 : 0;
}

BENCHMARK_CAPTURE(growth, slivers, 10'000, slivers)->Apply(once);
BENCHMARK_CAPTURE(growth, fan, 10'000, fan)->Apply(once);
BENCHMARK_CAPTURE(growth, strip, 30'000, [](int count) { return strip(count); })->Apply(once);
BENCHMARK_CAPTURE(growth, coincident, 60'000, [](int count) { return stacked(count, 1); })->Apply(once);
BENCHMARK_CAPTURE(growth, largest_tile, 1 << 20, [](int count) {
    return stacked(count, static_cast<int>(std::sqrt(count / 17)));
})->Apply(once);
BENCHMARK_CAPTURE(growth, border_edges, 4096, [](int count) {
    return facing_layers(8, count, 4, 1);
})->Apply(once);
BENCHMARK_CAPTURE(growth, coincident_edges, 4096, [](int count) {
    return facing_layers(1, count, 0, 0);
})->Apply(once);
BENCHMARK_CAPTURE(growth, coincident_layers, 1000, [](int count) {
    return facing_layers(count, 1, 0, 0);
})->Apply(once);
BENCHMARK_CAPTURE(growth, astray, 160'000, astray)->Apply(once);
BENCHMARK_CAPTURE(growth, landings, 1000, landings)->Apply(once);
BENCHMARK_CAPTURE(growth, crowded_landings, 10'000, crowded_landings)->Apply(once);

/// A query from a level's first polygon, across it along x or else to the end of it along z.
struct Asked {
    Asked(const io::Level& level, const char* query, const char* subject)
        : loaded(level, subjects::subject_named(subject)), runner(check::target_named(query), *loaded.world) {
        const Tile& tile = level.tiles[0].tile;
        const Vec3 corner = tile.vertices[0];
        question.start = loaded.numbering.tile_ref(0);
        question.centre = {corner.x + 0.5F, 0, corner.z + 0.5F};
        question.end = {corner.x + 0.5F, 0, tile.vertices.back().z + 1};
        if (level.tiles.size() == 1) return;
        question.centre.z += std::floor(tile.vertices[1].z / 4) * 2;
        question.end = {corner.x + 3, 0, question.centre.z};
    }

    subjects::LoadedLevel loaded;
    check::Runner runner;
    model::Question question{.max_results = 65535, .max_nodes = 65535};
};

double answer(const io::Level& level, const char* query) {
    const Asked asked(level, query, "vicinity");
    const std::vector questions(1, asked.question);
    asked.runner.caller->ask_all(questions, {});  // takes its memory
    return nanoseconds_of([&] { asked.runner.caller->ask_all(questions, {}); });
}

double ray(const io::Level& level) {
    return answer(level, "ray");
}
double move(const io::Level& level) {
    return answer(level, "move");
}

double judge_and_draw(const io::Level& level) {
    Asked asked(level, "ray", "vicinity");
    const check::JudgedLinks links(level, asked.loaded);
    asked.runner.use_links(links);
    return nanoseconds_of(
        [&] { asked.runner.judge(asked.question, false).draw(links.verdict.right, false); });
}

double run_audit(const io::Level& level) {
    return nanoseconds_of([&] {
        audit::run_audit(level, std::array{&check::default_query()}, subjects::subject_named("vicinity"), {});
    });
}

io::Level stack_of_links(int count) {
    return many_links(count, false);
}
io::Level comb(int count) {
    return many_links(count, true);
}

BENCHMARK_CAPTURE(growth, ray_past_links, 4000, stack_of_links, ray)->Apply(once);
BENCHMARK_CAPTURE(growth, ray_past_comb, 2000, comb, ray)->Apply(once);
BENCHMARK_CAPTURE(growth, move_past_links, 4000, stack_of_links, move)->Apply(once);
BENCHMARK_CAPTURE(growth, move_past_comb, 2000, comb, move)->Apply(once);
BENCHMARK_CAPTURE(
    growth, judged_ray, 10'000, [](int count) { return strip(count); }, judge_and_draw)
    ->Apply(once);
BENCHMARK_CAPTURE(growth, audit_connections, 10'000, many_connections, run_audit)->Apply(once);
BENCHMARK_CAPTURE(growth, audit_fan, 10'000, fan, run_audit)->Apply(once);
BENCHMARK_CAPTURE(growth, audit_small_fan, 500, fan, run_audit)->Apply(once);
BENCHMARK_CAPTURE(
    growth, audit_layers, 4096, [](int count) { return facing_layers(8, count, 4, 1); }, run_audit)
    ->Apply(once);

}  // namespace
}  // namespace vicinity::bench
