#pragma once

#include <atomic>

#include "vicinity/audit/audit.hpp"
#include "vicinity/audit/blocks.hpp"
#include "vicinity/check/query.hpp"

namespace vicinity::audit {

/// Each takes a while to tell from a slow answer, so after this many the audit asks that query no more.
inline constexpr std::size_t most_hangs = 20;

/// How far from its start an audit's query may go.
double reach_of(const check::Query& query, const Options& options);

/// Asks one query of a block, from one thread.
class Prober {
public:
    Prober(const LoadedBlock& block, const check::Query& query, const Options& options);

    model::Question question_at(model::Ref start, const generate::Probe& probe) const;
    check::Judgement judge(const model::Question& question) { return judge_->judge(question, false); }

private:
    const check::Query& query_;
    const Options& options_;
    std::unique_ptr<check::Asker> asker_;
    std::unique_ptr<check::Judge> judge_;
};

/// What became of one probe.
struct Mark {
    bool asked = false;
    bool abstained = false;
    std::uint32_t harm = 0;
    const check::Cause* cause = nullptr;
};

/// A mark for each probe of the block's graph, on all the options' threads. `hangs` counts on from where it
/// is.
std::vector<Mark> ask_everywhere(const LoadedBlock& block, const check::Query& query,
                                 std::span<const generate::Probe> probes, const Options& options,
                                 std::atomic<std::size_t>& hangs, const subjects::ShowProgress& progress);

}  // namespace vicinity::audit
