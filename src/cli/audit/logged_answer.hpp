#pragma once

#include "harness/check/runner.hpp"

namespace vicinity::audit {

/// A game may leave out the parts that it did not ask Detour for.
struct LoggedAnswer {
    enum Part : std::uint8_t {
        value,
        position,
        normal,
        edge,
        cost,
        polygon,
        polygons,
        parents,
        costs,
        points,
        kinds,
        entered,
        segments,
        partial,
        part_count
    };

    model::Answer given;
    std::array<bool, part_count> lacks{};

    /// With the parts that it lacks taken from another answer.
    model::Answer filled_from(const model::Answer& other) const;
};

/// In all that a log can hold, and to within `slack`; or for its one number, that times `value_scale`.
bool are_alike(const model::Answer& a, const model::Answer& b, const check::AnswerParts& parts, double slack,
               double value_scale);

/// Of an answer that is not the subject's, in the subject's refs. Its numbers may be off by `rounding`.
check::Judgement judge_logged(check::Runner& runner, const model::Question& question,
                              const LoggedAnswer& logged, double rounding);

}  // namespace vicinity::audit
