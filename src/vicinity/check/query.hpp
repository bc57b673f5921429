#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vicinity/check/judged_links.hpp"
#include "vicinity/generate/probes.hpp"
#include "vicinity/generate/question_site.hpp"
#include "vicinity/model/audit_report.hpp"
#include "vicinity/model/case.hpp"

// All that the rest of the harness knows of a query. Each folder of queries/ implements it.
namespace vicinity::check {

/// From a subject's refs to those that the user knows.
using RefMap = std::function<model::Ref(model::Ref)>;

using Json = nlohmann::ordered_json;

/// The double that prints as this float does.
double for_json(float value);

/// Calls one query on one world, from one thread.
class Asker {
public:
    virtual ~Asker() = default;

    /// The answer as the `query` command prints it: as text, and in `json`.
    virtual std::string reply(const model::Question& question, const RefMap& shown_as, Json& json) = 0;

    /// Asks them all as a game would, with nothing else in the loop, and counts the polygons returned. They
    /// differ only in where they ask.
    virtual std::size_t ask_all(std::span<const model::Question> questions) = 0;

    /// Whether `ask_all` does without AVX2, which only the neighbourhood uses.
    bool times_portable_path = false;
};

/// A subject's answer beside the right one.
class Comparison {
public:
    enum class Side : std::uint8_t { expected, actual };

    virtual ~Comparison() = default;
    virtual bool agrees() const = 0;

    /// How far the answer is from the right one, to pick the worst as examples.
    virtual std::uint32_t harm() const = 0;

    /// Those that either answer depends on.
    virtual std::vector<model::Ref> polygons() const = 0;

    virtual void renumber(const RefMap& shown_as) = 0;

    /// With no picture.
    virtual model::ShownAnswer summary(Side side) const = 0;
    virtual std::string draw(const model::Graph& graph, Side side) const = 0;
};

struct Judgement {
    std::unique_ptr<Comparison> answers;
    std::optional<Failure> failure;
    bool abstained = false;
};

/// Judges a subject's answers by the oracle's, from one thread, while the mesh does not change.
class Judge {
public:
    virtual ~Judge() = default;

    /// Asks the subject in its usual way, or on all its vector paths and overloads. Only the second puts a
    /// failure into words: an audit meets millions.
    virtual Judgement judge(const model::Question& question, bool every_way) = 0;
};

/// What a query's questions hold, and how they are made.
struct QuestionForm {
    model::Arguments arguments;
    generate::QuestionGenerator generate;
    float reach = 0;  ///< how far off a random end may lie, in radii
    void (*reshape)(generate::Choices&, model::WorldCase&) = nullptr;  ///< a world, once it is generated
};

class Query {
public:
    virtual ~Query() = default;
    virtual const QuestionForm& form() const = 0;

    /// Whether the subject has this query at all.
    virtual bool is_in(const subjects::Subject& /*subject*/) const { return true; }

    /// Works out the arguments that depend on the mesh. An asker needs that done; a judge does it itself.
    virtual void complete(const model::Graph& /*graph*/, model::Question& /*question*/) const {}

    virtual model::Purpose purpose() const = 0;

    /// What it is asked for, such as "the polygons within 2 of a point".
    virtual std::string describe(const model::Question& question) const = 0;

    /// Where an audit asks from, with the other arguments of `question`.
    virtual std::vector<generate::Probe> probes(const model::Graph& graph,
                                                const model::Question& question) const = 0;

    /// What they are given must outlive them. An asker outlasts changes to its world; a judge takes one that
    /// this query made, and passes over an error in a position that is not `noticeable`, a length.
    virtual std::unique_ptr<Asker> asker(const subjects::World& world) const = 0;
    virtual std::unique_ptr<Judge> judge(Asker& asker, const subjects::World& world, const JudgedLinks& links,
                                         float noticeable) const = 0;
};

}  // namespace vicinity::check
