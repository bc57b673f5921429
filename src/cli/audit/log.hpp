#pragma once

#include <filesystem>

#include "cli/audit/audit.hpp"

namespace vicinity::audit {

/// Judges the calls of these queries in a log, or just the one on `only_line`. `level` may be null, if the
/// log makes its own meshes. Throws a std::runtime_error if the file cannot be opened.
report::AuditReport audit_log(const std::filesystem::path& file, const io::Level* level, Queries queries,
                              const subjects::Subject& subject, const Options& options,
                              std::optional<std::uint64_t> only_line = {});

}  // namespace vicinity::audit
