#pragma once

#include "harness/check/judged_links.hpp"
#include "harness/check/target.hpp"

namespace vicinity::check {

/// A subject's world and the oracle's, taken through the same steps.
class WorldRun {
public:
    WorldRun(const model::WorldCase& world, Run& run);

    /// Takes any step but an `Ask`, and says whether it was one of those.
    bool change(const model::Step& step);

    /// The question with its start worked out.
    model::Question question_of(const model::Ask& ask) const;

    /// False, and counted as an abstention, for a question that this subject promises nothing for.
    bool may_ask(const model::Question& question);

    /// The links as they now stand, judged on first asking. A fault that is not known stops the case.
    const JudgedLinks& links();

    /// Records a failure, shows it to the watcher, and stops the case unless its cause is a known one.
    void fail(const Failure& failure, const std::vector<model::Ref>& marked);

    subjects::World& world() { return *world_; }

private:
    model::Ref ref_of(const model::Place& place) const;
    void show(const Failure* failure, const std::vector<model::Ref>& marked) const;

    Run& run_;
    std::unique_ptr<subjects::World> world_;
    std::shared_ptr<oracle::Linker> model_;
    std::map<std::uint32_t, model::Ref> tiles_;  ///< by id; 0 if refused
    std::optional<JudgedLinks> links_;
};

/// The same settings, with a layout of refs that the subject can have.
MeshOptions options_for(const model::WorldCase& world, const subjects::Subject& subject);

}  // namespace vicinity::check
