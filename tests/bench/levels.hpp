#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <vector>

#include "vicinity/io/level.hpp"

namespace vicinity::bench {

/// Those named on the command line, or else the samples on which Detour is right.
inline std::vector<io::Level> levels;

/// Tiles of `side` by `side` crooked squares, each 2 units across, on floors 4 units apart.
io::Level grid_level(int tiles_across, int floors = 1, int side = 10);

/// Copies of a level side by side, with about this many polygons in all.
io::Level repeated(const io::Level& level, std::size_t polygons);

std::size_t polygon_count(const io::Level& level);

template <class Work>
double nanoseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// For a benchmark that times its own rounds beside a peer's, and whose figures are its counters.
inline void once(benchmark::internal::Benchmark* benchmark) {
    benchmark->Iterations(1)->Unit(benchmark::kMillisecond);
}

}  // namespace vicinity::bench
