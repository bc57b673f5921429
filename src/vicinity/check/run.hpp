#pragma once

#include <functional>
#include <string>

#include "vicinity/check/verdict.hpp"
#include "vicinity/model/case.hpp"

namespace vicinity::check {

class Comparison;

/// A moment in a case, for pictures and for counting what the generators reach.
struct Moment {
    std::function<std::string()> draw;  ///< as SVG
    const Failure* failure = nullptr;
    const model::Graph* graph = nullptr;  ///< in a world: linked as the contract says
    // These two at a question.
    const model::Question* question = nullptr;
    const Comparison* answers = nullptr;
};
using Watcher = std::function<void(const Moment&)>;

/// One case being checked on one subject.
struct Run {
    const subjects::Subject& subject;
    Watcher watcher;
    Verdict verdict;
};

/// Runs all the checks of the case's target. Every engine comes through here: RapidCheck, the fuzzers,
/// replay. Throws a std::runtime_error if this build or this subject cannot run the case at all.
Verdict run_case(const model::Case& to_run, const subjects::Subject& subject, const Watcher& watcher = {});

}  // namespace vicinity::check
