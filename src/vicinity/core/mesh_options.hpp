#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstdint>
#include <optional>

#include "vicinity/core/ref.hpp"
#include "vicinity/core/result.hpp"
#include "vicinity/core/vec3.hpp"

namespace vicinity {

/// In world units. Borders this far apart are linked, so neighbours may lie this deep in each other.
inline constexpr float default_tolerance = 0.01F;

/// A mesh uses no slot past this, whatever its options allow.
inline constexpr std::uint32_t max_tile_slots = 1U << 20;

struct MeshOptions {
    /// Tile (x, y) is expected to cover the cell at origin + (x * tile_width, y * tile_depth).
    /// One that lies elsewhere gives the same answers, but is slower to add.
    Vec3 origin{};
    float tile_width = 1;
    float tile_depth = 1;

    std::uint32_t max_tiles = max_tile_slots;
    RefLayout refs;

    /// Polygons overlap when parting them takes a longer move than this, or than 4 float steps at their
    /// largest |x| or |z|. Lower it for worlds whose cells are far smaller than usual.
    float tolerance = default_tolerance;
};

/// Why no mesh can have these options, if none can.
std::optional<Error> validate(const MeshOptions& options);

}  // namespace vicinity

#endif
