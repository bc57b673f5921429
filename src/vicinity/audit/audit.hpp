#pragma once

#include <cstdint>
#include <functional>

#include "vicinity/check/cause.hpp"
#include "vicinity/check/subject.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/scene/audit_report.hpp"

namespace vicinity::audit {

struct Options {
    float radius = 7.2F;
    std::uint32_t max_results = scene::unlimited;
    std::uint64_t sample = 0;  ///< this many random queries; 0 to ask from every polygon
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    check::Accepted accepted;
    bool cut_cases = false;  ///< give every example a text case; a crash always gets one
    std::function<void(std::uint64_t done, std::uint64_t all)> progress;  ///< called on the caller's thread
};

/// Queries the subject all over the level, and judges each answer by the oracle. The report does not depend
/// on the number of jobs. Throws a std::runtime_error if the subject cannot hold the level.
scene::AuditReport run_audit(const io::Level& level, const check::Subject& subject, const Options& options);

}  // namespace vicinity::audit
