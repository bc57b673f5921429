#pragma once

#include "vicinity/check/run.hpp"

// Detour promises no particular hash, so a fork may have any that spreads refs well.
namespace vicinity::parts {

/// Whether the subject is a Detour that puts refs in other buckets than Wang's hash would.
bool has_other_hash(const subjects::Subject& subject);

/// For such a subject: notes it, and stops at a pattern of refs that it crowds into few buckets.
void check_other_hash(check::Run& run);

}  // namespace vicinity::parts
