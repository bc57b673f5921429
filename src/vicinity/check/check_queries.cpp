#include "vicinity/check/world_run.hpp"

namespace vicinity::check {

void check_queries(const scene::WorldCase& world, const Subject& subject, Verdict& verdict,
                   const Watcher& watcher) {
    WorldRun run(world, subject, verdict, watcher);
    const std::unique_ptr<Asker> asker = run.world().asker();
    std::optional<Judge> judge;
    for (const scene::Step& step : world.steps) {
        if (run.change(step)) {
            judge.reset();
            continue;
        }
        const Links& links = run.links();
        if (!judge) judge.emplace(links, *asker, subject.traits(), run.options().tolerance);
        const scene::Query query = run.query_of(std::get<scene::Ask>(step));
        const Judgement judged = judge->judge(query, true);

        verdict.abstained |= judged.abstained;
        const Failure* const failure = judged.failure ? &*judged.failure : nullptr;
        if (watcher) watcher({links.settlement.right, failure, {}, &query, &judged.expected, &judged.actual});
        if (failure == nullptr) continue;
        verdict.add(*failure);
        if (!is_known(failure->cause)) return;
    }
    run.links();
}

}  // namespace vicinity::check
