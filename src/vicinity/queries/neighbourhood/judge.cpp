#include "vicinity/queries/neighbourhood/judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vicinity/queries/neighbourhood/comparison.hpp"
#include "vicinity/queries/neighbourhood/departures.hpp"

namespace vicinity::neighbourhood {
namespace {

using check::Cause;
using check::unexplained;

std::size_t common_length(const Answer& a, const Answer& b) {
    return static_cast<std::size_t>(std::ranges::mismatch(a.polygons, b.polygons).in1 - a.polygons.begin());
}

class Judge final : public check::Judge {
public:
    Judge(Searcher& searcher, const subjects::World& world, const check::JudgedLinks& links)
        : searcher_(searcher),
          traits_(world.traits()),
          tolerance_(world.options().tolerance),
          links_(links),
          reference_(links.verdict.right, tolerance_) {
        if (!links.causes.empty()) on_own_links_.emplace(links.claimed, tolerance_);
    }

    check::Judgement judge(const Question& asked, bool every_way) override {
        Question question = asked;
        if (traits_.stock_queries()) question.max_nodes = model::unlimited;
        auto answers = std::make_unique<Comparison>(question, reference_.run(question));
        check::Judgement judged;
        try {
            answers->actual = searcher_.ask(question);
            if (!answers->agrees()) explain(*answers, judged, every_way);
            if (every_way && (!judged.failure || judged.failure->cause->known))
                ask_other_ways(*answers, judged);
        } catch (const subjects::SubjectCrash& crashed) {
            judged.failure = check::failure_of(crashed);
        }
        judged.answers = std::move(answers);
        return judged;
    }

private:
    /// Each must give what the usual way gave, right or wrong.
    void ask_other_ways(Comparison& answers, check::Judgement& judged) {
        for (const Searcher::Way& way : searcher_.ways().subspan(1)) {
            Answer other = searcher_.ask(answers.question, way);
            for (std::size_t i = 0;
                 !way.parents && i < std::min(other.polygons.size(), answers.actual.polygons.size()); ++i)
                other.polygons[i].parent = answers.actual.polygons[i].parent;
            if (other == answers.actual) continue;
            answers.actual = std::move(other);
            judged.failure = {
                "query-answer", &unexplained,
                fmt::format("{}\nonly when asked with {}", answers.describe_mismatch(), way.name)};
            return;
        }
    }

    /// The search is judged on the subject's own links, and the links apart.
    void explain(const Comparison& answers, check::Judgement& judged, bool in_words) {
        const Answer& expected = answers.expected.answer;
        const Answer linked = on_own_links_ ? on_own_links_->run(answers.question).answer : expected;
        Departures departures;
        if (answers.actual != linked) departures = departures_of(answers, linked);

        const Cause* cause = departures.cause;
        if (cause != &unexplained && linked != expected &&
            (cause == nullptr || common_length(expected, linked) <= common_length(linked, answers.actual))) {
            cause = &cause_of_links(expected, linked);
        }
        judged.abstained = departures.abstained && cause == nullptr;
        if (cause == nullptr) return;
        judged.failure = {"query-answer", cause, in_words ? answers.describe_mismatch() : ""};
        if (in_words && !departures.unexplained_step.empty())
            judged.failure->message += "\nno fault of stock Detour explains " + departures.unexplained_step;
    }

    Departures departures_of(const Comparison& answers, const Answer& linked) {
        if (!traits_.stock_queries() || linked.invalid_param) return {&unexplained};
        return find_departures(on_own_links_ ? links_.claimed : links_.verdict.right,
                               on_own_links_ ? *on_own_links_ : reference_, tolerance_,
                               subjects::subject_named(traits_.name), answers.question, answers.actual);
    }

    /// Of the faults in the links of either answer's polygons: one that is not known, or else the one at
    /// which the answers part, or else the first.
    const Cause& cause_of_links(const Answer& expected, const Answer& linked) const {
        const std::size_t parting = common_length(expected, linked);
        const Cause* chosen = nullptr;
        for (std::size_t i = 0; i < links_.causes.size(); ++i) {
            const oracle::LinkFault& fault = links_.verdict.faults[i];
            for (const Answer* answer : {&expected, &linked}) {
                if (std::ranges::count(answer->polygons, fault.from, &Found::ref) == 0) continue;
                if (!links_.causes[i]->known) return unexplained;
                const bool parts_here = parting < answer->polygons.size() &&
                                        answer->polygons[parting] == Found{fault.link.target, fault.from};
                if (chosen == nullptr || parts_here) chosen = links_.causes[i];
            }
        }
        return chosen != nullptr ? *chosen : unexplained;
    }

    Searcher& searcher_;
    subjects::Traits traits_;
    float tolerance_;
    const check::JudgedLinks& links_;
    ReferenceSearch reference_;
    std::optional<ReferenceSearch> on_own_links_;  ///< only where the subject's links have faults
};

}  // namespace

std::unique_ptr<check::Judge> make_judge(Searcher& searcher, const subjects::World& world,
                                         const check::JudgedLinks& links) {
    return std::make_unique<Judge>(searcher, world, links);
}

}  // namespace vicinity::neighbourhood
