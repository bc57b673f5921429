#pragma once

#include <string>

#include "vicinity/check/cause.hpp"
#include "vicinity/queries/neighbourhood/oracle.hpp"
#include "vicinity/subjects/subject.hpp"

namespace vicinity::neighbourhood {

struct Departures {
    /// That of the first step at which the answer departs from the contract, unless some step has no known
    /// one. Null if there is no such step.
    const check::Cause* cause = nullptr;
    std::string unexplained_step;
    bool abstained = false;  ///< a portal lay within rounding of the radius, and the subject's word was taken
};

/// Walks the search as a Detour must have walked it to give this answer, and holds every step to the
/// contract. A wrong step is a known one if one of stock's faults, by itself and under any rounding, could
/// take it. `reference` is of `graph`, which has the subject's own links. The question is a valid one.
Departures find_departures(const model::Graph& graph, ReferenceSearch& reference, float tolerance,
                           const subjects::Subject& subject, const Question& question, const Answer& actual);

}  // namespace vicinity::neighbourhood
