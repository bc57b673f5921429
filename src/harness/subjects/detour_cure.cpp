#include "harness/adapter/queries.hpp"
#include "harness/subjects/detour_calls.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/detail/searched_nodes.hpp"
#include "vicinity/detour/drop_in.hpp"

// The cure and `classic`, on a mesh of the linked Detour.
namespace vicinity::subjects {
namespace {

using PathScratch = detail::ScratchOf<std::dynamic_extent, detail::DetourPathNodes>;

/// The cure's functions under the names of Detour's methods, in one kind of memory.
template <class Memory>
struct CuredMethods {
    dtStatus findLocalNeighbourhood(auto... all) const {
        return find_on_detour(memory, query, all..., tolerance);
    }
    dtStatus getPolyWallSegments(auto... all) const {
        return detail::walls_on_detour(query, all..., tolerance);
    }
    dtStatus findDistanceToWall(dtPolyRef start, const float* centre, auto... rest) const {
        return distance_on_detour(detail::ShownMemory<Memory>{memory, query, centre}, query, start, centre,
                                  rest..., tolerance);
    }
    dtStatus moveAlongSurface(auto... all) const { return move_on_detour(memory, query, all..., tolerance); }
    dtStatus getPolyHeight(auto... all) const { return detail::height_on_detour(query, all..., tolerance); }
    dtStatus findStraightPath(auto... all) const { return detail::straight_on_detour(query, all...); }
    dtStatus raycast(auto... all) const { return ray_on_detour(memory, query, all..., tolerance); }
    dtStatus raycast(dtPolyRef start, const float* from, const float* to, const dtQueryFilter* filter,
                     float* t, float* normal, dtPolyRef* path, int* count, int room) const {
        return detail::ray_in_parts(t, normal, path, count, room, [&](dtRaycastHit* hit) {
            return raycast(start, from, to, filter, 0U, hit, dtPolyRef{});
        });
    }

    dtStatus findNearestPoly(const float* centre, const float* extents, const dtQueryFilter* filter,
                             dtPolyRef* ref, float* position, bool* is_over = nullptr) const {
        return detail::nearest_on_detour(query, centre, extents, filter, ref, position, is_over, tolerance);
    }
    dtStatus queryPolygons(auto... all) const { return detail::polygons_on_detour(query, all...); }
    dtStatus findPath(auto... all) const {
        if constexpr (requires { memory.owned; }) return path_on_detour(memory, nodes, query, all...);
        if (!paths || paths->reached.capacity() != nodes) paths.emplace(nodes);
        return path_on_detour(detail::InScratch<PathScratch>{*paths}, nodes, query, all...);
    }

    const dtNavMeshQuery& query;
    Memory memory;
    float tolerance;
    std::size_t nodes;
    std::optional<PathScratch>& paths;
};

struct ClassicMethods {
    dtStatus findLocalNeighbourhood(auto... all) const {
        return classic::find_local_neighbourhood(mesh, all...);
    }

    const dtNavMesh& mesh;
};

template <class Methods>
struct Holder {
    Methods query;
    const dtQueryFilter& filter;
};

template <class Memory>
std::uint32_t find_boundary(void* asker, model::Ref start, const float* centre, float radius, float* ends,
                            int* wall_count, void* refs, int* count, int /*room*/) {
    const auto& [ours, filter] = *static_cast<Holder<CuredMethods<Memory>>*>(asker);
    std::array<BoundaryWall, 8> walls;
    const Boundary found = boundary_on_detour(ours.memory, ours.query, to_detour(start), centre, radius,
                                              &filter, walls, {adapter::list(refs), 16}, ours.tolerance);
    for (std::size_t i = 0; i < found.wall_count; ++i) {
        const auto& [from, to] = walls.at(i).segment;
        std::ranges::copy(std::array{from.x, from.y, from.z, to.x, to.y, to.z}, ends + 6 * i);
    }
    *wall_count = static_cast<int>(found.wall_count);
    *count = static_cast<int>(found.polygon_count);
    return detail::to_detour_status(found.status);
}

class OnLinkedMesh final : public OurQueries {
public:
    OnLinkedMesh(const World& world, Implementation implementation, const adapter::Asker& linked)
        : linked_(linked), tolerance_(world.options().tolerance) {
        if (implementation == Implementation::classic)
            classic_.emplace(Holder<ClassicMethods>{{nav_mesh_of(*world.adapted_mesh())}, linked.filter});
    }

    void prepare(OnNavMesh& on, const Variant& variant, std::size_t nodes, bool has_enough_nodes) override {
        static const VicinityQueries classic_table = adapter::queries_of<Holder<ClassicMethods>>();
        if (classic_) {
            on.call = &classic_table;
            on.asker = &*classic_;
        } else if (variant.growing_memory && has_enough_nodes && nodes <= growing_nodes) {
            use(on, growing_, {},
                growing_nodes);  // where the nodes cannot run out, their number changes nothing
        } else {
            if (std::exchange(nodes_, nodes) != nodes) scratch_.emplace(nodes);
            use(on, given_,
                {*scratch_, variant.portable ? detail::VectorPath::portable : detail::best_path()}, nodes);
        }
    }

private:
    using Scratch = detail::CureScratch<std::dynamic_extent>;
    template <class Memory>
    using Cured = std::optional<Holder<CuredMethods<Memory>>>;
    static constexpr std::size_t growing_nodes = 512;

    template <class Memory>
    void use(OnNavMesh& on, Cured<Memory>& holder, Memory memory, std::size_t nodes) {
        static const VicinityQueries table = [] {
            VicinityQueries made = adapter::queries_of<Holder<CuredMethods<Memory>>>();
            made.boundary = find_boundary<Memory>;
            return made;
        }();
        on.call = &table;
        on.asker = &holder.emplace(
            Holder<CuredMethods<Memory>>{{linked_.query, memory, tolerance_, nodes, paths_}, linked_.filter});
    }

    const adapter::Asker& linked_;
    float tolerance_;
    std::optional<Scratch> scratch_;
    std::optional<PathScratch> paths_;
    std::size_t nodes_ = 0;
    std::optional<Holder<ClassicMethods>> classic_;
    Cured<detail::GrowingMemory<growing_nodes>> growing_;
    Cured<detail::InScratch<Scratch>> given_;
};

struct Portals {
    const World& world;
    detail::BareQuery query{nav_mesh_of(*world.adapted_mesh())};
    dtQueryFilter filter{};
    detail::DetourMeshView view{query, &filter};

    PortalEnds ends_of(const detail::ExactPortal& exact) const {
        const Portal portal =
            world.traits().implementation == Implementation::classic ? classic_portal(exact) : exact.ends();
        return {to_model(portal.left), to_model(portal.right)};
    }
};

}  // namespace

std::unique_ptr<OurQueries> our_queries(const World& world, Implementation implementation, void* asker) {
    return std::make_unique<OnLinkedMesh>(world, implementation, *static_cast<adapter::Asker*>(asker));
}

std::optional<PortalEnds> our_portal(const World& world, model::Ref from, model::Ref to) {
    const Portals portals{world};
    const auto exact = portal_between(portals.view, to_detour(from), to_detour(to));
    return exact ? std::optional(portals.ends_of(*exact)) : std::nullopt;
}

std::vector<PortalEnds> our_portals(const World& world, model::Ref from) {
    const Portals portals{world};
    const auto polygon = portals.view.polygon(to_detour(from));
    std::vector<PortalEnds> all;
    for (const dtLink& link : portals.view.links(polygon))
        all.push_back(portals.ends_of(portals.view.portal(polygon, link)));
    return all;
}

}  // namespace vicinity::subjects
