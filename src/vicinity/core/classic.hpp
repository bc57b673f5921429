#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <span>

#include "vicinity/core/filter.hpp"
#include "vicinity/core/mesh.hpp"
#include "vicinity/core/status.hpp"

// Stock Detour's behaviour, faults and rounding included, for games in lockstep that must keep the old
// answers. It equals a Detour built without fused multiply-add or fast maths, and no other. The answers
// also depend on Detour's links: for a dtNavMesh, see vicinity/detour/classic.hpp.
namespace vicinity::classic {

/// The arguments are those of `vicinity::find_local_neighbourhood`, less the scratch: 64 nodes live on the
/// stack. Running out of them is not reported.
Neighbourhood find_local_neighbourhood(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                       Filter filter, std::span<PolyRef> refs,
                                       std::span<PolyRef> parents = {}) noexcept;

/// Separating axes on absolute coordinates, with a margin of 1e-4 that is not a length.
bool polygons_overlap(std::span<const Vec3> a, std::span<const Vec3> b) noexcept;

}  // namespace vicinity::classic

#endif
