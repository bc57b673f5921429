#pragma once

#include <set>
#include <string>
#include <vector>

#include "vicinity/check/cause.hpp"
#include "vicinity/subjects/subject.hpp"

namespace vicinity::check {

struct Failure {
    std::string check;  ///< a stable name, such as "query-answer"
    const Cause* cause = &unexplained;
    std::string message;  ///< what was expected and what came

    /// What findings are grouped by: the check, and the cause if it is a known one.
    std::string name() const { return cause->known ? check + "." + std::string(cause->name) : check; }
};

Failure failure_of(const subjects::SubjectCrash& crashed);

/// Thrown by a check at a failure that the case cannot go on from.
struct Stop {
    Failure failure;
};

[[noreturn]] inline void stop(std::string check, std::string message) {
    throw Stop{{std::move(check), &unexplained, std::move(message)}};
}

/// Stops unless it holds.
void require(bool holds, const char* check, std::string_view expected, std::string_view came);

struct Verdict {
    /// The first of each name. A case goes on past a known cause, and stops at any other.
    std::vector<Failure> failures;
    /// Something was too close for the oracle to call. It took the subject's word there, and judged the rest.
    bool abstained = false;
    /// Ways in which the subject differs from stock Detour and breaks no promise.
    std::set<std::string> notes;

    void add(Failure failure);

    /// These two give null if there is none.
    const Failure* first_not(const Accepted& accepted) const;
    const Failure* find(std::string_view name) const;
};

}  // namespace vicinity::check
