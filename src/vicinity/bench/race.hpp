#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "vicinity/io/level.hpp"

// The same queries for each subject, called as a game would call them.
namespace vicinity::bench {

struct Work {
    float radius = 7.2F;
    std::size_t max_results = 16;
    std::size_t queries = 20000;
    std::uint64_t seed = 1;
};

struct Runner {
    std::string name;
    /// Runs every query once, and gives the number of polygons returned in all.
    std::function<std::size_t()> run;
};

/// One for each subject of this build. A copy shares the mesh and has a scratch of its own, for another
/// thread. Throws a std::runtime_error if the level has no ground, or Detour cannot hold it.
std::vector<Runner> make_runners(const io::Level& level, const Work& work);

struct Timing {
    std::string name;
    double ns_per_query = 0;
    double mean_polygons = 0;
};

/// Times the runners in turn, round after round, so that a busy moment slows them all. Gives the medians.
std::vector<Timing> race(const std::vector<Runner>& runners, std::size_t queries, unsigned rounds);

}  // namespace vicinity::bench
