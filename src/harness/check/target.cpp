#include "harness/check/target.hpp"

#include <utility>

#include "harness/check/runner.hpp"
#include "harness/check/world_run.hpp"

namespace vicinity::check {
namespace {

/// The links are judged, and then each answer.
void check_query(const Target& target, const model::WorldCase& world, Run& run) {
    WorldRun steps(world, run);
    Runner runner(target, steps.world());
    bool has_changed = true;
    for (const model::Step& step : world.steps) {
        if (steps.change(step)) {
            has_changed = true;
            continue;
        }
        const JudgedLinks& links = steps.links();
        if (std::exchange(has_changed, false)) runner.use_links(links);
        const model::Question question = steps.question_of(std::get<model::Ask>(step));
        if (!steps.may_ask(question)) continue;
        const Judgement judged = runner.judge(question, true);
        run.verdict.abstained |= judged.abstained;
        run.verdict.past_contract = std::max(run.verdict.past_contract, judged.past_contract);
        const Failure* const failure = judged.failure ? &*judged.failure : nullptr;
        if (run.watcher)
            run.watcher({[&] { return judged.draw(links.verdict.right, failure != nullptr); }, failure,
                         &links.verdict.right, &judged});
        if (failure == nullptr) continue;
        if (!failure->cause->known) throw Stop{*failure};
        run.verdict.add(*failure);
    }
    steps.links();
}

}  // namespace

const Target& target_named(std::string_view name) {
    const auto found = std::ranges::find(all_targets(), name, &Target::name);
    if (found != all_targets().end()) return *found;
    std::string message = "no target '" + std::string(name) + "'; there are:";
    for (const Target& row : all_targets()) (message += ' ') += row.name;
    throw std::runtime_error(message);
}

const std::vector<const Target*>& all_queries() {
    static const std::vector<const Target*> queries = [] {
        std::vector<const Target*> found;
        for (const Target& row : all_targets())
            if (row.is_query()) found.push_back(&row);
        return found;
    }();
    return queries;
}

void require_runs_on(const Target& target, const subjects::Subject& subject) {
    if (target.runs_on(subject)) return;
    throw subjects::Unsupported(
        fmt::format("the subject {} has no query '{}' in this build; --subject names another",
                    subject.traits().name, target.name));
}

Verdict run_case(const model::Case& to_run, const subjects::Subject& subject, const Watcher& watcher) {
    Run run{subject, watcher};
    const Target& target = target_named(to_run.target);
    require_runs_on(target, subject);
    try {
        target.is_query() ? check_query(target, std::get<model::WorldCase>(to_run.body), run)
                          : target.check(to_run.body, run);
    } catch (Stop& stopped) {
        run.verdict.add(std::move(stopped.failure));
    } catch (const subjects::SubjectCrash& crashed) {
        run.verdict.add(failure_of(crashed));
    }
    return std::move(run.verdict);
}

}  // namespace vicinity::check
