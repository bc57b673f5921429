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
        if (links.causes.empty()) return;
        for (const model::Graph* graph : links.walked_by(traits_))
            on_own_links_.emplace_back(graph, ReferenceSearch(*graph, tolerance_));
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
        Departures departures;
        if (on_own_links_.empty())
            departures = departures_on(links_.verdict.right, reference_, answers, answers.expected.answer);
        for (auto& [graph, search] : on_own_links_) {
            const Answer linked = search.run(answers.question).answer;
            // Links that explain it alone are preferred to those that need a fault of the search too.
            if (graph == on_own_links_[0].first || departures.cause == &unexplained ||
                linked == answers.actual)
                departures = departures_on(*graph, search, answers, linked);
            if (linked == answers.actual) break;
        }

        judged.abstained = departures.abstained && departures.cause == nullptr;
        if (departures.cause == nullptr) return;
        judged.failure = {"query-answer", departures.cause, in_words ? answers.describe_mismatch() : ""};
        if (in_words && !departures.unexplained_step.empty())
            judged.failure->message += "\nno fault of stock Detour explains " + departures.unexplained_step;
    }

    /// `linked` is the right answer on that graph.
    Departures departures_on(const model::Graph& graph, ReferenceSearch& search, const Comparison& answers,
                             const Answer& linked) {
        Departures departures;
        if (answers.actual != linked) {
            if (!traits_.stock_queries() || linked.invalid_param) return {&unexplained};
            departures = find_departures(graph, search, tolerance_, subjects::subject_named(traits_.name),
                                         answers.question, answers.actual);
        }
        const Answer& expected = answers.expected.answer;
        if (departures.cause != &unexplained && linked != expected &&
            (departures.cause == nullptr ||
             common_length(expected, linked) <= common_length(linked, answers.actual))) {
            departures.cause = &cause_of_links(expected, linked, &graph == &links_.claimed);
        }
        return departures;
    }

    /// Of the faults in the links of either answer's polygons: one that is not known, or else the one at
    /// which the answers part, or else the first.
    const Cause& cause_of_links(const Answer& expected, const Answer& linked,
                                bool follows_false_links) const {
        const std::size_t parting = common_length(expected, linked);
        const Cause* chosen = nullptr;
        for (std::size_t i = 0; i < links_.causes.size(); ++i) {
            if (links_.causes[i] == &check::false_link && !follows_false_links) continue;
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
    /// Only where the subject's links have faults.
    std::vector<std::pair<const model::Graph*, ReferenceSearch>> on_own_links_;
};

}  // namespace

std::unique_ptr<check::Judge> make_judge(Searcher& searcher, const subjects::World& world,
                                         const check::JudgedLinks& links) {
    return std::make_unique<Judge>(searcher, world, links);
}

}  // namespace vicinity::neighbourhood
