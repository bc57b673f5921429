#include <fmt/core.h>

#include "harness/subjects/detour_calls.hpp"

namespace vicinity::subjects {
namespace {

using model::Ref;

class DetourWorld final : public World {
public:
    DetourWorld(const VicinityAdapter& adapter, const Traits& traits, const MeshOptions& options)
        : World(traits, options), mesh_(adapter, options), omissions_(mesh_) {
        mesh_.shows_unflagged_rims = is_detours();
    }

    std::unique_ptr<Caller> caller(std::string_view query, Implementation implementation) const override {
        return detour_caller(*this, query, implementation);
    }
    const AdaptedMesh* adapted_mesh() const override { return &mesh_; }
    std::size_t polygons_ever() const override { return mesh_.polygons_ever(); }

    std::optional<Ref> add(const Tile& tile, Ref restore) override {
        const std::optional<Ref> ref = mesh_.add(tile, restore);
        if (ref) omissions_.note_added(*ref);
        return ref;
    }

    Removal remove(Ref tile) override {
        if (!mesh_.remove(tile)) return Removal::refused;
        return omissions_.finish_removing(tile) ? Removal::left_links_in_unseen_layers : Removal::done;
    }

    bool set_flags(Ref polygon, std::uint16_t flags) override {
        return (result_of("setPolyFlags",
                          [&] { return mesh_.adapter.set_flags(mesh_.handle(), polygon, flags); }) &
                dt_success) != 0;
    }

    model::Graph graph() const override {
        model::Graph graph;
        for (const Ref ref : mesh_.tiles()) {
            mesh_.count_links(ref);
            const AdaptedMesh::ReadTile tile = mesh_.read_tile(ref);
            for (int i = 0; i < tile.polygon_count; ++i)
                graph.nodes.push_back(mesh_.node_of(tile, ref + static_cast<Ref>(i)));
        }
        for (model::Node& node : graph.nodes) {
            for (model::Link& link : node.links) {
                const model::Node* const target = graph.find(link.target);
                if (target == nullptr)
                    throw SubjectCrash("Detour has a link to a polygon that is gone", linking_functions);
                // Onto a connection, it is the end that links back. Only the far end can lack that link.
                const model::Link* const back = link.edge == 0xff ? target->first_link(node.ref) : nullptr;
                const std::size_t end = node.off_mesh ? link.edge : back != nullptr ? back->edge : 1;
                const model::Outline& ends = (node.off_mesh ? node : *target).corners;
                if ((node.off_mesh || link.edge == 0xff) && end < ends.size()) link.landing = ends[end];
            }
        }
        return graph;
    }

    std::optional<PortalEnds> portal(Ref from, Ref to) const override {
#ifdef VICINITY_WITH_DETOUR
        if (!is_detours()) return our_portal(*this, from, to);
#endif
        if (!asker_) asker_ = mesh_.make_asker(4);
        Floats left{};
        Floats right{};
        const std::uint32_t status = result_of("getPortalPoints", [&] {
            return mesh_.adapter.portal(asker_.get(), from, to, left.data(), right.data());
        });
        if ((status & dt_failure) != 0) return std::nullopt;
        return PortalEnds{point_at(left.data()), point_at(right.data())};
    }

    std::vector<PortalEnds> portals_by_link([[maybe_unused]] Ref from) const override {
#ifdef VICINITY_WITH_DETOUR
        if (!is_detours()) return our_portals(*this, from);
#endif
        return {};
    }

    bool is_stock_omission(Ref from, const model::Link& missing) const override {
        return mesh_.adapter.is_valid(mesh_.handle(), from) &&
               mesh_.adapter.is_valid(mesh_.handle(), missing.target) && omissions_.includes(from, missing);
    }

    std::optional<std::string> find_lost_links() const override {
        for (const Ref ref : mesh_.tiles()) {
            const auto [used, free] = mesh_.count_links(ref);
            const int all = mesh_.read_tile(ref).link_count;
            if (used + free == all) continue;
            return fmt::format(
                "the links of tile {}\nexpected: each of its {} in use or free\ncame:     {} in use and {} "
                "free",
                ref, all, used, free);
        }
        return std::nullopt;
    }

private:
    bool is_detours() const { return traits().implementation == Implementation::detour; }

    AdaptedMesh mesh_;
    mutable Handle asker_{nullptr, nullptr};
    StockOmissions omissions_;
};

}  // namespace

std::unique_ptr<World> make_detour_world(const VicinityAdapter& adapter, const Traits& traits,
                                         const MeshOptions& fitted) {
    return std::make_unique<DetourWorld>(adapter, traits, fitted);
}

}  // namespace vicinity::subjects
