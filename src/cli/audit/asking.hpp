#pragma once

#include <atomic>

#include "cli/audit/audit.hpp"
#include "cli/audit/blocks.hpp"
#include "harness/check/runner.hpp"

namespace vicinity::audit {

/// Each takes a while to tell from a slow answer, so after this many the audit asks that query no more.
inline constexpr std::size_t most_hangs = 20;

/// How far from its start an audit's query may go.
double reach_of(const check::Query& query, const Options& options);

model::Question question_at(model::Ref start, const generate::Probe& probe, const check::Query& query,
                            const Options& options);

/// What became of one probe.
struct Mark {
    bool asked = false;
    bool abstained = false;
    float harm = 0;
    const check::Cause* cause = nullptr;
};

/// A mark for each probe of the block's graph, on all the options' threads. `hangs` counts on from where it
/// is.
std::vector<Mark> ask_everywhere(const LoadedBlock& block, const check::Target& target,
                                 std::span<const generate::Probe> probes, const Options& options,
                                 std::atomic<std::size_t>& hangs, const subjects::ShowProgress& progress);

}  // namespace vicinity::audit
