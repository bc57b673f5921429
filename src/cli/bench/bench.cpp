#include "cli/bench/bench.hpp"

#include <chrono>

namespace vicinity::bench {
namespace {

/// In the file's refs.
std::vector<model::Question> choose_questions(const subjects::LoadedLevel& loaded, const check::Query& query,
                                              const Work& work) {
    // Room for as many dropped polygons as returned ones, and no less than the library's default.
    const auto results = static_cast<std::uint32_t>(work.max_results);
    model::Question question{.radius = work.radius,
                             .max_results = results,
                             .max_nodes = query.searching ? work.nodes : std::max(1024U, 2 * results),
                             .extents = work.extents};
    model::Graph graph = loaded.world->graph();
    loaded.numbering.to_file(graph);
    std::vector<model::Question> questions;
    for (const auto& [node, centre, end, variety, goal] :
         query.sample(graph, work.queries, work.seed, work.radius)) {
        question.goal = goal;
        question.start = graph.nodes[node].ref;
        question.centre = centre;
        question.end = end;
        query.complete(graph, questions.emplace_back(question));
    }
    return questions;
}

}  // namespace

std::vector<Workload> make_workloads(const io::Level& level, const check::Target& target, const Work& work,
                                     std::span<const subjects::Subject* const> timed) {
    std::vector<Workload> workloads;
    std::vector<model::Question> questions;
    for (const subjects::Subject* subject : timed) {
        subjects::LoadedLevel loaded(level, *subject);
        if (!loaded.crashes.empty())
            throw std::runtime_error(level.name + ": " + loaded.crashes.begin()->second.what());
        if (workloads.empty()) questions = choose_questions(loaded, *target.query, work);
        if (questions.empty()) throw std::runtime_error(level.name + ": it has no ground to query");

        std::vector<model::Question> renumbered = questions;
        for (model::Question& question : renumbered) {
            question.start = loaded.numbering.to_subject(question.start);
            question.goal = loaded.numbering.to_subject(question.goal);
            for (model::Ref& ref : question.corridor) ref = loaded.numbering.to_subject(ref);
        }
        workloads.push_back({&target, std::move(loaded.world), std::move(renumbered)});
    }
    return workloads;
}

std::vector<Timing> time_in_turns(const std::vector<Workload>& workloads, unsigned rounds) {
    std::vector<Timing> timings;
    const auto per_query = [queries = workloads.at(0).questions.size()](auto total) {
        return static_cast<double>(total) / static_cast<double>(queries);
    };
    timings.reserve(workloads.size());
    for (const Workload& each : workloads) timings.push_back({each.name(), 0, per_query(each.run())});

    std::vector<std::vector<double>> times(workloads.size());
    for (unsigned round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < workloads.size(); ++i) {
            const auto start = std::chrono::steady_clock::now();
            workloads[i].run();
            times[i].push_back(
                per_query(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count()));
        }
    }
    for (std::size_t i = 0; i < workloads.size(); ++i) {
        std::ranges::sort(times[i]);
        timings[i].ns_per_query = times[i].at(rounds / 2);
    }
    return timings;
}

}  // namespace vicinity::bench
