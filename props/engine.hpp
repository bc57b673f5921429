#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/check/target.hpp"

// RapidCheck behind a few plain functions. Each runs `count` cases times VICINITY_SCALE, from VICINITY_SEED.
// A failure is shrunk, saved as a text case and reported to GoogleTest under "FINDING name".
// With VICINITY_NO_SHRINK set, it is saved as it was found.
namespace vicinity::props {

struct Trial {
    const subjects::Subject& subject;
    check::Accepted accepted;
};

/// The subject that VICINITY_SUBJECT names, or `vicinity`, with the causes that VICINITY_ACCEPT names.
Trial chosen_trial();

/// That one if VICINITY_SUBJECT is set. Otherwise each subject that the table gives the target and this build
/// has, forgiven the faults that it must have.
std::vector<Trial> trials_of(std::string_view target);

struct Tally {
    int cases = 0;
    int abstained = 0;
    int past_contract = 0;
    int past_contract_and_rules = 0;
    int in_doubt = 0;
};

/// Generated cases pass the checks of their target.
Tally expect_passes(std::string_view target, int count, const Trial& trial);

/// A rule that no single answer shows. It calls `check::stop` on a case that breaks it.
using Law = std::function<void(const model::Case&)>;

/// Gives the number of cases that were run. Unless one version of the byte format is named, each has an equal
/// share.
int expect_law_of_generated(std::string_view target, int count, const subjects::Subject& subject,
                            const Law& law, std::optional<unsigned> only_version = {});

/// The same, after the target's cases in corpus/regressions.
int expect_law(std::string_view target, int count, const subjects::Subject& subject, const Law& law);

/// For a case that is a plain value: the law draws it with RapidCheck's own generators, which then shrink it.
/// It puts the case in its argument, to be saved if it fails.
using DrawnLaw = std::function<void(model::Case&)>;
void expect_law_of_drawn(int count, const subjects::Subject& subject, const DrawnLaw& law);

}  // namespace vicinity::props
