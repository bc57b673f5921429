#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstddef>
#include <cstdint>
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

/// Where a straight path has points beside its turns: at openings between different areas, or at all.
enum class Crossings : std::uint8_t { none, areas, all };

struct PathPoint {
    /// With the values of Detour's flags.
    enum class Kind : std::uint8_t { inner = 0, start = 1, end = 2, connection = 4 };

    Vec3 position;
    Kind kind;
    PolyRef polygon;  ///< the one that is entered there; none at the end
};

struct [[nodiscard]] StraightPath {
    std::size_t count = 0;
    Status status = Status::ok;
    bool is_partial = false;  ///< it stops where the corridor is broken
};

/// A ray that never enters its start polygon has a hit where it starts, with no normal, no edge and no path.
struct RayHit {
    static constexpr auto no_edge = static_cast<std::size_t>(-1);

    Vec3 position;
    Vec3 normal;       ///< 1 long, level and into the polygon
    std::size_t edge;  ///< from this corner of the ray's `polygon`
};

struct [[nodiscard]] Ray {
    float t = 0;  ///< the share of the ray before the hit; with none, the greatest float
    std::optional<RayHit> hit;
    PolyRef polygon = PolyRef::none;  ///< the path's last, even if the buffer is too short to hold it
    std::size_t path_count = 0;
    float cost = 0;
    Status status = Status::ok;
    bool is_path_cut_short = false;  ///< the status says so too, unless it is `out_of_nodes`
};

}  // namespace vicinity

#endif
