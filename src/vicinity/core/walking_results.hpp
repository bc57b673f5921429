#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstddef>
#include <optional>

#include "vicinity/core/ref.hpp"
#include "vicinity/core/status.hpp"
#include "vicinity/core/vec3.hpp"

// What the queries of vicinity/core/walking.hpp give.
namespace vicinity {

/// A part of a polygon's outline, in its winding.
struct Segment {
    Vec3 from;
    Vec3 to;
};

struct [[nodiscard]] WallSegments {
    std::size_t count = 0;
    Status status = Status::ok;
};

struct WallHit {
    Vec3 position;
    /// 1 long: towards the centre, y included; or, from on the wall itself, level and into the polygon.
    Vec3 normal;
};

struct [[nodiscard]] WallDistance {
    float distance = 0;  ///< the radius, if there is no hit
    std::optional<WallHit> hit;
    Status status = Status::ok;
};

struct BoundaryWall {
    Segment segment;
    float distance;
    PolyRef polygon;
};

struct [[nodiscard]] Boundary {
    std::size_t wall_count = 0;
    std::size_t polygon_count = 0;
    Status status = Status::ok;  ///< never `buffer_too_small`: the buffers say how much is wanted
};

struct [[nodiscard]] Move {
    Vec3 position{};
    PolyRef polygon = PolyRef::none;  ///< the one that holds it, even if the buffer is too short to
    std::size_t visited_count = 0;
    Status status = Status::ok;
    bool is_visited_cut_short = false;  ///< the status says so too, unless it is `out_of_nodes`
};

}  // namespace vicinity

#endif
