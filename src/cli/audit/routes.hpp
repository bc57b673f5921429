#pragma once

#include "cli/audit/blocks.hpp"
#include "cli/report/audit_report.hpp"
#include "harness/generate/questions.hpp"
#include "harness/oracle/ruling.hpp"

namespace vicinity::audit {

/// Gathers what a level designer asks of paths, block by block.
class RouteSurvey {
public:
    void add(const LoadedBlock& block, const generate::Probe& probe, const oracle::RouteFigures& figures);
    void add_islands(const LoadedBlock& block);

    /// `nodes` is the size of the game's pool.
    report::Routes finish(std::uint32_t nodes, float apart) &&;

private:
    report::Routes routes_;
    std::vector<report::Routes::Detour> detours_;
    std::vector<std::size_t> nodes_;
};

}  // namespace vicinity::audit
