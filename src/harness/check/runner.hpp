#pragma once

#include <list>

#include "harness/check/judged_links.hpp"
#include "harness/check/target.hpp"

namespace vicinity::check {

/// From a subject's refs to those that the user knows.
using RefMap = std::function<model::Ref(model::Ref)>;

void renumber(model::Answer& answer, const RefMap& shown_as);

/// A subject's answer, the oracle's ruling on it, and the verdict.
struct Judgement {
    const Query* query;
    model::Question question;
    model::Answer actual;
    oracle::Ruling ruling;
    std::optional<Failure> failure;
    bool abstained = false;
    PastContract past_contract = PastContract::no;
    bool is_given = false;  ///< the answer is not the subject's

    /// Whether the subject crashed or hung, and so gave no answer.
    bool is_unanswered() const { return failure && failure->check != "query-answer"; }
    bool is_unjudged() const { return !failure && (abstained || past_contract != PastContract::no); }

    /// Those that either answer depends on.
    std::vector<model::Ref> polygons() const;

    void renumber(const RefMap& shown_as);

    /// The one of Detour that was asked.
    std::string_view method() const;

    /// The answer that came, or else the right one, as SVG.
    std::string draw(const model::Graph& graph, bool shows_actual) const;
};

/// One set of links that a subject may be following, as the oracles read it.
struct LinkSet {
    const model::Graph& searched;
    const model::Graph& walked;           ///< with the twins of links, which only the queries that walk see
    std::optional<model::Graph> changed;  ///< that, with one question's connections where they have landed
    float tolerance;
    const oracle::Linker* linker;
    oracle::ReferenceSearch search{searched, tolerance};
    std::array<std::optional<oracle::Ground>, 3> grounds;

    oracle::Ground& ground(oracle::OpeningEnds ends = oracle::OpeningEnds::shared);
};

/// Asks one query of one world, and judges the answers, from one thread. An answer goes to the oracle, a
/// violation to the causes of stock.hpp, and they give the verdict. What it is given must outlive it.
class Runner {
public:
    Runner(const Target& target, const subjects::World& asked)
        : query(*target.query), world(asked), caller(asked.caller(target.name)) {}

    /// Before it judges, and after each change to the world. An error in a position that is not `noticeable`,
    /// a length, is passed over.
    void use_links(const JudgedLinks& judged, float noticeable = 0);

    /// Asks in the usual variant, or in all. Only the second puts a failure into words: an audit meets
    /// millions. Of a walk, it gives the first move that fails, or else the last.
    Judgement judge(model::Question question, bool in_all_variants);

    /// The question as it is judged.
    model::Question completed(model::Question question) const;

    /// Judges an answer that came from elsewhere as if the subject had given it.
    Judgement judge_given(const model::Question& question, const model::Answer& answer) {
        return judge_one(completed(question), false, &answer);
    }

    /// Its answer, unjudged.
    model::Answer ask(const model::Question& question, const model::Graph& graph,
                      const subjects::Variant& variant = {}) const;

    /// Runs the first slice of an interrupted search, which `judge` finishes.
    void begin(const model::Question& question);

    // The rest is for the causes.

    oracle::Inquiry inquiry(LinkSet& set, const model::Question& question, const model::Answer& answer,
                            const oracle::Strictness& held_to,
                            oracle::OpeningEnds ends = oracle::OpeningEnds::shared) const {
        return {set.ground(ends),
                question,
                answer,
                held_to,
                world.traits().stock_links,
                &set.search,
                {set.linker, &links->claimed, before_ ? &*before_ : nullptr, whole_ ? &*whole_ : nullptr}};
    }

    oracle::Ruling rule(LinkSet& set, const model::Question& question, const model::Answer& answer,
                        const oracle::Strictness& held_to,
                        oracle::OpeningEnds ends = oracle::OpeningEnds::shared) const {
        return query.oracle(inquiry(set, question, answer, held_to, ends));
    }

    /// The right links; then, if the subject's have faults, those as the cure and as stock follow them.
    std::list<LinkSet>& link_sets() { return for_connections_.empty() ? link_sets_ : for_connections_; }

    /// For another query of the same subject.
    Runner& other(std::string_view name);

    const Query& query;
    const subjects::World& world;
    const std::unique_ptr<subjects::Caller> caller;
    const JudgedLinks* links = nullptr;
    oracle::Strictness strictness;

private:
    std::list<LinkSet> make_link_sets(std::span<const model::Node* const> connections) const;
    Judgement judge_one(const model::Question& question, bool in_all_variants,
                        const model::Answer* given = nullptr);
    void ask_other_variants(Judgement& judged);

    std::optional<model::Graph> before_;
    std::optional<model::Answer> whole_;
    std::list<LinkSet> link_sets_;
    std::list<LinkSet> for_connections_;
    std::map<std::string_view, std::unique_ptr<Runner>> others_;
    std::optional<std::pair<model::Ref, model::Point>> last_stop_;  ///< of the last walk
};

// An answer in words.

std::string spelt(const model::Point& point);
std::string_view kind_of(const model::Waypoint& point);

/// The parts that are not lists, or the lengths of those.
std::vector<std::string> headline_of(const model::Answer& answer, const AnswerParts& parts);

/// On one line, or with a line for each entry of its lists.
std::string describe(const model::Answer& answer, const AnswerParts& parts, bool in_lines = false);

/// Why a wrong answer is wrong, and each part in which it differs from the right one.
std::string what_differs(const Judgement& judged);

/// As the options of `vicinity query`.
std::string options_for(const Target& target, const model::Question& question);

}  // namespace vicinity::check
