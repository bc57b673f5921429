#include "props/engine.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "harness/casefile/shrink.hpp"
#include "harness/check/cases.hpp"
#include "harness/check/finding.hpp"
#include "harness/check/judged_links.hpp"

namespace vicinity::props {
namespace {

// The commands that replay a case know nothing of laws.
constexpr std::string_view keep_next = "keep {} NAME";

bool is_set(const char* variable) {
    const char* const text = std::getenv(variable);
    return text != nullptr && *text != '\0';
}

/// scripts/mutate asks only whether a property fails.
bool may_shrink() {
    return !is_set("VICINITY_NO_SHRINK");
}

/// 1 unless it is set. A mistyped value must not pass for the default.
template <class Number>
Number setting(const char* variable) {
    if (!is_set(variable)) return 1;
    std::istringstream text(std::getenv(variable));
    Number value{};
    if (!(text >> value) || !text.eof())
        throw std::runtime_error(std::string(variable) + " must be a number, not '" + text.str() + "'");
    return value;
}

/// Takes nothing from RC_PARAMS, whose `reproduce` and `max_success` can pass a property without running it.
bool holds(int count, const rc::detail::Property& property, std::string& complaint) {
    const auto scale = setting<double>("VICINITY_SCALE");
    if (!(scale > 0 && count * scale < 2e9)) throw std::runtime_error("VICINITY_SCALE is out of range");

    rc::detail::TestParams params;
    params.maxSuccess = static_cast<int>(std::ceil(count * scale));
    params.disableShrinking = !may_shrink();
    // Each property has cases of its own, and the same ones whichever others run.
    params.seed = setting<std::uint64_t>("VICINITY_SEED");
    for (const char c : std::string_view(testing::UnitTest::GetInstance()->current_test_info()->name()))
        params.seed = params.seed * 131 + static_cast<unsigned char>(c);

    rc::detail::TestListenerAdapter silent;
    const rc::detail::TestResult result = rc::detail::checkProperty(property, {}, params, silent, {});
    std::ostringstream words;
    rc::detail::printResultMessage(result, words);
    complaint = words.str();
    return result.is<rc::detail::SuccessResult>();
}

/// Ever smaller blocks, cut out or zeroed. Fine work is left to the shrinker that knows the structure.
rc::Seq<std::string> simpler_choices(const std::string& bytes) {
    std::vector<std::string> simpler;
    for (std::size_t block = bytes.size(); block > bytes.size() / 32; block /= 2) {
        for (std::size_t at = 0; at + block <= bytes.size(); at += block) {
            simpler.push_back(std::string(bytes).erase(at, block));
            if (bytes.find_first_not_of('\0', at) < at + block)
                simpler.push_back(std::string(bytes).replace(at, block, block, '\0'));
        }
    }
    return rc::seq::fromContainer(std::move(simpler));
}

/// RapidCheck's own containers start empty and cost a random split for each element.
rc::Gen<std::string> choices_for(const check::Target& target) {
    return [&target](rc::Random random, int /*size*/) {
        std::mt19937_64 source(random.next());
        std::string bytes = target.random_choices(source, target.max_bytes);
        return rc::shrinkable::shrinkRecur(std::move(bytes), &simpler_choices);
    };
}

std::optional<check::Failure> breach_of(const Law& law, const model::Case& tried) {
    try {
        law(tried);
    } catch (const check::Stop& stopped) {
        return stopped.failure;
    } catch (const std::exception& error) {
        return check::Failure{"exception", &check::crash, error.what()};
    }
    return std::nullopt;
}

/// Keeps the latest case that failed as the first one did, so that shrinking cannot drift to another fault.
class FailureKeeper {
public:
    void consider(const model::Case& tried, const std::optional<check::Failure>& failure) {
        if (!failure || (found_ && found_->failure.name() != failure->name())) return;
        found_ = {tried, *failure};
        RC_FAIL(failure->name());
    }

    template <class Property>
    std::optional<check::Failing> run(int count, Property property) {
        std::string complaint;
        if (!holds(count, rc::detail::toProperty(property), complaint) && !found_)
            ADD_FAILURE() << "FINDING rapidcheck\n" << complaint;
        return found_;
    }

