#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vicinity/check/checks.hpp"

// RapidCheck behind a few plain functions. Each runs `count` cases times VICINITY_SCALE, from VICINITY_SEED.
// A failure is shrunk, saved as a text case and reported to GoogleTest under "FINDING name".
// With VICINITY_NO_SHRINK set, it is saved as it was found.
namespace vicinity::props {

struct Trial {
    const check::Subject& subject;
    check::Accepted accepted;

    std::string name() const { return std::string(subject.traits().name); }
};

/// The subject that VICINITY_SUBJECT names, or `vicinity`, with the causes that VICINITY_ACCEPT names.
Trial chosen_trial();

/// That one, and if none is named, the build's other subjects, each forgiven the faults that it must have.
std::vector<Trial> world_trials();

struct Tally {
    int cases = 0;
    int abstained = 0;
};

/// Generated cases pass the checks of their target.
Tally expect_passes(scene::Target target, int count, const Trial& trial);

/// A rule that no single answer shows. It calls `check::stop` on a case that breaks it.
using Law = std::function<void(const scene::Case&)>;

/// Gives the number of cases that were run.
int expect_law(scene::Target target, int count, const check::Subject& subject, const Law& law);

/// The subject's pool follows its model through commands that are chosen by what the pool holds.
void expect_pool_follows_model(int count, const check::Subject& subject);

}  // namespace vicinity::props
