#include <chrono>
#include <future>

#include "cli/audit/audit.hpp"

namespace vicinity::audit {

double reach_of(const check::Query& query, const Options& options) {
    const auto [x, y, z] = options.question.extents;
    return query.arguments.extents ? 1.5 * std::max(x, z) : options.question.radius * (1.5 * query.reach + 1);
}

model::Question question_at(model::Ref start, const generate::Probe& probe, const check::Query& query,
                            const Options& options) {
    model::Question question = options.question;
    question.start = start;
    question.centre = probe.centre;
    question.end = probe.end;
    question.goal = probe.goal;
    question = query.arguments.only(question);
    if (query.searching && query.searching->vary != nullptr) query.searching->vary(question, probe.variety);
    question.corridor_reach = static_cast<float>(std::min(reach_of(query, options), 1e38));
    return question;
}

Mark Mark::of(const check::Judgement& judged) {
    if (!judged.failure) return {true, judged.is_unjudged()};
    const double error = judged.ruling.violation ? std::abs(judged.ruling.violation->error) : 0;
    return {true, false, static_cast<float>(std::fmin(error, 1e38)), judged.failure->cause};
}

void in_parallel(std::size_t jobs, const std::function<void(std::size_t)>& work,
                 const std::function<void()>& wait) {
    std::vector<std::future<void>> workers(jobs);
    for (std::size_t job = 0; job < jobs; ++job) workers[job] = std::async(std::launch::async, work, job);
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) wait();
        worker.get();
    }
}

std::vector<Mark> ask_everywhere(const LoadedBlock& block, const check::Target& target,
                                 std::span<const generate::Probe> probes, const Options& options,
                                 std::atomic<std::size_t>& hangs, const subjects::ShowProgress& progress) {
    // A runner remembers the polygons that it has met, so each batch gets a fresh one.
    const std::size_t batch = std::clamp<std::size_t>(probes.size() / options.jobs / 16,
                                                      target.query->arguments.needs_goal ? 50 : 256, 4096);
    std::vector<Mark> marks(probes.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t /*job*/) {
        for (std::size_t first = 0; (first = next.fetch_add(batch)) < probes.size();) {
            check::Runner runner(target, *block.loaded.world);
            runner.use_links(block.links, options.noticeable.value_or(0));
            for (std::size_t i = first; i < std::min(first + batch, probes.size()) && hangs < most_hangs;
                 ++i) {
                check::Judgement judged = runner.judge(
                    question_at(block.graph().nodes[probes[i].node].ref, probes[i], runner.query, options),
                    false);
                marks[i] = Mark::of(judged);
                if (judged.ruling.route)
                    marks[i].route = std::make_unique<oracle::RouteFigures>(*judged.ruling.route);
                if (marks[i].cause == &check::hang) ++hangs;
                if (!judged.failure || !options.for_page) continue;
                judged.renumber([&block](model::Ref ref) { return block.loaded.numbering.to_file(ref); });
                marks[i].options = options_for(target, judged.question);
            }
        }
    };

    in_parallel(std::min<std::size_t>(options.jobs, probes.size() / batch + 1), work,
                [&] { progress(std::min(next.load(), probes.size()), probes.size()); });
    return marks;
}

}  // namespace vicinity::audit
