#include <array>

#include "vicinity/check/convert.hpp"
#include "vicinity/check/subjects/buffers.hpp"
#include "vicinity/check/subjects/own.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"
#include "vicinity/core/query.hpp"

namespace vicinity::check {
namespace {

struct CountedMesh {
    Mesh mesh;
    std::size_t polygons_ever = 0;
};

class OwnAsker final : public Asker {
public:
    OwnAsker(const CountedMesh& world, bool classic) : world_(world), classic_(classic) {}

    std::span<const std::string_view> ways() const override {
        return std::span(way_names).first(classic_ ? 1 : way_names.size());
    }

    scene::Answer ask(const scene::Query& query, std::size_t way) override {
        if (classic_) return ask_classic(query).answer;
        buffers_.prepare(query, world_.polygons_ever);
        const std::size_t nodes = std::min<std::size_t>(query.max_nodes, world_.polygons_ever);
        if (std::exchange(nodes_, nodes) != nodes || !scratch_) scratch_.emplace(nodes);
        detail::ScratchState::of(*scratch_).path =
            way % 2 == 0 ? detail::best_path() : detail::VectorPath::portable;

        const auto find = [&](auto filter) {
            return read(find_local_neighbourhood(world_.mesh, PolyRef{query.start}, to_library(query.centre),
                                                 query.radius, filter, *scratch_, buffers_.refs,
                                                 buffers_.parents));
        };
        if (way < 2) return find(Filter{query.include, query.exclude});
        return find([&](PolyRef ref, const Polygon& polygon) {
            const bool is_that_polygon = world_.mesh.polygon(ref)->corners.data() == polygon.corners.data();
            return is_that_polygon && Filter{query.include, query.exclude}.passes(polygon.flags);
        });
    }

    ClassicRun ask_classic(const scene::Query& query) override {
        buffers_.prepare(query, world_.polygons_ever);
        return {read(classic::find_local_neighbourhood(
            world_.mesh, PolyRef{query.start}, to_library(query.centre), query.radius,
            {query.include, query.exclude}, buffers_.refs, buffers_.parents))};
    }

private:
    static constexpr std::array<std::string_view, 4> way_names{
        "the best path", "the portable path", "a predicate", "a predicate on the portable path"};

    scene::Answer read(Neighbourhood found) {
        return {buffers_.read(found.count), found.status == Status::invalid_param,
                found.status == Status::buffer_too_small, found.status == Status::out_of_nodes};
    }

    const CountedMesh& world_;
    bool classic_;
    Buffers<PolyRef> buffers_;
    std::optional<Scratch> scratch_;
    std::size_t nodes_ = 0;
};

class OwnWorld final : public World {
public:
    OwnWorld(Mesh mesh, bool classic) : world_{std::move(mesh)}, classic_(classic) {}

    std::optional<scene::Ref> add(const Tile& tile, scene::Ref restore) override {
        const Result<TileRef> ref = world_.mesh.add_tile(tile, TileRef{restore});
        if (!ref) return std::nullopt;
        world_.polygons_ever += tile.polygons.size();
        return static_cast<scene::Ref>(*ref);
    }

    bool remove(scene::Ref tile) override { return world_.mesh.remove_tile(TileRef{tile}); }
    bool set_flags(scene::Ref polygon, std::uint16_t flags) override {
        return world_.mesh.set_flags(PolyRef{polygon}, flags);
    }

    scene::Graph graph() const override {
        scene::Graph graph;
        graph.nodes.reserve(world_.polygons_ever);
        std::vector<TileRef> tiles = world_.mesh.tiles();
        std::sort(tiles.begin(), tiles.end());
        for (const TileRef tile : tiles) {
            for (std::size_t i = 0; i < world_.mesh.polygon_count(tile); ++i) {
                graph.nodes.push_back(node_of(world_.mesh.polygon_ref(tile, i)));
            }
        }
        return graph;
    }

    std::optional<PortalEnds> portal(scene::Ref from, scene::Ref to) const override {
        const std::optional<Portal> portal = world_.mesh.portal_points(PolyRef{from}, PolyRef{to});
        if (!portal) return std::nullopt;
        return PortalEnds{to_scene(portal->left), to_scene(portal->right)};
    }

    std::vector<PortalEnds> portals_by_link(scene::Ref from) const override {
        std::vector<PortalEnds> portals;
        for (const Link& link : world_.mesh.links(PolyRef{from})) {
            portals.push_back({to_scene(link.portal.left), to_scene(link.portal.right)});
        }
        return portals;
    }

    bool is_stock_omission(scene::Ref /*from*/, const scene::Link& /*missing*/) const override {
        return false;
    }
    std::unique_ptr<Asker> asker() const override { return std::make_unique<OwnAsker>(world_, classic_); }

private:
    scene::Node node_of(PolyRef ref) const {
        const Polygon polygon = world_.mesh.polygon(ref).value();
        scene::Node node{static_cast<scene::Ref>(ref), to_scene(polygon.corners), polygon.flags,
                         polygon.off_mesh};
        const std::vector<Link> links = world_.mesh.links(ref);
        node.links.reserve(links.size());
        for (const Link& link : links) {
            const bool lands = polygon.off_mesh || link.edge == 0xff;
            node.links.push_back({static_cast<scene::Ref>(link.target), link.edge, link.side, link.from,
                                  link.to, lands ? to_scene(link.portal.left) : scene::Point{}});
        }
        return node;
    }

    CountedMesh world_;
    bool classic_;
};

class ClassicSubject final : public OwnSubject {
    Traits traits() const override { return {"classic", true}; }
};

}  // namespace

std::unique_ptr<World> OwnSubject::make_world(const MeshOptions& fitted) const {
    Result<Mesh> mesh = Mesh::create(fitted);
    if (!mesh) throw std::runtime_error(mesh.error().message);
    return std::make_unique<OwnWorld>(std::move(*mesh), traits().stock_search);
}

const Subject& own_subject() {
    static const OwnSubject subject;
    return subject;
}

const Subject& classic_subject() {
    static const ClassicSubject subject;
    return subject;
}

}  // namespace vicinity::check
