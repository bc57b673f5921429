#pragma once

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"
#include "vicinity/core/detail/space.hpp"
#include "vicinity/core/mesh_options.hpp"
#include "vicinity/detour/detail/border.hpp"
#include "vicinity/detour/detail/filter.hpp"

namespace vicinity::detail {

/// The `MeshView` of a dtNavMesh.
class DetourMeshView {
public:
    using Ref = DetourRef;
    using Key = DetourRef;
    using Link = dtLink;
    struct Polygon : DetourPolygon {
        Polygon() = default;
        constexpr Polygon(DetourPolygon found, Ref its_ref) noexcept
            : DetourPolygon{found.tile, found.poly}, ref(its_ref) {}
        // Member by member, as in `copy_of`.
        constexpr Polygon(const Polygon& other) noexcept : Polygon({other.tile, other.poly}, other.ref) {}
        constexpr Polygon& operator=(const Polygon& other) noexcept {
            tile = other.tile;
            poly = other.poly;
            ref = other.ref;
            return *this;
        }

        Ref ref;
    };

    struct Ring {
        const float* vertices;
        const dtPoly* poly;

        std::size_t size() const noexcept { return poly->vertCount; }
        Vec3 operator[](std::size_t i) const noexcept {
            return to_vec3(vertices + 3 * std::size_t{std::data(poly->verts)[i]});
        }
    };

    /// The filter may be null if `is_open` is never asked.
    DetourMeshView(const dtNavMeshQuery& query, const dtQueryFilter* filter,
                   float tolerance = default_tolerance) noexcept
        : query_(query), mesh_(*query.getAttachedNavMesh()), filter_(filter), tolerance_(tolerance) {}

    bool contains(Ref ref) const noexcept { return mesh_.isValidPolyRef(ref); }
    Polygon polygon(Ref ref) const noexcept { return {DetourPolygon::find(mesh_, ref), ref}; }
    bool is_open(Polygon polygon) const { return may_enter(query_, *filter_, polygon.ref, polygon); }
    bool passes(Polygon polygon) const { return passes_filter(query_, *filter_, polygon.ref, polygon); }
    static Ref target(const Link& link) noexcept { return link.ref; }

    static std::span<const Vec3> corners(Polygon polygon, std::span<Vec3> room) noexcept {
        return polygon.corners(room);
    }

    static LinkChain<Link> links(const Polygon& polygon) noexcept { return polygon.links(); }

    static const Link* first_link_to(Polygon from, Polygon to) noexcept {
        const Link* const all = from.tile->links;
        unsigned index = from.poly->firstLink;
        // A loop would mispredict its end, so the first steps have no branch.
        for (int step = 0; step < 3 && from.poly->firstLink != DT_NULL_LINK; ++step) {
            const unsigned stays =
                unsigned{all[index].ref == to.ref} | unsigned{all[index].next == DT_NULL_LINK};
            index ^= (index ^ all[index].next) & (stays - 1);
        }
        while (index != DT_NULL_LINK && all[index].ref != to.ref) index = all[index].next;
        return index != DT_NULL_LINK ? all + index : nullptr;
    }

    ExactPortal portal(Polygon from, const Link& link) const noexcept {
        if (link.edge < from.poly->vertCount) return from.portal_of(link);
        // Onto a connection: at the end that links back. Only its far end can lack that link.
        const Polygon connection = polygon(link.ref);
        const Link* const back = first_link(*this, connection, from.ref);
        return portal_at_landing(connection.corner(back != nullptr ? back->edge : 1));
    }

    /// None for a stale ref.
    std::optional<Polygon> find(dtPolyRef ref) const noexcept {
        // Not straight into the result, which would then be copied through memory, with a stall.
        const dtMeshTile* tile = nullptr;
        const dtPoly* poly = nullptr;
        if (dtStatusFailed(mesh_.getTileAndPolyByRef(ref, &tile, &poly))) return std::nullopt;
        return Polygon{{tile, poly}, ref};
    }

    float tolerance() const noexcept { return tolerance_; }
    static Ref ref(Polygon polygon) noexcept { return polygon.ref; }
    static Key key(Polygon polygon) noexcept { return polygon.ref; }
    static Key key(const Link& link) noexcept { return link.ref; }
    static bool is_off_mesh(Polygon polygon) noexcept { return polygon.off_mesh(); }
    static std::uint8_t area(Polygon polygon) noexcept { return polygon.poly->getArea(); }
    static float climb(Polygon polygon) noexcept { return polygon.tile->header->walkableClimb; }
    static bool has_target(const Link& link) noexcept { return link.ref != 0; }
    Polygon beyond(const Link& link) const noexcept { return polygon(link.ref); }
    std::optional<Polygon> find_beyond(const Link& link) const noexcept { return find(link.ref); }
    static std::array<std::uint8_t, 2> limits(const Link& link) noexcept { return {link.bmin, link.bmax}; }
    static Ring outline(Polygon polygon) noexcept { return {polygon.tile->verts, polygon.poly}; }
    static bool is_plainly_wound(Polygon polygon) noexcept {
        return detail::is_plainly_wound(outline(polygon));
    }

