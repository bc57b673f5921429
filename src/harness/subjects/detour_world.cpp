
#include <fmt/core.h>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/shared.hpp"
#include "vicinity/core/detail/classic_search.hpp"
#include "vicinity/detour/detail/mesh_view.hpp"

namespace vicinity::subjects {
namespace {

class DetourWorld final : public World {
public:
    DetourWorld(const Traits& traits, const MeshOptions& options)
        : World(traits, options),
          world_(options),
          query_(world_.make_query()),
          view_(*query_, &filter_),
          omissions_(world_) {}

    std::unique_ptr<Caller> caller(std::string_view query, Implementation implementation) const override {
        return detour_caller(*this, query, implementation);
    }
    const DetourMesh* detour_mesh() const override { return &world_; }
    std::size_t polygons_ever() const override { return world_.polygons_ever(); }

    std::optional<model::Ref> add(const Tile& tile, model::Ref restore) override {
        const std::optional<dtTileRef> ref = world_.add(tile, to_detour(restore));
        if (ref) omissions_.note_added(*ref);
        return ref;
    }

    Removal remove(model::Ref tile) override {
        if (!world_.remove(to_detour(tile))) return Removal::refused;
        return omissions_.finish_removing(to_detour(tile)) ? Removal::left_links_in_unseen_layers
                                                           : Removal::done;
    }

    bool set_flags(model::Ref polygon, std::uint16_t flags) override {
        return dtStatusSucceed(world_.mesh().setPolyFlags(to_detour(polygon), flags));
    }

    model::Graph graph() const override {
        for (const dtTileRef ref : world_.tiles())
            static_cast<void>(LinkCount(world_.tile(ref)));  // the view trusts them
        model::Graph graph;
        for (const dtTileRef ref : world_.tiles()) {
            const int count = world_.tile(ref).header->polyCount;
            for (int i = 0; i < count; ++i) graph.nodes.push_back(node_of(ref + static_cast<dtPolyRef>(i)));
        }
        return graph;
    }

    std::optional<PortalEnds> portal(model::Ref from, model::Ref to) const override {
        if (traits().implementation != Implementation::detour) {
            const auto exact = portal_between(view_, to_detour(from), to_detour(to));
            return exact ? std::optional(ends_of(*exact)) : std::nullopt;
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
            portals.push_back(ends_of(view_.portal(polygon, link)));
        return portals;
    }

    bool is_stock_omission(model::Ref from, const model::Link& missing) const override {
        return omissions_.includes(from, missing);
    }

    std::optional<std::string> find_lost_links() const override {
        for (const dtTileRef ref : world_.tiles()) {
            const LinkCount count(world_.tile(ref));
            const int all = world_.tile(ref).header->maxLinkCount;
            if (count.used + count.free == all) continue;
            return fmt::format(
                "the links of tile {}\nexpected: each of its {} in use or free\ncame:     {} in use and {} "
                "free",
                ref, all, count.used, count.free);
        }
        return std::nullopt;
    }

private:
    PortalEnds ends_of(const detail::ExactPortal& exact) const {
        const Portal portal =
            traits().implementation == Implementation::classic ? classic_portal(exact) : exact.ends();
        return {to_model(portal.left), to_model(portal.right)};
    }

    model::Node node_of(dtPolyRef ref) const {
        const auto polygon = view_.polygon(ref);
        std::array<Vec3, DT_VERTS_PER_POLYGON> room{};
        model::Node node{ref, to_model(polygon.corners(room)), polygon.poly->flags, polygon.off_mesh()};
        for (const dtLink& link : view_.links(polygon)) {
            if (!view_.contains(link.ref)) throw SubjectCrash("Detour has a link to a polygon that is gone");
            const detail::ExactPortal exact = view_.portal(polygon, link);
            const bool lands = node.off_mesh || link.edge == 0xff;
            node.links.push_back({link.ref, link.edge, link.side, exact.from, exact.to,
                                  lands ? to_model(exact.a) : model::Point{}});
        }
        return node;
    }

    DetourMesh world_;
    DetourMesh::QueryHandle query_;
    dtQueryFilter filter_;
    detail::DetourMeshView view_;
    StockOmissions omissions_;
};

}  // namespace

std::unique_ptr<World> make_detour_world(const Traits& traits, const MeshOptions& fitted) {
    return std::make_unique<DetourWorld>(traits, fitted);
}

}  // namespace vicinity::subjects
