#pragma once

#include <cstdint>
#include <vector>

#include "vicinity/check/target.hpp"

namespace vicinity::cli {

/// The cases that `verify` runs, by number: every target's fixed ones, and then generated ones without end,
/// from each target and each version of its generator in turn. A seed gives the same ones on every machine.
class CaseStream {
public:
    CaseStream(std::uint64_t seed, const subjects::Subject& subject);

    std::uint64_t fixed_count() const { return fixed_.size(); }
    model::Case at(std::uint64_t number) const;

private:
    std::uint64_t seed_;
    std::vector<model::Case> fixed_;
    std::vector<const check::TargetRow*> turns_;  ///< a target has more if its properties have more cases
};

}  // namespace vicinity::cli
