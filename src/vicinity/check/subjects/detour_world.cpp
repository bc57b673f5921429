#include "vicinity/check/subjects/detour_world.hpp"

#include <array>
#include <limits>

#include "vicinity/check/convert.hpp"
#include "vicinity/check/subjects/buffers.hpp"
#include "vicinity/check/subjects/detour_mesh.hpp"
#include "vicinity/check/subjects/guard.hpp"
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace vicinity::check {
namespace {

using detail::DetourPolygon;

/// A ref too wide for this Detour must not wrap into a valid one.
dtPolyRef to_detour(scene::Ref ref) {
    return ref <= std::numeric_limits<dtPolyRef>::max() ? static_cast<dtPolyRef>(ref) : 0;
}

struct TellingView : detail::ClassicDetourView {
    std::vector<Loss>& losses;
    void lost(scene::Ref from, scene::Ref to, detail::ClassicLoss why) const {
        losses.push_back({from, to, static_cast<Loss::Why>(why)});
    }
};

class DetourAsker final : public Asker {
public:
    DetourAsker(const DetourMesh& world, Searcher searcher, float tolerance)
        : world_(world), searcher_(searcher), tolerance_(tolerance), query_(world.make_query()) {}

    std::span<const std::string_view> ways() const override {
        return std::span(way_names).first(searcher_ == Searcher::drop_in ? way_names.size() : 1);
    }

    scene::Answer ask(const scene::Query& query, std::size_t way) override {
        const dtNavMesh& mesh = world_.mesh();
        if (searcher_ == Searcher::classic) {
            return call(query, [&](auto... arguments) {
                return classic::find_local_neighbourhood(mesh, arguments...);
            });
        }
        if (searcher_ == Searcher::detour) {
            return call(query, [&](auto... arguments) {
                dtStatus status = 0;
                guarded([&] { status = query_->findLocalNeighbourhood(arguments...); });
                return status;
            });
        }
        const std::size_t nodes = std::clamp<std::size_t>(world_.polygons_ever(), 1, query.max_nodes);
        if (!scratch_ || scratch_->pool.capacity() != nodes) scratch_.emplace(nodes);
        const detail::VectorPath path = way == 0 ? detail::best_path() : detail::VectorPath::portable;
        return call(query, [&](auto... arguments) {
            return find_on_detour(path, *scratch_, mesh, arguments..., tolerance_);
        });
    }

    ClassicRun ask_classic(const scene::Query& query) override {
        ClassicRun run;
        run.answer =
            call(query, [&](dtPolyRef start, const float* centre, float radius, const dtQueryFilter* filter,
                            dtPolyRef* refs, dtPolyRef* parents, int* count, int room) {
                TellingView view{{world_.mesh(), *filter}, run.losses};
                return detail::answer_as_detour(view.mesh, start, centre, radius, filter, refs, count, room,
                                                [&](const Vec3& point, std::span<dtPolyRef> out) {
                                                    return detail::classic_search<detail::DetourRef>(
                                                        view, start, point, radius, out, parents);
                                                });
            });
        return run;
    }

private:
    static constexpr std::array<std::string_view, 2> way_names{"the best path", "the portable path"};

    template <class Find>
    scene::Answer call(const scene::Query& query, Find find) {
        buffers_.prepare(query, world_.polygons_ever());
        dtQueryFilter filter;
        filter.setIncludeFlags(query.include);
        filter.setExcludeFlags(query.exclude);
        const std::array centre{query.centre.x, query.centre.y, query.centre.z};
        int count = -1;
        const dtStatus status =
            find(to_detour(query.start), centre.data(), query.radius, &filter, buffers_.refs.data(),
                 buffers_.parents.data(), &count, static_cast<int>(buffers_.refs.size()));
        if (dtStatusSucceed(status) == dtStatusDetail(status, DT_INVALID_PARAM)) {
            throw SubjectCrash("its status " + std::to_string(status) + " is neither success nor a refusal");
        }
        return {buffers_.read(static_cast<std::size_t>(count)), dtStatusFailed(status),
                dtStatusDetail(status, DT_BUFFER_TOO_SMALL), dtStatusDetail(status, DT_OUT_OF_NODES)};
    }

    const DetourMesh& world_;
    Searcher searcher_;
    float tolerance_;
    DetourMesh::QueryHandle query_;
    Buffers<dtPolyRef> buffers_;
    std::optional<detail::DetourScratch<std::dynamic_extent>> scratch_;
};

class DetourWorld final : public World {
public:
    DetourWorld(const MeshOptions& options, Searcher searcher)
        : world_(options), query_(world_.make_query()), searcher_(searcher), tolerance_(options.tolerance) {}

    std::optional<scene::Ref> add(const Tile& tile, scene::Ref restore) override {
        return world_.add(tile, to_detour(restore));
    }
    bool remove(scene::Ref tile) override { return world_.remove(to_detour(tile)); }

    bool set_flags(scene::Ref polygon, std::uint16_t flags) override {
        return dtStatusSucceed(world_.mesh().setPolyFlags(to_detour(polygon), flags));
    }

    scene::Graph graph() const override {
        scene::Graph graph;
        for (const dtTileRef ref : world_.tiles()) {
            const int count = world_.mesh().getTileByRef(ref)->header->polyCount;
            for (int i = 0; i < count; ++i) graph.nodes.push_back(node_of(ref + static_cast<dtPolyRef>(i)));
        }
        return graph;
    }

    std::optional<PortalEnds> portal(scene::Ref from, scene::Ref to) const override {
        std::array<float, 3> left{};
        std::array<float, 3> right{};
        dtStatus status = 0;
        guarded([&] {
            status = detour_portal_points(*query_, to_detour(from), to_detour(to), left.data(), right.data());
        });
        if (dtStatusFailed(status)) return std::nullopt;
        return PortalEnds{{left[0], left[1], left[2]}, {right[0], right[1], right[2]}};
    }

    std::vector<PortalEnds> portals_by_link(scene::Ref from) const override {
        std::vector<PortalEnds> portals;
        if (searcher_ == Searcher::detour) return portals;
        const DetourPolygon polygon = DetourPolygon::find(world_.mesh(), to_detour(from));
        for_each_link(polygon, [&](const dtLink& link) {
            const detail::Opening opening = opening_of(to_detour(from), link);
            const Portal portal = searcher_ == Searcher::classic
                                      ? classic_portal(opening)
                                      : Portal{opening.point_at(opening.from), opening.point_at(opening.to)};
            portals.push_back({to_scene(portal.left), to_scene(portal.right)});
        });
        return portals;
    }

    /// It links an edge to at most 4 polygons of a tile, and to each by one of its edges. It also looks at
    /// only 32 layers, and stops when a tile's array of links is full.
    bool is_stock_omission(scene::Ref from, const scene::Link& missing) const override {
        const dtNavMesh& mesh = world_.mesh();
        const dtPolyRef to = to_detour(missing.target);
        if (missing.side == scene::no_side || !mesh.isValidPolyRef(to_detour(from)) ||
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

    std::unique_ptr<Asker> asker() const override {
        return std::make_unique<DetourAsker>(world_, searcher_, tolerance_);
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

    /// A link to an off-mesh connection opens where the connection's first link back does.
    detail::Opening opening_of(dtPolyRef from, const dtLink& link) const {
        if (!world_.mesh().isValidPolyRef(link.ref))
            throw SubjectCrash("Detour has a link to a polygon that is gone");
        const DetourPolygon target = DetourPolygon::find(world_.mesh(), link.ref);
        if (!target.off_mesh()) return DetourPolygon::find(world_.mesh(), from).opening_of(link);
        std::optional<detail::Opening> back;
        for_each_link(target, [&](const dtLink& other) {
            if (other.ref == from && !back) back = target.opening_of(other);
        });
        return back.value_or(detail::Opening{{}, {}, 0, detail::edge_steps});
    }

    scene::Node node_of(dtPolyRef ref) const {
        const DetourPolygon polygon = DetourPolygon::find(world_.mesh(), ref);
        std::array<Vec3, DT_VERTS_PER_POLYGON> room{};
        scene::Node node{ref, to_scene(polygon.corners(room)), polygon.poly->flags, polygon.off_mesh()};
        for_each_link(polygon, [&](const dtLink& link) {
            const detail::Opening opening = opening_of(ref, link);
            const bool lands = node.off_mesh || link.edge == 0xff;
            node.links.push_back({link.ref, link.edge, link.side, opening.from, opening.to,
                                  lands ? to_scene(opening.a) : scene::Point{}});
        });
        return node;
    }

    DetourMesh world_;
    DetourMesh::QueryHandle query_;
    Searcher searcher_;
    float tolerance_;
};

}  // namespace

std::unique_ptr<World> make_detour_world(const MeshOptions& fitted, Searcher searcher) {
    return std::make_unique<DetourWorld>(fitted, searcher);
}

}  // namespace vicinity::check
