// What loading costs at a size, and at ten times that.

#include <algorithm>

#include "tests/bench/levels.hpp"
#include "tests/core/awkward_levels.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::bench {
namespace {

using namespace awkward;

void growth(benchmark::State& state, int large, io::Level (*make)(int)) {
    const std::array sizes{make(large / 10), make(large)};
    std::array<std::array<double, 5>, 2> times{};
    bool is_refused = false;
    while (state.KeepRunning()) {
        for (std::size_t round = 0; round < times[0].size(); ++round) {
            for (std::size_t size = 0; size < sizes.size(); ++size)
                times[size][round] = nanoseconds_of([&] { is_refused = !io::build_mesh(sizes[size]); });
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

}  // namespace
}  // namespace vicinity::bench
