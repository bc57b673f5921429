#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vicinity/check/verdict.hpp"
#include "vicinity/oracle/linker.hpp"
#include "vicinity/oracle/search.hpp"

namespace vicinity::check {

/// A subject's links beside the oracle's.
struct Links {
    Links(const World& world, const oracle::Linker& model, Subject::Traits traits);

    scene::Graph claimed;
    oracle::Settlement settlement;
    std::vector<Cause> causes;  ///< one for each of the settlement's faults
};

struct Judgement {
    scene::Trace expected;
    scene::Answer actual;
    std::optional<Failure> failure;
    bool abstained = false;
};

/// Judges one subject's answers, from one thread, while the mesh does not change.
class Judge {
public:
    Judge(const Links& links, Asker& asker, Subject::Traits traits, float tolerance);

    /// Asks the subject in its usual way, or in all of them.
    Judgement judge(scene::Query query, bool every_way);

private:
    /// None if only the rounding of a distance is to blame.
    std::optional<Cause> explain(const scene::Query& query, const scene::Answer& actual);
    Cause cause_of_missing_links(const scene::Trace& expected) const;

    const Links& links_;
    Asker& asker_;
    Subject::Traits traits_;
    oracle::ReferenceSearch reference_;
    oracle::ReferenceSearch on_own_links_;  ///< only where the subject's links have faults
};

/// The query, and the first place where the answers part, with the oracle's reason.
std::string describe_mismatch(const scene::Query& query, const scene::Trace& expected,
                              const scene::Answer& actual);

}  // namespace vicinity::check
