#pragma once

#include "harness/subjects/subject.hpp"

namespace vicinity::mesh_file {

/// The guard's promise: the very bytes of each tile in the file that passes it can be added to a dtNavMesh
/// and queried. Gives how many the subject took, and throws `SubjectCrash` if it falls over.
std::size_t hand_over_guarded_tiles(std::span<const std::byte> file, const subjects::Subject& subject);

}  // namespace vicinity::mesh_file
