#pragma once

#include <cstdint>
#include <functional>

#include "vicinity/check/target.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/model/audit_report.hpp"

namespace vicinity::audit {

struct Options {
    model::Question question{.radius = 7.2F};  ///< but for where it is asked
    std::uint64_t sample = 0;                  ///< this many random queries; 0 to ask from every polygon
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    check::Accepted accepted;
    bool for_page =
        false;  ///< give every example pictures and a text case; a crash or a hang always gets a case
    std::function<void(std::uint64_t done, std::uint64_t all)> progress;  ///< called on the caller's thread
};

/// Asks the subject a query all over the level, and judges each answer by the oracle. The report does not
/// depend on the number of jobs. Throws a std::runtime_error if the subject cannot hold the level.
model::AuditReport run_audit(const io::Level& level, const check::TargetRow& query,
                             const subjects::Subject& subject, const Options& options);

}  // namespace vicinity::audit