    static bool has_usual_winding(Polygon polygon) noexcept {
        const Ring ring = outline(polygon);
        return ring.size() < 3 ||
               cross(Edge{ring[0], ring[2]}.span(), Edge{ring[1], ring[ring.size() - 1]}.span()) <= 0;
    }

    struct LinkedEdges {
        unsigned bits = 0;
        unsigned with_several = 0;
        /// The last place takes the links to connections.
        std::array<const Link*, DT_VERTS_PER_POLYGON + 1> firsts{};

        bool has_one_link(std::size_t edge) const noexcept { return (with_several >> edge & 1) == 0; }
        const Link* first_link(std::size_t edge) const noexcept { return firsts[edge]; }
    };

    static LinkedEdges linked_edges(Polygon polygon) noexcept {
        LinkedEdges edges;
        if (polygon.off_mesh()) return edges;
        for (const Link& link : polygon.links()) {
            const unsigned edge = std::min<unsigned>(link.edge, DT_VERTS_PER_POLYGON);
            edges.firsts[(edges.bits >> edge & 1) != 0 ? DT_VERTS_PER_POLYGON : edge] = &link;
            edges.with_several |= edges.bits & 1U << edge;
            edges.bits |= 1U << edge;
        }
        return edges;
    }

    static constexpr bool prepares_edges = false;
    static EdgeKind edge_kind(Polygon /*polygon*/, std::size_t /*edge*/) noexcept {
        return EdgeKind::unknown;
    }
    static Polygon beyond(Polygon polygon, std::size_t /*edge*/) noexcept { return polygon; }

    /// Not if the polygon beyond faces it with several edges.
    bool opens_only_its_limits(const Link& link) const noexcept {
        return !has_target(link) || is_one_bit(edges_facing(link.side, beyond(link)));
    }

    OpenEdges open_edges(Polygon polygon) const {
        OpenEdges open{0, 0};
        for (const Link& link : polygon.links()) {
            if (link.edge >= polygon.poly->vertCount) continue;
            if (!has_target(link)) continue;
            const Polygon target = beyond(link);
            if (!opens_whole_edge(polygon, link, target)) {
                open.perhaps |= 1U << link.edge;
            } else if (is_open(target)) {
                open.wholly |= 1U << link.edge;
            }
        }
        return open;
    }

    static bool opens_whole_edge(Polygon from, const Link& link, Polygon to) noexcept {
        return link.side == Tile::no_side || seam_of_whole_edge(from, link, to);
    }

    static std::optional<double> seam_of_whole_edge(Polygon from, const Link& link, Polygon to) noexcept {
        const unsigned facing = edges_facing(link.side, to);
        if (!is_one_bit(facing)) return std::nullopt;
        const auto other = static_cast<std::size_t>(std::countr_zero(facing));
        const std::size_t along = link.side % 4 == 0 ? 2 : 0;
        const auto extent = [along](Polygon polygon, std::size_t edge) {
            const float first = polygon.vertex(edge)[along];
            const float last = polygon.vertex(or_first(edge + 1, polygon.poly->vertCount))[along];
            return Range{std::min(first, last), std::max(first, last)};
        };
        const Range own = extent(from, link.edge);
        const Range faced = extent(to, other);
        if (!(unsigned{faced.low <= own.low} & unsigned{faced.high >= own.high} &
              unsigned{double{own.high} - own.low > 2 * border_slack}))
            return std::nullopt;
        return std::abs(double{to.vertex(other)[2 - along]} - from.vertex(link.edge)[2 - along]);
    }

    template <class Visit>
    static void for_each_stretch(Polygon from, const Link& link, Polygon to, Visit visit) {
        for_each_shared_stretch(from, link, to, visit);
    }

    template <class Visit>
    static void for_each_detail_triangle(Polygon polygon, Visit visit) noexcept {
        const dtMeshTile& tile = *polygon.tile;
        if (polygon.poly - tile.polys >= tile.header->detailMeshCount) return;
        const dtPolyDetail& detail = tile.detailMeshes[polygon.poly - tile.polys];
        const auto point = [&](std::size_t i) {
            const std::size_t corners = polygon.poly->vertCount;
            // From a table, since a compiler would branch on a choice.
            const std::array<const float*, 2> arrays{tile.detailVerts, tile.verts};
            const std::array<std::size_t, 2> indices{detail.vertBase + i - corners,
                                                     std::data(polygon.poly->verts)[or_first(i, corners)]};
            return to_vec3(arrays[i < corners] + 3 * indices[i < corners]);
        };
        for (std::size_t i = 0; i < detail.triCount; ++i) {
            const unsigned char* const triangle = tile.detailTris + 4 * (detail.triBase + i);
            if (visit(point(triangle[0]), point(triangle[1]), point(triangle[2]))) return;
        }
    }

private:
    const dtNavMeshQuery& query_;
    const dtNavMesh& mesh_;
    const dtQueryFilter* filter_;
    float tolerance_;
};

static_assert(MeshView<DetourMeshView>);

}  // namespace vicinity::detail
