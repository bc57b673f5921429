#pragma once

#include <random>

#include "harness/check/verdict.hpp"
#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::check {

class Runner;
struct Judgement;
struct Wrong;

/// The parts of a `model::Answer` that a query fills in.
struct AnswerParts {
    std::string_view value;  ///< what its one number is called, if it has one
    bool found = false;
    bool segments = false;
    bool polygons = false;
    bool position = false;
    bool normal = false;
    bool points = false;
    bool edge_and_cost = false;
    bool polygon = false;  ///< or in its place, a list of them
};

/// A query that follows links and not openings, as the neighbourhood does. It has one right answer.
struct SearchParts {
    /// In place of `explain_on_ground`.
    const Cause* (*explain)(Runner& runner, Judgement& judged);
    std::string (*draw)(const model::Graph&, const model::Question&, const model::Trace& expected,
                        const model::Answer* actual);
};

/// A query that searches: it has worlds of its own, a pool of the question's size, and several methods.
struct Searching {
    std::string_view (*method_of)(const Judgement&) = nullptr;
    /// The question whose answer is judged, and which the subject's answer must then agree with.
    model::Question (*plainest)(model::Question) = nullptr;
    /// Adds what follows from an answer, such as a corridor's length.
    void (*measure)(const model::Graph&, const model::Question&, model::Answer&) = nullptr;
    /// In place of the query's own probes, or of random ones.
    std::vector<generate::Probe> (*probes)(const oracle::Linker&, const model::Graph&,
                                           const model::Question&) = nullptr;
    std::vector<generate::Probe> (*sample)(const model::Graph&, std::uint64_t count,
                                           std::uint64_t seed) = nullptr;
    void (*vary)(model::Question&, unsigned variety) = nullptr;  ///< by a probe's
    /// In place of a question that the subject cannot be asked.
    model::Question (*instead)(model::Question) = nullptr;
    bool cure_shares_a_cause = false;  ///< so `stock_cause` is asked of its answers too
};

/// All that the rest of the harness knows of a query. Subjects call it by its target's name.
struct Query {
    std::string_view method;     ///< Detour's
    std::string_view symptom;    ///< what a player sees when it is wrong
    std::string_view asked_for;  ///< by an audit. A {} stands for its reach, or else its radius.
    model::Arguments arguments;
    AnswerParts gives;
    generate::QuestionGenerator generate;
    void (*reshape)(generate::Choices&, model::WorldCase&) = nullptr;  ///< a world, once it is generated
    /// Where an audit asks from, with the other arguments of the question.
    std::vector<generate::Probe> (*probes)(const model::Graph&, const model::Question&);
    float reach = 0;  ///< how far off a random end may lie, in radii
    /// Works out the arguments that depend on the mesh.
    void (*complete)(const model::Graph&, model::Question&) = [](const model::Graph&, model::Question&) {};
    oracle::Ruling (*oracle)(const oracle::Inquiry&);
    /// These two give null if no fault of stock Detour could give the answer, or crash or hang there.
    const Cause* (*stock_cause)(const Wrong&) = nullptr;
    const Cause* (*stock_cause_of_failure)(const Runner&, const Judgement&, bool hung) = nullptr;
    std::optional<SearchParts> search;
    std::optional<Searching> searching;

    /// Places to ask from, at random.
    std::vector<generate::Probe> sample(const model::Graph& graph, std::uint64_t count, std::uint64_t seed,
                                        float radius) const {
        if (searching && searching->sample != nullptr) return searching->sample(graph, count, seed);
        return generate::probe_at_random(graph, count, seed, radius * reach);
    }
};

/// A moment in a case, for pictures and for counting what the generators reach.
struct Moment {
    std::function<std::string()> draw;  ///< as SVG
    const Failure* failure = nullptr;
    const model::Graph* graph = nullptr;  ///< in a world: linked as the contract says
    const Judgement* judged = nullptr;    ///< at a question
};

using Watcher = std::function<void(const Moment&)>;

/// One case being checked on one subject.
struct Run {
    const subjects::Subject& subject;
    Watcher watcher;
    Verdict verdict;
};

/// A figure of the subject that stock Detour has too, such as the size of a pool.
struct Capacity {
    std::string name;
    std::uint32_t measured = 0;
    std::uint32_t stock = 0;
    bool or_more = false;  ///< the measuring met no limit up to here
};

/// What a folder of targets/ gives, from its function `NAME::checks()`. One of `query`, `generate` and
/// `valid_input` makes its cases.
struct Checks {
    model::Body kind = model::WorldCase{};
    const Query* query = nullptr;  ///< whose questions its worlds hold
    model::Body (*generate)(generate::Choices&) = nullptr;
    std::string (*valid_input)(std::mt19937_64&) = nullptr;  ///< of a parser, whose cases are bare bytes
    bool parses_cases = false;  ///< so a text case with no header is its input, and not a case to be read
    /// Adds known failures to the run's verdict, and throws `Stop` at any other. Null for a query.
    void (*check)(const model::Body&, Run&) = nullptr;
    std::vector<const Cause*> causes;  ///< the known ones that it defines
    /// Made by hand: one that shows each of those causes, and one at each of stock Detour's limits.
    std::vector<model::Body> (*fixed_cases)() = [] { return std::vector<model::Body>(); };
    std::vector<Capacity> (*capacities)(const subjects::Subject&) = nullptr;
    /// Those of Detour that it judges, if they are not just its query's method. The first takes the blame.
    std::span<const std::string_view> functions;
};

/// A family of checks, with its row of targets.json.
struct Target : Checks {
    std::uint8_t number;  ///< what an input's header holds, so it never changes
    std::string_view name;
    std::vector<std::string_view> subjects;  ///< that lead it into different code
    bool needs_detour;
    std::size_t max_bytes;
    int property_cases;  ///< 0 if random bytes make no useful case

    bool is_query() const { return check == nullptr; }
    bool runs_on(const subjects::Subject& subject) const;
    std::span<const std::string_view> judged_functions() const {
        return is_query() && functions.empty() ? std::span(&query->method, 1) : functions;
    }

    /// `vicinity`, unless only a Detour has what it checks.
    std::string_view usual_subject() const { return subjects.front() == "detour" ? "detour" : "vicinity"; }

    /// Of the byte format.
    unsigned newest_version() const;

    /// A case of a stream that the seed gives alike on every machine. Stored baselines depend on it.
    model::Case case_in_stream(std::uint64_t seed, std::uint64_t place, unsigned versions,
                               std::size_t bytes) const;

    /// For a run that no fuzzer guides. Any bytes will do, unless they are a parser's.
    std::string random_choices(std::mt19937_64& random, std::size_t most) const;
};

std::span<const Target> all_targets();

/// Throws a std::runtime_error that lists the targets, if there is none of that name.
const Target& target_named(std::string_view name);

/// The commands ask the first, unless another is named.
const std::vector<const Target*>& all_queries();

inline const Target& default_query() {
    return *all_queries().front();
}

/// Throws `subjects::Unsupported` unless the target runs on the subject.
void require_runs_on(const Target& target, const subjects::Subject& subject);

/// Runs all the checks of the case's target. Every engine comes through here: RapidCheck, the fuzzers, verify
/// and replay. Throws a std::runtime_error if this build or this subject cannot run the case at all.
Verdict run_case(const model::Case& to_run, const subjects::Subject& subject, const Watcher& watcher = {});

}  // namespace vicinity::check
