#include "vicinity/audit/asking.hpp"

#include <chrono>
#include <future>

namespace vicinity::audit {

double reach_of(const check::Query& query, const Options& options) {
    return options.question.radius * (1.5 * query.form().reach + 1);
}

Prober::Prober(const LoadedBlock& block, const check::Query& query, const Options& options)
    : query_(query),
      options_(options),
      asker_(query.asker(*block.loaded.world)),
      judge_(query.judge(*asker_, *block.loaded.world, block.links, options.noticeable.value_or(0))) {}

model::Question Prober::question_at(model::Ref start, const generate::Probe& probe) const {
    model::Question question = options_.question;
    question.start = start;
    question.centre = probe.centre;
    question.end = probe.end;
    question = query_.form().arguments.only(question);
    question.corridor_reach = static_cast<float>(std::min(reach_of(query_, options_), 1e38));
    return question;
}

std::vector<Mark> ask_everywhere(const LoadedBlock& block, const check::Query& query,
                                 std::span<const generate::Probe> probes, const Options& options,
                                 std::atomic<std::size_t>& hangs, const subjects::ShowProgress& progress) {
    // A judge remembers the polygons that it has met, so each batch gets a fresh one.
    const std::size_t batch = std::clamp<std::size_t>(probes.size() / options.jobs / 16, 256, 4096);
    std::vector<Mark> marks(probes.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t first = 0; (first = next.fetch_add(batch)) < probes.size();) {
            Prober prober(block, query, options);
            for (std::size_t i = first; i < std::min(first + batch, probes.size()) && hangs < most_hangs;
                 ++i) {
                const check::Judgement judged =
                    prober.judge(prober.question_at(block.graph().nodes[probes[i].node].ref, probes[i]));
                marks[i] = judged.failure ? Mark{true, false, judged.answers->harm(), judged.failure->cause}
                                          : Mark{true, judged.abstained};
                if (marks[i].cause == &check::hang) ++hangs;
            }
        }
    };

    std::vector<std::future<void>> workers(std::min<std::size_t>(options.jobs, probes.size() / batch + 1));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout)
            progress(std::min(next.load(), probes.size()), probes.size());
        worker.get();
    }
    return marks;
}

}  // namespace vicinity::audit
