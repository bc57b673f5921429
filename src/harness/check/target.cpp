#include "harness/check/target.hpp"

#include <utility>

#include "harness/check/runner.hpp"
#include "harness/check/world_run.hpp"

namespace vicinity::check {
namespace {

void judge(const model::Question& question, const JudgedLinks& links, Runner& runner, Run& run) {
    const Judgement judged = runner.judge(question, true);
    run.verdict.abstained |= judged.abstained;
    run.verdict.past_contract = std::max(run.verdict.past_contract, judged.past_contract);
    const Failure* const failure = judged.failure ? &*judged.failure : nullptr;
    if (run.watcher)
        run.watcher({[&] { return judged.draw(links.verdict.right, failure != nullptr); }, failure,
                     &links.verdict.right, &judged});
    if (failure == nullptr) return;
    if (!failure->cause->known) throw Stop{*failure};
    run.verdict.add(*failure);
}

/// The links are judged, and then each answer.
void check_query(const Target& target, const model::WorldCase& world, Run& run) {
    WorldRun steps(world, run);
    Runner runner(target, steps.world());
    bool has_changed = true;
    std::optional<model::Question> interrupted;
    const auto catch_up = [&]() -> const JudgedLinks& {
        const JudgedLinks& links = steps.links();
        if (std::exchange(has_changed, false)) runner.use_links(links);
        if (interrupted) judge(*std::exchange(interrupted, std::nullopt), links, runner, run);
        return links;
    };
    for (const model::Step& step : world.steps) {
        if (steps.change(step)) {
            has_changed = true;
            continue;
        }
        const JudgedLinks& links = catch_up();
        model::Question question = steps.question_of(std::get<model::Ask>(step));
        const std::optional<Searching>& searching = target.query->searching;
        if (searching && searching->instead != nullptr && !runner.caller->can_ask(question))
            question = searching->instead(question);
        if (!steps.may_ask(question) || !runner.caller->can_ask(question)) continue;
        if (question.interrupted)
            runner.begin(interrupted.emplace(question));
        else
            judge(question, links, runner, run);
    }
    catch_up();
}

}  // namespace

bool Target::runs_on(const subjects::Subject& subject) const {
    if (needs_detour && subjects::find_subject("detour") == nullptr) return false;
    if (!is_query() && usual_subject() != "detour") return true;
    return std::ranges::count(subjects, subject.traits().name) != 0 && !(is_query() && subject.lacks(name));
}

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
        fmt::format("the subject {} has no {} '{}' in this build; --subject names another",
                    subject.traits().name, target.is_query() ? "query" : "checks of", target.name));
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
    run.verdict.target = target.name;
    std::vector<Failure>& failures = run.verdict.failures;
    for (Failure& failure : failures)
        if (failure.function.empty() && !target.judged_functions().empty())
            failure.function = target.judged_functions()[0];
    if (to_run.expected_failure == model::no_failure && !failures.empty() && failures.back().cause->known) {
        const Failure first = failures.front();
        failures.push_back({"worse-than-baseline", &worse_than_baseline,
                            fmt::format("{}\nIt looks like {}, but the baseline gets this case right.",
                                        first.message, first.cause->name),
                            first.function});
    }
    return std::move(run.verdict);
}

}  // namespace vicinity::check
