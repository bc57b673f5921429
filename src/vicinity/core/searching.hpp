#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <memory>
#include <span>

#include "vicinity/core/query.hpp"
#include "vicinity/core/searching_results.hpp"

// The queries that search. docs/searching.md says what the answers are. They allocate nothing, only read the
// mesh, and write nothing past their counts.
namespace vicinity {

namespace detail {
struct PathState;
struct LandmarkTable;
}  // namespace detail

/// Of the ground whose box meets the one that reaches `extents` from `centre`.
Nearest find_nearest_polygon(const Mesh& mesh, const Vec3& centre, const Vec3& extents,
                             Filter filter = {}) noexcept;
Nearest find_nearest_polygon(const Mesh& mesh, const Vec3& centre, const Vec3& extents,
                             Predicate filter) noexcept;

/// Lists all that ground.
PolygonList query_polygons(const Mesh& mesh, const Vec3& centre, const Vec3& extents, Filter filter,
                           std::span<PolyRef> refs) noexcept;
PolygonList query_polygons(const Mesh& mesh, const Vec3& centre, const Vec3& extents, Predicate filter,
                           std::span<PolyRef> refs) noexcept;

/// The memory that a path search works in. Make one for each thread and reuse it, with any mesh.
class PathScratch {
public:
    /// A search takes a node for each polygon that it meets. `max_nodes` is brought within 1 to 2^24.
    explicit PathScratch(std::size_t max_nodes = 16384);
    PathScratch(PathScratch&&) noexcept;
    PathScratch& operator=(PathScratch&&) noexcept;
    ~PathScratch();

private:
    friend struct detail::PathState;
    std::unique_ptr<detail::PathState> state_;
};

/// What makes searches faster on a mesh whose tiles seldom change. Flags and costs may change freely. Once a
/// tile has been added or removed, or with another mesh, a search goes on without it. Threads may share one.
class Landmarks {
public:
    explicit Landmarks(const Mesh& mesh);
    Landmarks(Landmarks&&) noexcept;
    Landmarks& operator=(Landmarks&&) noexcept;
    ~Landmarks();

    /// Whether it was made of this mesh, with the tiles that it has now.
    bool is_current(const Mesh& mesh) const noexcept;

    /// True only if no path joins the two, under any filter. False if it is not current, or a ref names
    /// nothing.
    bool are_on_different_islands(const Mesh& mesh, PolyRef a, PolyRef b) const noexcept;

private:
    friend struct detail::LandmarkTable;
    std::unique_ptr<detail::LandmarkTable> table_;
};

struct PathOptions {
    /// Of a unit of length, by area: finite, and not negative. An area past its end costs 1.
    std::span<const float> area_costs;
    const Landmarks* landmarks = nullptr;
};

/// The polygons from `from`, in `start`, to `to`, in `goal`, for `find_straight_path`. The start comes first,
/// whatever the filter says. Off-mesh connections are taken if they pass it.
Path find_path(const Mesh& mesh, PolyRef start, PolyRef goal, const Vec3& from, const Vec3& to, Filter filter,
               PathScratch& scratch, std::span<PolyRef> corridor, const PathOptions& options = {}) noexcept;
Path find_path(const Mesh& mesh, PolyRef start, PolyRef goal, const Vec3& from, const Vec3& to,
               Predicate filter, PathScratch& scratch, std::span<PolyRef> corridor,
               const PathOptions& options = {}) noexcept;

}  // namespace vicinity

#endif
