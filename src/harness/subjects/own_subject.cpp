#include <unordered_map>

#include "harness/subjects/shared.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/detail/overlap.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/overlap.hpp"

namespace vicinity::subjects {
namespace {

/// As the queries on a dtNavMesh have it, or with 16-bit indices, as `classic` has.
template <class Key, class Index>
struct ByRef {
    using Nodes = NodePool<Key, std::uint32_t, Index>;

    static Key key_of(model::Ref ref) { return static_cast<Key>(ref); }
    static model::Ref ref_of(Key key) { return key; }
    static std::uint32_t payload_of(std::uint32_t mark) { return mark; }
    static std::uint32_t mark_of(std::uint32_t payload) { return payload; }
};

/// The very pool of the neighbourhood on our own mesh. Keys and payloads are addresses of polygons.
template <class Width>
class ByAddress {
public:
    using Nodes = detail::ScratchState::Pool;
    using Key = const detail::StoredPolygon*;

    Key key_of(model::Ref ref) {
        detail::StoredPolygon& polygon = polygons_[static_cast<Width>(ref)];
        polygon.set_ref(PolyRef{static_cast<Width>(ref)}, 8 * sizeof(Width));
        return &polygon;
    }
    static model::Ref ref_of(Key key) { return static_cast<model::Ref>(key->ref); }
    Key payload_of(std::uint32_t mark) { return key_of(mark); }
    static std::uint32_t mark_of(Key payload) {
        return payload == nullptr ? 0 : static_cast<std::uint32_t>(payload->ref);
    }

private:
    std::unordered_map<Width, detail::StoredPolygon> polygons_;
};

template <class Keys>
class OwnPool final : public Pool {
public:
    using Nodes = typename Keys::Nodes;

    static std::unique_ptr<Pool> make(std::uint32_t capacity, std::uint32_t buckets) {
        std::optional<Nodes> nodes = Nodes::create(capacity, buckets);
        return nodes ? std::make_unique<OwnPool>(std::move(*nodes)) : nullptr;
    }

    explicit OwnPool(Nodes nodes) : nodes_(std::move(nodes)) {}

    PoolNode get(model::Ref ref, std::uint8_t state) override {
        return show(nodes_.get(keys_.key_of(ref), state));
    }
    PoolNode find(model::Ref ref, std::uint8_t state) override {
        return show(nodes_.find(keys_.key_of(ref), state));
    }
    PoolNode at(std::uint32_t index) override { return show(nodes_.at(index)); }
    void mark(std::uint32_t index, std::uint32_t value) override {
        nodes_.at(index)->payload = keys_.payload_of(value);
    }
    std::uint32_t first_in(std::uint32_t bucket) override { return nodes_.first_in(bucket); }
    std::uint32_t next_after(std::uint32_t index) override { return nodes_.next_after(index); }
    std::uint32_t size() override { return static_cast<std::uint32_t>(nodes_.size()); }
    void clear() override { nodes_.clear(); }

    std::vector<std::uint32_t> find_all(model::Ref ref, std::size_t room) override {
        std::vector<typename Nodes::Node*> found(room);
        std::vector<std::uint32_t> indices(nodes_.find_all(keys_.key_of(ref), found));
        for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = nodes_.index_of(found[i]);
        return indices;
    }

private:
    PoolNode show(const typename Nodes::Node* node) const {
        if (node == nullptr) return {nodes_.index_of(node)};
        return {nodes_.index_of(node), Keys::ref_of(node->ref), node->state, Keys::mark_of(node->payload)};
    }

    Keys keys_;
    Nodes nodes_;
};

template <class Width>
std::unique_ptr<Pool> pool_of(Implementation kind, std::uint32_t capacity, std::uint32_t buckets) {
    // A case's limit is that of 16-bit indices, so that pool decides what is refused.
    std::unique_ptr<Pool> narrow = OwnPool<ByRef<Width, std::uint16_t>>::make(capacity, buckets);
    if (!narrow || kind == Implementation::classic) return narrow;
    return kind == Implementation::vicinity ? OwnPool<ByAddress<Width>>::make(capacity, buckets)
                                            : OwnPool<ByRef<Width, std::uint32_t>>::make(capacity, buckets);
}

}  // namespace

HashReading OwnSubject::hash(std::uint64_t value, unsigned ref_bits) const {
    if (ref_bits == 64)
        return {hash_ref(value), ~0U, mix64(value), unmix64(mix64(value)), mix64(unmix64(value))};
    const auto narrow = static_cast<std::uint32_t>(value);
    return {hash_ref(narrow), ~0U, mix32(narrow), unmix32(mix32(narrow)), mix32(unmix32(narrow))};
}

std::unique_ptr<Pool> OwnSubject::make_pool(unsigned ref_bits, std::uint32_t capacity,
                                            std::uint32_t buckets) const {
    return (ref_bits == 64 ? pool_of<std::uint64_t> : pool_of<std::uint32_t>)(traits().implementation,
                                                                              capacity, buckets);
}

std::vector<bool> OwnSubject::overlap(const model::Outline& a, const model::Outline& b,
                                      float tolerance) const {
    const std::vector<Vec3> first = to_library(a);
    const std::vector<Vec3> second = to_library(b);
    if (traits().stock_queries()) return {classic::polygons_overlap(first, second)};
    return {polygons_overlap(first, second, tolerance),
            detail::polygons_overlap(detail::VectorPath::portable, first, second, tolerance)};
}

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
        for (const TileRef tile : tiles)
            for (std::size_t i = 0; i < mesh_.polygon_count(tile); ++i)
                graph.nodes.push_back(node_of(mesh_.polygon_ref(tile, i)));
        return graph;
    }

    std::optional<PortalEnds> portal(model::Ref from, model::Ref to) const override {
        const std::optional<Portal> portal = mesh_.portal_points(PolyRef{from}, PolyRef{to});
        if (!portal) return std::nullopt;
        return PortalEnds{to_model(portal->left), to_model(portal->right)};
    }

    std::vector<PortalEnds> portals_by_link(model::Ref from) const override {
        std::vector<PortalEnds> portals;
        for (const Link& link : mesh_.links(PolyRef{from}))
            portals.push_back({to_model(link.portal.left), to_model(link.portal.right)});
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
