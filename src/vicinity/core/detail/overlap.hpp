#pragma once

#include <span>

#include "vicinity/core/detail/kernels.hpp"
#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

/// `polygons_overlap` on a chosen path, so that checks can hold each to the same answers.
bool polygons_overlap(VectorPath path, std::span<const Vec3> a, std::span<const Vec3> b,
                      float tolerance) noexcept;

}  // namespace vicinity::detail
