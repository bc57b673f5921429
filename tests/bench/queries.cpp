#include <algorithm>
#include <cmath>
#include <cstdio>
#include <thread>

#include "cli/bench/bench.hpp"
#include "harness/check/target.hpp"
#include "harness/targets/neighbourhood/causes.hpp"
#include "tests/bench/levels.hpp"

namespace vicinity::bench {
namespace {

std::vector<Workload> workloads_of(std::initializer_list<const char*> names, const io::Level& level,
                                   const Work& work, const check::Target& asked = check::default_query()) {
    std::vector<const subjects::Subject*> timed;
    for (const char* name : names) timed.push_back(&subjects::subject_named(name));
    return make_workloads(level, asked, work, timed);
}

/// Prints each level's figures. The counters are how many times Detour's speed, as the geometric mean.
void query(benchmark::State& state, const char* name, const Work& work) {
    const check::Target& asked = check::target_named(name);
    while (state.KeepRunning()) {
        for (const io::Level& level : levels) {
            std::vector<Workload> workloads =
                workloads_of({"detour", "vicinity", "drop-in"}, level, work, asked);
            for (std::size_t ours = 1; asked.query->search && ours <= 2; ++ours)
                workloads.push_back(workloads[ours].twin(true));
            const std::vector<Timing> timings = time_in_turns(workloads, 9);
            std::printf("  %-10s", std::filesystem::path(level.name).stem().c_str());
            for (const Timing& timing : timings)
                std::printf("  %s %.0f ns, %.1f results;", timing.name.c_str(), timing.ns_per_query,
                            timing.mean_polygons);
            std::printf("\n");
            for (const Timing& timing : std::span(timings).subspan(1)) {
                state.counters.try_emplace(timing.name, 1).first->second.value *= std::pow(
                    timings[0].ns_per_query / timing.ns_per_query, 1 / static_cast<double>(levels.size()));
            }
        }
    }
}
BENCHMARK_CAPTURE(query, crowd, "neighbourhood", Work{7.2F, 16})->Apply(once);
BENCHMARK_CAPTURE(query, near, "neighbourhood", Work{2, 16})->Apply(once);
BENCHMARK_CAPTURE(query, far, "neighbourhood", Work{20, 256, 2000})->Apply(once);

BENCHMARK_CAPTURE(query, walls, "walls", Work{7.2F, 64})->Apply(once);
BENCHMARK_CAPTURE(query, distance, "distance", Work{7.2F, 64})->Apply(once);
BENCHMARK_CAPTURE(query, boundary, "boundary", Work{7.2F, 64})->Apply(once);
BENCHMARK_CAPTURE(query, move, "move", Work{7.2F, 64})->Apply(once);
BENCHMARK_CAPTURE(query, height, "height", Work{7.2F, 64})->Apply(once);
BENCHMARK_CAPTURE(query, straight, "straight", Work{7.2F, 64})->Apply(once);
BENCHMARK_CAPTURE(query, ray, "ray", Work{7.2F, 64})->Apply(once);

/// The counters are nanoseconds for each polygon returned.
void per_polygon(benchmark::State& state, const io::Level& level, const Work& work) {
    while (state.KeepRunning()) {
        for (const Timing& timing : time_in_turns(workloads_of({"vicinity", "drop-in"}, level, work), 5)) {
            state.counters[timing.name] = timing.ns_per_query / timing.mean_polygons;
            state.counters["polygons"] = timing.mean_polygons;
        }
    }
}

void answer_size(benchmark::State& state) {
    const auto size = static_cast<std::size_t>(state.range(0));
    per_polygon(state, grid_level(14), {1000, size, 1'000'000 / size});
}
BENCHMARK(answer_size)->Arg(16)->Arg(100)->Arg(1000)->Arg(10000)->Apply(once);

/// A scratch has twice as many nodes as the buffer has room.
void pool_size(benchmark::State& state) {
    per_polygon(state, grid_level(3), {3, static_cast<std::size_t>(state.range(0)) / 2});
}
BENCHMARK(pool_size)->Arg(1 << 10)->Arg(1 << 16)->Arg(1 << 20)->Apply(once);

void world_size(benchmark::State& state) {
    per_polygon(state, grid_level(static_cast<int>(std::sqrt(state.range(0) / 100))), {3, 64});
}
BENCHMARK(world_size)->Arg(900)->Arg(10'000)->Arg(1'000'000)->Apply(once);

void floors(benchmark::State& state) {
    per_polygon(state, grid_level(1, static_cast<int>(state.range(0))), {3, 64});
}
BENCHMARK(floors)->Arg(1)->Arg(10)->Arg(200)->Apply(once);

/// The counters are how many times one thread's rate two reach on one mesh: the median of the rounds.
void two_threads(benchmark::State& state) {
    while (state.KeepRunning()) {
        for (const Workload& first :
             workloads_of({"vicinity", "drop-in"}, levels.back(), {7.2F, 16, 200'000})) {
            const Workload second = first.twin();
            std::vector<double> gains(21);
            for (double& gain : gains) {
                const double alone = nanoseconds_of([&] { first.run(); });
                gain = 2 * alone / nanoseconds_of([&] {
                           const std::jthread other([&] { second.run(); });
                           first.run();
                       });
            }
            std::ranges::sort(gains);
            state.counters[first.name()] = gains[gains.size() / 2];
        }
    }
}
BENCHMARK(two_threads)->Apply(once);

}  // namespace
}  // namespace vicinity::bench
