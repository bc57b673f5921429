#pragma once

#include "harness/subjects/subject.hpp"

namespace vicinity::hash {

/// Whether the subject is a Detour that puts refs in other buckets than Wang's hash would. Detour promises no
/// particular hash, so a fork may have any that spreads refs well.
bool has_other_hash(const subjects::Subject& subject);

}  // namespace vicinity::hash
