#include "harness/subjects/shared.hpp"

namespace vicinity::subjects {
namespace {

class OwnWorld final : public World {
public:
    OwnWorld(const Traits& traits, Mesh mesh) : World(traits, mesh.options()), mesh_(std::move(mesh)) {}

    std::unique_ptr<Caller> caller(std::string_view query, Implementation implementation) const override {
        return own_caller(*this, query, implementation);
    }
    const Mesh* own_mesh() const override { return &mesh_; }
    std::size_t polygons_ever() const override { return polygons_ever_; }

    std::optional<model::Ref> add(const Tile& tile, model::Ref restore) override {
        const Result<TileRef> ref = mesh_.add_tile(tile, TileRef{restore});
        if (!ref) return std::nullopt;
        polygons_ever_ += tile.polygons.size();
        return static_cast<model::Ref>(*ref);
    }

    Removal remove(model::Ref tile) override {
        return mesh_.remove_tile(TileRef{tile}) ? Removal::done : Removal::refused;
    }
    bool set_flags(model::Ref polygon, std::uint16_t flags) override {
        return mesh_.set_flags(PolyRef{polygon}, flags);
    }

    model::Graph graph() const override {
        model::Graph graph;
        graph.nodes.reserve(polygons_ever_);
        std::vector<TileRef> tiles = mesh_.tiles();
        std::sort(tiles.begin(), tiles.end());
        for (const TileRef tile : tiles) {
            for (std::size_t i = 0; i < mesh_.polygon_count(tile); ++i) {
                graph.nodes.push_back(node_of(mesh_.polygon_ref(tile, i)));
            }
        }
        return graph;
    }

    std::optional<PortalEnds> portal(model::Ref from, model::Ref to) const override {
        const std::optional<Portal> portal = mesh_.portal_points(PolyRef{from}, PolyRef{to});
        if (!portal) return std::nullopt;
        return PortalEnds{to_model(portal->left), to_model(portal->right)};
    }

    std::vector<PortalEnds> portals_by_link(model::Ref from) const override {
        std::vector<PortalEnds> portals;
        for (const Link& link : mesh_.links(PolyRef{from})) {
            portals.push_back({to_model(link.portal.left), to_model(link.portal.right)});
        }
        return portals;
    }

private:
    model::Node node_of(PolyRef ref) const {
        const Polygon polygon = mesh_.polygon(ref).value();
        model::Node node{static_cast<model::Ref>(ref), to_model(polygon.corners), polygon.flags,
                         polygon.off_mesh};
        const std::vector<Link> links = mesh_.links(ref);
        node.links.reserve(links.size());
        for (const Link& link : links) {
            const bool lands = polygon.off_mesh || link.edge == 0xff;
            node.links.push_back({static_cast<model::Ref>(link.target), link.edge, link.side, link.from,
                                  link.to, lands ? to_model(link.portal.left) : model::Point{}});
        }
        return node;
    }

    Mesh mesh_;
    std::size_t polygons_ever_ = 0;
};

}  // namespace

std::unique_ptr<World> OwnSubject::make_world(const MeshOptions& fitted) const {
    Result<Mesh> mesh = Mesh::create(fitted);
    if (!mesh) throw std::runtime_error(mesh.error().message);
    return std::make_unique<OwnWorld>(traits(), std::move(*mesh));
}

}  // namespace vicinity::subjects
