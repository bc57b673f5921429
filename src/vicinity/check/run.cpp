#include "vicinity/check/run.hpp"

#include "vicinity/check/target.hpp"

namespace vicinity::check {

Verdict run_case(const model::Case& to_run, const subjects::Subject& subject, const Watcher& watcher) {
    Run run{subject, watcher};
    const TargetRow& target = target_named(to_run.target);
    require_runs_on(target, subject);
    try {
        target.code.check(to_run.body, run);
    } catch (Stop& stopped) {
        run.verdict.add(std::move(stopped.failure));
    } catch (const subjects::SubjectCrash& crashed) {
        run.verdict.add(failure_of(crashed));
    }
    return std::move(run.verdict);
}

}  // namespace vicinity::check
