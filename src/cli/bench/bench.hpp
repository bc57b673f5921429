#pragma once

#include "harness/check/runner.hpp"

// The same queries for each subject, called as a game would call them.
namespace vicinity::bench {

struct Work {
    float radius = 7.2F;
    std::size_t max_results = 16;
    std::size_t queries = 20000;
    std::uint64_t seed = 1;
    model::Point extents{2, 4, 2};
    std::uint32_t nodes = 2048;  ///< of a query that searches
};

/// One subject, with the level loaded and its questions ready.
struct Workload {
    const check::Target* target;
    std::shared_ptr<const subjects::World> world;
    std::vector<model::Question> questions;
    bool is_portable = false;  ///< whether it does without AVX2, which only the neighbourhood uses
    std::unique_ptr<check::Runner> runner = std::make_unique<check::Runner>(*target, *world);

    /// Shares the mesh and has a scratch of its own, for another thread.
    Workload twin(bool portable = false) const { return {target, world, questions, portable}; }

    std::string name() const { return std::string(world->traits().name) + (is_portable ? "-portable" : ""); }

    /// Asks every question once, and gives the number of results in all.
    std::size_t run() const { return runner->caller->ask_all(questions, {.portable = is_portable}); }
};

/// One for each subject. Throws a std::runtime_error if the level has no ground, or a subject cannot hold it.
std::vector<Workload> make_workloads(const io::Level& level, const check::Target& target, const Work& work,
                                     std::span<const subjects::Subject* const> timed);

struct Timing {
    std::string name;
    double ns_per_query = 0;
    double mean_polygons = 0;
};

/// Times the workloads in turn, round after round, so that a busy moment slows them all. Gives the medians.
std::vector<Timing> time_in_turns(const std::vector<Workload>& workloads, unsigned rounds);

}  // namespace vicinity::bench
