#include "vicinity/check/run.hpp"

#include "vicinity/check/target.hpp"

namespace vicinity::check {

Verdict run_case(const model::Case& to_run, const subjects::Subject& subject, const Watcher& watcher) {
    Run run{subject, watcher};
    try {
        target_named(to_run.target).code.check(to_run.body, run);
    } catch (Stop& stopped) {
        run.verdict.add(std::move(stopped.failure));
    } catch (const subjects::SubjectCrash& crashed) {
        run.verdict.add(failure_of(crashed));
    }
    return std::move(run.verdict);
}

}  // namespace vicinity::check
