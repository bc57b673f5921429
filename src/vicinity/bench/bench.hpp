#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vicinity/check/query.hpp"

// The same queries for each subject, called as a game would call them.
namespace vicinity::bench {

struct Work {
    float radius = 7.2F;
    std::size_t max_results = 16;
    std::size_t queries = 20000;
    std::uint64_t seed = 1;
};

/// One subject, with the level loaded and its questions ready.
class Runner {
public:
    Runner(const check::Query& query, std::shared_ptr<const subjects::World> world,
           std::vector<model::Question> questions);

    /// Shares the mesh and has a scratch of its own, for another thread.
    Runner twin() const { return {*query_, world_, questions_}; }

    Runner portable_twin() const {
        Runner other = twin();
        other.asker_->times_portable_path = true;
        return other;
    }

    std::string name() const {
        return std::string(world_->traits().name) + (asker_->times_portable_path ? "-portable" : "");
    }
    std::size_t queries() const { return questions_.size(); }

    /// Asks every question once, and gives the number of polygons returned in all.
    std::size_t run() const { return asker_->ask_all(questions_); }

private:
    const check::Query* query_;
    std::shared_ptr<const subjects::World> world_;
    std::vector<model::Question> questions_;
    std::unique_ptr<check::Asker> asker_;
};

/// One for each subject. Throws a std::runtime_error if the level has no ground, or a subject cannot hold it.
std::vector<Runner> make_runners(const io::Level& level, const check::Query& query, const Work& work,
                                 std::span<const subjects::Subject* const> timed);

struct Timing {
    std::string name;
    double ns_per_query = 0;
    double mean_polygons = 0;
};

/// Times the runners in turn, round after round, so that a busy moment slows them all. Gives the medians.
std::vector<Timing> time_in_turns(const std::vector<Runner>& runners, unsigned rounds);

}  // namespace vicinity::bench
