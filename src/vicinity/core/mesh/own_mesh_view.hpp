#pragma once

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"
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
    using Key = Polygon;
    using Link = StoredLink;
    using Ring = PaddedCorners;

    explicit OwnMeshView(const Mesh& mesh, AnyFilter filter = {}) noexcept
        : mesh_(MeshState::of(mesh)), filter_(filter) {}

    bool contains(Ref ref) const noexcept { return polygon(ref) != nullptr; }
    Polygon polygon(Ref ref) const noexcept { return mesh_.slots.find(PolyRef{ref}); }
    std::optional<Polygon> find(Ref ref) const noexcept {
        const Polygon found = polygon(ref);
        return found != nullptr ? std::optional(found) : std::nullopt;
    }
    bool passes(Polygon polygon) const noexcept { return detail::passes(filter_, *polygon); }
    bool is_open(Polygon polygon) const noexcept { return !polygon->off_mesh && passes(polygon); }
    static Ref target(const Link& link) noexcept { return static_cast<Ref>(link.target->ref); }

    static std::span<const Vec3> corners(Polygon polygon, std::span<Vec3> /*room*/) noexcept {
        return polygon->corners();
    }

    static LinkChain<Link> links(Polygon polygon) noexcept { return polygon->tile->links_of(*polygon); }

    static const Link* first_link_to(Polygon from, Polygon to) noexcept {
        for (const Link& link : links(from)) {
            if (link.target == to) return &link;
        }
        return nullptr;
    }

    static ExactPortal portal(Polygon polygon, const Link& link) noexcept {
        return polygon->tile->portal_of(*polygon, link);
    }

    float tolerance() const noexcept { return mesh_.options.tolerance; }
    static Ref ref(Polygon polygon) noexcept { return static_cast<Ref>(polygon->ref); }
    static Key key(Polygon polygon) noexcept { return polygon; }
    static Key key(const Link& link) noexcept { return link.target; }
    static bool is_off_mesh(Polygon polygon) noexcept { return polygon->off_mesh; }
    static std::uint8_t area(Polygon polygon) noexcept { return polygon->area; }
    static float climb(Polygon polygon) noexcept { return polygon->tile->climb; }
    static bool has_target(const Link& /*link*/) noexcept { return true; }
    static bool opens_only_its_limits(const Link& /*link*/) noexcept { return true; }
    static Polygon beyond(const Link& link) noexcept { return link.target; }

    static std::optional<Polygon> find_beyond(const Link& link) noexcept { return link.target; }
    static std::array<std::uint8_t, 2> limits(const Link& link) noexcept { return {link.from, link.to}; }
    static Ring outline(Polygon polygon) noexcept { return polygon->outline(); }
    static bool is_plainly_wound(Polygon polygon) noexcept { return polygon->plainly_wound; }

    static bool has_usual_winding(Polygon polygon) noexcept {
        return polygon->plainly_wound || twice_area(outline(polygon)) <= 0;
    }

    struct LinkedEdges {
        Polygon polygon;
        unsigned bits;

        const Link* first_link(std::size_t edge) const noexcept {
            LinkChain<Link> link = links(polygon);
            while ((*link).edge != edge) ++link;
            return &*link;
        }
    };

    static LinkedEdges linked_edges(Polygon polygon) noexcept {
        unsigned bits = polygon->linked_edges;
        if (!Rim::fits(polygon->corner_count)) [[unlikely]] {
            for (const Link& link : links(polygon)) bits |= link.edge < max_corners ? 1U << link.edge : 0;
        }
        return {polygon, bits};
    }

    static constexpr bool prepares_edges = true;

    static EdgeKind edge_kind(Polygon polygon, std::size_t edge) noexcept {
        return edge < polygon->edges.size() ? polygon->edges[edge].kind : EdgeKind::unknown;
    }

    static Polygon beyond(Polygon polygon, std::size_t edge) noexcept {
        const std::size_t older = polygon->edges[edge].older;
        return polygon->group_of(older).targets[StoredPolygon::lane_of(older)];
    }

    OpenEdges open_edges(Polygon polygon) const noexcept {
        unsigned closed = 0;
        const auto look_at = [&](const LinkGroup& group) {
            for (const Polygon target : group.targets) {
                if constexpr (std::is_same_v<AnyFilter, Filter>) {
                    closed |=
                        unsigned{(target->flags & filter_.include) == 0} | (target->flags & filter_.exclude);
                } else {
                    closed |= unsigned{target != polygon && !passes(target)};
                }
            }
        };
        look_at(polygon->first_group);
        for (std::size_t i = 0; i < polygon->later_group_count(); ++i) look_at(polygon->later_groups[i]);
        return {closed == 0 ? polygon->whole_edges() : 0, linked_edges(polygon).bits};
    }

    static std::optional<double> seam_of_whole_edge(Polygon from, const Link& link, Polygon to) noexcept {
        if (edge_kind(from, link.edge) == EdgeKind::unknown) return std::nullopt;
        const std::uint8_t facing = from->tile->facing_edges[&link - from->tile->links.data()];
        return std::abs(double{profile_of(*to, facing, link.side).across} -
                        profile_of(*from, link.edge, link.side).across);
    }

    template <class Visit>
    static void for_each_stretch(Polygon from, const Link& link, Polygon /*to*/, Visit visit) noexcept {
        visit(from->tile->stretch_of(*from, link));
    }

    template <class Visit>
    static void for_each_detail_triangle(Polygon polygon, Visit visit) noexcept {
        const TileState& tile = *polygon->tile;
        if (tile.detail_meshes.empty()) return;
        const Tile::DetailMesh& detail = tile.detail_meshes[polygon - tile.polygons.data()];
        const auto point = [&](std::size_t i) -> const Vec3& {
            return i < polygon->corner_count
                       ? polygon->first_corner[i]
                       : tile.detail_vertices[detail.first_vertex + i - polygon->corner_count];
        };
        for (std::size_t i = 0; i < detail.triangle_count; ++i) {
            const auto& [a, b, c] = tile.detail_triangles[detail.first_triangle + i].vertices;
            if (visit(point(a), point(b), point(c))) return;
        }
    }

private:
    const MeshState& mesh_;
    AnyFilter filter_;
};

static_assert(MeshView<OwnMeshView<Filter>> && MeshView<OwnMeshView<Predicate>>);

}  // namespace vicinity::detail
