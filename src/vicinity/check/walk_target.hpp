#pragma once

#include "vicinity/check/walk_judge.hpp"
#include "vicinity/check/world_target.hpp"

namespace vicinity::check {

/// What the folder of a query that walks has to give, beside its judge.
struct WalkParts {
    model::Purpose purpose;
    WalkWords words;
    generate::QuestionGenerator generate;
    std::vector<generate::Probe> (*probes)(const model::Graph&, const model::Question&);
    subjects::WalkerMaker make_walker;
    std::string (*describe)(const model::Question&);
    std::vector<const Cause*> causes;
    std::vector<model::Body> (*fixed_cases)();
    bool needs_crowd = false;  ///< for the linked Detour to have it
    float reach = 0;           ///< these two are the `QuestionForm`'s
    void (*reshape)(generate::Choices&, model::WorldCase&) = nullptr;
    void (*complete)(const model::Graph&, model::Question&) = nullptr;
};

template <class ItsJudge>
class WalkQuery final : public Query {
public:
    explicit WalkQuery(WalkParts given)
        : parts(std::move(given)), form_{parts.words.arguments, parts.generate, parts.reach, parts.reshape} {}

    const QuestionForm& form() const override { return form_; }
    model::Purpose purpose() const override { return parts.purpose; }
    std::string describe(const model::Question& question) const override { return parts.describe(question); }

    void complete(const model::Graph& graph, model::Question& question) const override {
        if (parts.complete != nullptr) parts.complete(graph, question);
    }

    bool is_in(const subjects::Subject& subject) const override {
        using subjects::Implementation;
        const Implementation kind = subject.traits().implementation;
        return kind != Implementation::classic &&
               (kind != Implementation::detour || !parts.needs_crowd || subjects::has_crowd());
    }

    std::vector<generate::Probe> probes(const model::Graph& graph,
                                        const model::Question& question) const override {
        return parts.probes(graph, question);
    }

    std::unique_ptr<Asker> asker(const subjects::World& world) const override {
        return std::make_unique<WalkAsker>(parts.words, parts.make_walker(world));
    }

    std::unique_ptr<Judge> judge(Asker& asker, const subjects::World& world, const JudgedLinks& links,
                                 float noticeable) const override {
        return std::make_unique<ItsJudge>(static_cast<WalkAsker&>(asker), world, links, noticeable);
    }

    const WalkParts parts;

private:
    QuestionForm form_;
};

template <class ItsJudge>
class WalkTarget final : public QueryTarget {
public:
    explicit WalkTarget(const WalkQuery<ItsJudge>& query) : QueryTarget(query), parts_(query.parts) {}

    std::vector<const Cause*> causes() const override { return parts_.causes; }
    std::vector<model::Body> fixed_cases() const override { return parts_.fixed_cases(); }

    void write(casefile::TextWriter& out, const model::Body& body) const override {
        out.require_version(2);
        QueryTarget::write(out, body);
    }

private:
    const WalkParts& parts_;
};

/// A world's one question, with other arguments.
inline model::WorldCase asking(model::WorldCase world, const model::Question& question) {
    std::get<model::Ask>(world.steps.back()).question = question;
    return world;
}

}  // namespace vicinity::check
