#pragma once

#include "cli/report/audit_report.hpp"
#include "harness/check/target.hpp"
#include "vicinity/io/level.hpp"

namespace vicinity::audit {

struct Options {
    model::Question question{.radius = 7.2F};  ///< but for where it is asked
    std::uint64_t sample = 0;                  ///< this many random queries; 0 to ask from every polygon
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    check::Accepted accepted;
    std::optional<float>
        noticeable;  ///< the least error in a position that counts; or else by the agents' radius
    bool for_page =
        false;  ///< give every example pictures and a text case; a crash or a hang always gets a case
    std::size_t block_polygons = 300'000;  ///< a larger level is audited in blocks of about this many
    std::function<void(std::uint64_t done, std::uint64_t all)> progress;  ///< called on the caller's thread
};

using Queries = std::span<const check::Target* const>;

/// Asks the subject each query all over the level, and judges each answer by the oracle. The report does not
/// depend on the number of jobs, nor on the blocks. Throws a std::runtime_error if the subject cannot hold
/// the level.
report::AuditReport run_audit(const io::Level& level, Queries queries, const subjects::Subject& subject,
                              const Options& options);

}  // namespace vicinity::audit
