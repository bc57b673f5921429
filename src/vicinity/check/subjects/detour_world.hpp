#pragma once

#include "vicinity/check/subject.hpp"

namespace vicinity::check {

/// Whose search and portals run on the dtNavMesh.
enum class Searcher { drop_in, classic, detour };

std::unique_ptr<World> make_detour_world(const MeshOptions& fitted, Searcher searcher);

}  // namespace vicinity::check
