#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "vicinity/check/cause.hpp"
#include "vicinity/check/subject.hpp"
#include "vicinity/scene/case.hpp"

namespace vicinity::check {

struct Failure {
    std::string check;  ///< a stable name, such as "query-answer"
    Cause cause = Cause::unexplained;
    std::string message;  ///< what was expected and what came

    /// What findings are grouped by: the check, and the cause if it is a known one.
    std::string name() const {
        return is_known(cause) ? check + "." + std::string(text_of(cause).name) : check;
    }
};

struct Verdict {
    /// The first of each name. A case goes on past a known cause, and stops at any other.
    std::vector<Failure> failures;
    /// Something was too close for the oracle to call. It took the subject's word there, and judged the rest.
    bool abstained = false;

    void add(Failure failure);

    /// Null if all are accepted.
    const Failure* first_not(const Accepted& accepted) const;
    bool has(std::string_view name) const;
};

/// A moment in a world's case, for pictures and for counting what the generator reaches.
struct Moment {
    const scene::Graph& graph;  ///< linked as the contract says
    const Failure* failure = nullptr;
    std::vector<scene::Ref> marked;
    // These three at a query.
    const scene::Query* query = nullptr;
    const scene::Trace* expected = nullptr;
    const scene::Answer* actual = nullptr;
};
using Watcher = std::function<void(const Moment&)>;

/// Runs all the checks of the case's target. Every engine comes through here: RapidCheck, the fuzzers,
/// replay. Throws a std::runtime_error if this build or this subject cannot run the case at all.
Verdict run_case(const scene::Case& to_run, const Subject& subject, const Watcher& watcher = {});

}  // namespace vicinity::check
