// benchmarks [MESH...] [--benchmark_filter=REGEX]

#include <cstdio>

#include "tests/bench/levels.hpp"

int main(int count, char** words) {
    benchmark::Initialize(&count, words);
    std::vector<std::filesystem::path> files(words + 1, words + count);
    if (files.empty()) {
        const std::filesystem::path samples = VICINITY_SOURCE_DIR "/samples";
        files = {samples / "keep.navmesh", samples / "market.navmesh", samples / "town.navmesh"};
    }
    for (const std::filesystem::path& file : files) {
        vicinity::Result<vicinity::io::Level> level = vicinity::io::read_level(file);
        if (!level) {
            std::fprintf(stderr, "%s\n", level.error().message.c_str());
            return 2;
        }
        vicinity::bench::levels.push_back(std::move(*level));
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
