#include "vicinity/subjects/detour_world.hpp"

#include <array>

#include "vicinity/core/detail/classic_search.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"
#include "vicinity/subjects/convert.hpp"
#include "vicinity/subjects/detour_crashes.hpp"
#include "vicinity/subjects/detour_mesh.hpp"

namespace vicinity::subjects {
namespace {

using detail::DetourPolygon;

class DetourWorld final : public World {
public:
    DetourWorld(const Traits& traits, const MeshOptions& options)
        : World(traits, options),
          world_(options),
          query_(world_.make_query()),
          view_(world_.mesh(), filter_) {}

    const DetourMesh* detour_mesh() const override { return &world_; }
    std::size_t polygons_ever() const override { return world_.polygons_ever(); }

    std::optional<model::Ref> add(const Tile& tile, model::Ref restore) override {
        return world_.add(tile, to_detour(restore));
    }
    bool remove(model::Ref tile) override { return world_.remove(to_detour(tile)); }

    bool set_flags(model::Ref polygon, std::uint16_t flags) override {
        return dtStatusSucceed(world_.mesh().setPolyFlags(to_detour(polygon), flags));
    }

    model::Graph graph() const override {
        model::Graph graph;
        for (const dtTileRef ref : world_.tiles()) {
            const int count = world_.mesh().getTileByRef(ref)->header->polyCount;
            for (int i = 0; i < count; ++i) graph.nodes.push_back(node_of(ref + static_cast<dtPolyRef>(i)));
        }
        return graph;
    }

    std::optional<PortalEnds> portal(model::Ref from, model::Ref to) const override {
        if (traits().implementation != Implementation::detour) {
            const auto opening = opening_between(view_, to_detour(from), to_detour(to));
            return opening ? std::optional(ends_of(*opening)) : std::nullopt;
        }
        std::array<float, 3> left{};
        std::array<float, 3> right{};
        dtStatus status = 0;
        guarded([&] {
            status = detour_portal_points(*query_, to_detour(from), to_detour(to), left.data(), right.data());
        });
        if (dtStatusFailed(status)) return std::nullopt;
        return PortalEnds{{left[0], left[1], left[2]}, {right[0], right[1], right[2]}};
    }

    std::vector<PortalEnds> portals_by_link(model::Ref from) const override {
        std::vector<PortalEnds> portals;
        if (traits().implementation == Implementation::detour) return portals;
        const auto polygon = view_.polygon(to_detour(from));
        for (const dtLink& link : view_.links(polygon))
            portals.push_back(ends_of(view_.opening(polygon, link)));
        return portals;
    }

    /// It links an edge to at most 4 polygons of a tile, and to each by one of its edges. It also looks at
    /// only 32 layers, and stops when a tile's array of links is full.
    bool is_stock_omission(model::Ref from, const model::Link& missing) const override {
        const dtNavMesh& mesh = world_.mesh();
        const dtPolyRef to = to_detour(missing.target);
        if (missing.side == model::no_side || !mesh.isValidPolyRef(to_detour(from)) ||
            !mesh.isValidPolyRef(to))
            return false;
        const DetourPolygon polygon = DetourPolygon::find(mesh, to_detour(from));

        int into_tile = 0;
        bool has_target = false;
        for_each_link(polygon, [&](const dtLink& link) {
            if (link.edge != missing.edge || mesh.decodePolyIdTile(link.ref) != mesh.decodePolyIdTile(to))
                return;
            ++into_tile;
            has_target |= link.ref == to;
        });
        const auto has_too_many_layers = [&mesh](const dtMeshTile* tile) {
            constexpr int most_layers = 32;
            std::array<const dtMeshTile*, most_layers + 1> layers{};
            return mesh.getTilesAt(tile->header->x, tile->header->y, layers.data(), most_layers + 1) >
                   most_layers;
        };
        return has_target || into_tile >= 4 || polygon.tile->linksFreeList == DT_NULL_LINK ||
               has_too_many_layers(polygon.tile) || has_too_many_layers(DetourPolygon::find(mesh, to).tile);
    }

private:
    template <class Visit>
    static void for_each_link(const DetourPolygon& polygon, Visit visit) {
        const int most = polygon.tile->header->maxLinkCount;
        int seen = 0;
        for (unsigned i = polygon.poly->firstLink; i != DT_NULL_LINK; i = polygon.tile->links[i].next) {
            if (i >= static_cast<unsigned>(most) || ++seen > most)
                throw SubjectCrash("Detour's chain of links is broken");
            visit(polygon.tile->links[i]);
        }
    }

    PortalEnds ends_of(const detail::Opening& opening) const {
        const Portal portal = traits().implementation == Implementation::classic
                                  ? classic_portal(opening)
                                  : Portal{opening.point_at(opening.from), opening.point_at(opening.to)};
        return {to_model(portal.left), to_model(portal.right)};
    }

    model::Node node_of(dtPolyRef ref) const {
        const auto polygon = view_.polygon(ref);
        std::array<Vec3, DT_VERTS_PER_POLYGON> room{};
        model::Node node{ref, to_model(polygon.corners(room)), polygon.poly->flags, polygon.off_mesh()};
        for_each_link(polygon, [&](const dtLink& link) {
            if (!view_.contains(link.ref)) throw SubjectCrash("Detour has a link to a polygon that is gone");
            for_each_link(view_.polygon(link.ref),
                          [](const dtLink& /*back*/) {});  // the view trusts that chain
            const detail::Opening opening = view_.opening(polygon, link);
            const bool lands = node.off_mesh || link.edge == 0xff;
            node.links.push_back({link.ref, link.edge, link.side, opening.from, opening.to,
                                  lands ? to_model(opening.a) : model::Point{}});
        });
        return node;
    }

    DetourMesh world_;
    DetourMesh::QueryHandle query_;
    dtQueryFilter filter_;
    detail::DetourMeshView view_;
};

}  // namespace

std::unique_ptr<World> make_detour_world(const Traits& traits, const MeshOptions& fitted) {
    return std::make_unique<DetourWorld>(traits, fitted);
}

}  // namespace vicinity::subjects
