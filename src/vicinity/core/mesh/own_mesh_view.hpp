#pragma once

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/filter.hpp"
#include "vicinity/core/mesh/mesh_state.hpp"
#include "vicinity/core/query.hpp"

namespace vicinity::detail {

inline bool passes(const Filter& filter, const StoredPolygon& polygon) noexcept {
    return filter.passes(polygon.flags);
}

inline bool passes(const Predicate& filter, const StoredPolygon& polygon) noexcept {
    return filter(polygon.ref, polygon.polygon());
}

/// The `MeshView` of a `Mesh`, under a `Filter` or a `Predicate`.
template <class AnyFilter = Filter>
class OwnMeshView {
public:
    using Ref = std::uint64_t;
    using Polygon = const StoredPolygon*;
    using Link = StoredLink;

    explicit OwnMeshView(const Mesh& mesh, AnyFilter filter = {}) noexcept
        : slots_(MeshState::of(mesh).slots), filter_(filter) {}

    bool contains(Ref ref) const noexcept { return polygon(ref) != nullptr; }
    Polygon polygon(Ref ref) const noexcept { return slots_.find(PolyRef{ref}); }
    bool is_open(Polygon polygon) const noexcept { return !polygon->off_mesh && passes(filter_, *polygon); }
    static Ref target(const Link& link) noexcept { return static_cast<Ref>(link.target->ref); }

    static std::span<const Vec3> corners(Polygon polygon, std::span<Vec3> /*room*/) noexcept {
        return polygon->corners();
    }

    static LinkChain<Link> links(Polygon polygon) noexcept { return polygon->tile->links_of(*polygon); }

    static Opening opening(Polygon polygon, const Link& link) noexcept {
        return polygon->tile->opening_of(*polygon, link);
    }

private:
    const Slots& slots_;
    AnyFilter filter_;
};

static_assert(MeshView<OwnMeshView<Filter>> && MeshView<OwnMeshView<Predicate>>);

}  // namespace vicinity::detail