    bool is_shrinking() const { return found_.has_value(); }

private:
    std::optional<check::Failing> found_;
};

std::optional<check::Failing> find_counterexample(std::string_view target, int count, const Law& law,
                                                  int& cases, std::optional<unsigned> only_version = {}) {
    FailureKeeper keeper;
    const check::Target& row = check::target_named(target);
    const rc::Gen<std::string> choices = choices_for(row);
    return keeper.run(count, [&] {
        const unsigned version =
            *rc::gen::noShrink(rc::gen::resize(100, rc::gen::inRange(1U, row.newest_version() + 1)));
        const model::Case tried = check::generate_case(row, *choices, only_version.value_or(version));
        cases += keeper.is_shrinking() ? 0 : 1;
        keeper.consider(tried, breach_of(law, tried));
    });
}

void report(const check::Failing& found, const subjects::Subject& subject,
            std::string_view next = check::minimise_next) {
    ADD_FAILURE() << check::save_finding(found, subject, check::findings_folder(VICINITY_FINDINGS_DIR), next)
                  << "\n  seed:  VICINITY_SEED=" << setting<std::uint64_t>("VICINITY_SEED");
}

/// For a failure that `check::run_case` gives.
void shrink_and_report(check::Failing found, const subjects::Subject& subject) {
    if (found.failure.name() != "exception" && may_shrink())
        found.shrink([&](const model::Case& smaller) { return check::run_case(smaller, subject); });
    report(found, subject);
}

}  // namespace

Trial chosen_trial() {
    return {subjects::subject_from_environment(), check::accepted_from_environment()};
}

std::vector<Trial> trials_of(std::string_view target) {
    std::vector<Trial> trials;
    if (is_set("VICINITY_SUBJECT")) trials.push_back(chosen_trial());
    for (const std::string_view name : check::target_named(target).subjects) {
        const subjects::Subject* const subject = subjects::find_subject(name);
        if (!is_set("VICINITY_SUBJECT") && subject != nullptr)
            trials.push_back({*subject, check::unavoidable_causes(subject->traits())});
    }
    std::vector<Trial> possible;
    std::ranges::copy_if(trials, std::back_inserter(possible), [target](const Trial& trial) {
        return check::target_named(target).runs_on(trial.subject);
    });
    return possible;
}

Tally expect_passes(std::string_view target, int count, const Trial& trial) {
    Tally tally;
    const Law passes = [&](const model::Case& tried) {
        const check::Verdict verdict = check::run_case(tried, trial.subject);
        tally.abstained += verdict.abstained ? 1 : 0;
        tally.past_contract += verdict.past_contract != check::PastContract::no ? 1 : 0;
        tally.past_contract_and_rules += verdict.past_contract == check::PastContract::breaks_rules ? 1 : 0;
        tally.in_doubt += verdict.is_in_doubt() ? 1 : 0;
        if (const check::Failure* failure = verdict.first_not(trial.accepted)) throw check::Stop{*failure};
    };
    if (const auto found = find_counterexample(target, count, passes, tally.cases))
        shrink_and_report(*found, trial.subject);
    return tally;
}

int expect_law_of_generated(std::string_view target, int count, const subjects::Subject& subject,
                            const Law& law, std::optional<unsigned> only_version) {
    int cases = 0;
    std::optional<check::Failing> found = find_counterexample(target, count, law, cases, only_version);
    if (found && may_shrink()) {
        found->shrink([&](const model::Case& smaller) {
            const std::optional<check::Failure> failure = breach_of(law, smaller);
            return failure ? check::Verdict{{*failure}} : check::Verdict{};
        });
    }
    if (found) report(*found, subject, keep_next);
    return cases;
}

int expect_law(std::string_view target, int count, const subjects::Subject& subject, const Law& law) {
    for (const auto& entry : std::filesystem::directory_iterator(VICINITY_REGRESSIONS_DIR)) {
        if (entry.path().extension() != ".case") continue;
        SCOPED_TRACE(entry.path().string());
        std::ostringstream text;
        text << std::ifstream(entry.path(), std::ios::binary).rdbuf();
        const model::Case kept = check::from_text(text.str());
        if (kept.target != target) continue;
        if (const std::optional<check::Failure> failure = breach_of(law, kept))
            ADD_FAILURE() << "FINDING " << failure->name() << '\n' << check::indented(failure->message, "  ");
    }
    return expect_law_of_generated(target, count, subject, law);
}

void expect_law_of_drawn(int count, const subjects::Subject& subject, const DrawnLaw& law) {
    FailureKeeper keeper;
    const auto found = keeper.run(count, [&] {
        model::Case drawn;
        try {
            law(drawn);
        } catch (const check::Stop& stopped) {
            keeper.consider(drawn, stopped.failure);
        }
    });
    if (found) report(*found, subject, keep_next);
}

}  // namespace vicinity::props
