#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <span>

#include "vicinity/core/vec3.hpp"

namespace vicinity {

/// Whether two convex polygons overlap in the xz plane: whether the shortest move that parts them is longer
/// than `tolerance`, in world units. With tolerance 0, whether their interiors meet.
///
/// Exact for all finite floats. Either winding will do, repeated and collinear corners are harmless, and a
/// concave polygon counts as its convex hull. A polygon with no area overlaps nothing, and neither does one
/// with an x or z that is not finite. A tolerance that is negative or not finite gives false.
bool polygons_overlap(std::span<const Vec3> a, std::span<const Vec3> b, float tolerance) noexcept;

}  // namespace vicinity

#endif
