#pragma once

#include <map>
#include <memory>
#include <optional>

#include "vicinity/check/checks.hpp"
#include "vicinity/check/judge.hpp"

namespace vicinity::check {

/// A subject's world and the oracle's, taken through the same steps.
class WorldRun {
public:
    WorldRun(const scene::WorldCase& world, const Subject& subject, Verdict& verdict, const Watcher& watcher);

    /// Takes any step but an `Ask`, and says whether it was one of those.
    bool change(const scene::Step& step);

    /// The query with its start worked out.
    scene::Query query_of(const scene::Ask& ask) const;

    /// The links as they now stand, judged on first asking. Stops the case at a fault that is not a known
    /// one.
    const Links& links();

    /// Records a failure, shows it to the watcher, and stops the case unless its cause is a known one.
    void fail(const Failure& failure, std::vector<scene::Ref> marked);

    World& world() { return *world_; }
    const MeshOptions& options() const { return options_; }

private:
    scene::Ref ref_of(const scene::Place& place) const;

    Subject::Traits traits_;
    MeshOptions options_;
    std::unique_ptr<World> world_;
    oracle::Linker model_;
    Verdict& verdict_;
    const Watcher& watcher_;
    std::map<std::uint32_t, scene::Ref> tiles_;  ///< by id; 0 if refused
    std::optional<Links> links_;
};

/// The same settings, with a layout of refs that the subject can have.
MeshOptions options_for(const scene::WorldCase& world, const Subject& subject);

}  // namespace vicinity::check
