#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

namespace vicinity {

/// A point in the world, y up. Distances and overlaps are measured in the xz plane.
struct Vec3 {
    float x;
    float y;
    float z;

    friend bool operator==(const Vec3&, const Vec3&) = default;
};

}  // namespace vicinity

#endif
