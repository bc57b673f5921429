#include <DetourCommon.h>
#include <DetourNode.h>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/subjects/shared.hpp"

namespace vicinity::subjects {
namespace {

class DetourPool final : public Pool {
public:
    DetourPool(std::uint32_t capacity, std::uint32_t buckets) {
        guarded([&] { nodes_.emplace(static_cast<int>(capacity), static_cast<int>(buckets)); });
    }

    PoolNode get(model::Ref ref, std::uint8_t state) override {
        dtNode* node = nullptr;
        guarded([&] { node = nodes_->getNode(static_cast<dtPolyRef>(ref), state); });
        return show(node);
    }

    PoolNode find(model::Ref ref, std::uint8_t state) override {
        dtNode* node = nullptr;
        guarded([&] { node = nodes_->findNode(static_cast<dtPolyRef>(ref), state); });
        return show(node);
    }

    std::vector<std::uint32_t> find_all(model::Ref ref, std::size_t room) override {
        std::vector<dtNode*> found(room);
        unsigned count = 0;
        guarded([&] {
            count = nodes_->findNodes(static_cast<dtPolyRef>(ref), found.data(), static_cast<int>(room));
        });
        std::vector<std::uint32_t> indices(count);
        for (unsigned i = 0; i < count; ++i) indices[i] = nodes_->getNodeIdx(found.at(i));
        return indices;
    }

    // Detour leaves it to the caller to stay within the nodes taken.
    PoolNode at(std::uint32_t index) override {
        return show(index <= size() ? nodes_->getNodeAtIdx(index) : nullptr);
    }

    void mark(std::uint32_t index, std::uint32_t value) override {
        dtNode& node = *nodes_->getNodeAtIdx(index);
        node.cost = node.total = static_cast<float>(value);
        node.pidx = value & 0xffffff;
        node.flags = DT_NODE_CLOSED;
    }

    std::uint32_t first_in(std::uint32_t bucket) override {
        return from_one(nodes_->getFirst(static_cast<int>(bucket)));
    }
    std::uint32_t next_after(std::uint32_t index) override {
        return from_one(nodes_->getNext(static_cast<int>(index) - 1));
    }
    std::uint32_t size() override { return static_cast<std::uint32_t>(nodes_->getNodeCount()); }
    void clear() override { nodes_->clear(); }

private:
    static std::uint32_t from_one(dtNodeIndex index) { return index == DT_NULL_IDX ? 0 : index + 1U; }

    PoolNode show(const dtNode* node) const {
        if (node == nullptr) return {};
        const bool is_blank = node->cost == 0 && node->total == 0 && node->flags == 0;
        return {nodes_->getNodeIdx(node), node->id, static_cast<std::uint8_t>(node->state),
                node->pidx == 0 && !is_blank ? ~0U : node->pidx};
    }

    std::optional<dtNodePool> nodes_;
};

/// What a game asks first, which between them read every array of a tile.
void query_all_over(const DetourMesh& mesh) {
    const DetourMesh::QueryHandle query = mesh.make_query();
    const dtQueryFilter filter;
    for (const dtTileRef ref : mesh.tiles()) {
        const dtMeshTile& tile = *mesh.mesh().getTileByRef(ref);
        for (int i = 0; i < tile.header->polyCount; ++i) {
            const float* const corner = tile.verts + 3 * std::size_t{tile.polys[i].verts[0]};
            const std::array beside{corner[0] - 1, corner[1], corner[2] - 1};
            const dtPolyRef polygon = ref + static_cast<dtPolyRef>(i);
            guarded([&] {
                std::array<dtPolyRef, 16> refs{};
                std::array<float, 3> nearest{};
                int count = 0;
                query->findLocalNeighbourhood(polygon, corner, 7.2F, &filter, refs.data(), nullptr, &count,
                                              refs.size());
                query->closestPointOnPoly(polygon, beside.data(), nearest.data(), nullptr);
                query->getPolyHeight(polygon, corner, nearest.data());
            });
        }
    }
}

/// Our hash, pool and overlap test, with the search on Detour's mesh.
class OnDetourMesh : public OwnSubject {
public:
    using OwnSubject::OwnSubject;

    MeshOptions fit(MeshOptions options) const override { return DetourMesh::fit(options); }
    std::unique_ptr<World> make_world(const MeshOptions& fitted) const override {
        return make_detour_world(traits(), fitted);
    }

    std::size_t load_and_query(std::span<const std::vector<std::byte>> tiles,
                               const MeshOptions& options) const override {
        DetourMesh mesh(fit(options));
        for (const std::vector<std::byte>& data : tiles) mesh.add_data(data);
        query_all_over(mesh);
        return mesh.tiles().size();
    }
};

class DetourSubject final : public OnDetourMesh {
public:
    DetourSubject() : OnDetourMesh({"detour", Implementation::detour, true}) {}

#ifndef VICINITY_WITH_CROWD
    bool lacks(std::string_view query) const override { return query == "boundary"; }
#endif

    bool has_width(unsigned ref_bits) const override { return ref_bits == DetourMesh::ref_bits; }
    bool refuses_bad_pools() const override { return false; }

    /// Asked of a query that we do not judge, so that a test that one query has lost is still a fault.
    bool assumes_finite_numbers() const override {
        static const bool assumes = [] {
            const DetourMesh empty(DetourMesh::fit({}));
            const DetourMesh::QueryHandle query = empty.make_query();
            const std::array<float, 3> centre{0, std::numeric_limits<float>::infinity(), 0};
            const std::array<float, 3> extents{};
            const dtQueryFilter filter;
            dtPolyRef nearest = 0;
            dtStatus status = 0;
            guarded([&] {
                status = query->findNearestPoly(centre.data(), extents.data(), &filter, &nearest, nullptr);
            });
            return dtStatusSucceed(status);
        }();
        return assumes;
    }

    /// dtHashRef is local to Detour, but its low bits show in the bucket that a ref is put in.
    HashReading hash(std::uint64_t value, unsigned ref_bits) const override {
        constexpr std::uint32_t buckets = 1U << 16;
        DetourPool pool(1, buckets);
        pool.get(value, 0);
        // The search starts where stock puts it, which saves nearly all of its time.
        std::uint32_t bucket = OwnSubject::hash(value, ref_bits).hash % buckets;
        for (std::uint32_t tried = 0; tried < buckets && pool.first_in(bucket) == 0; ++tried)
            bucket = (bucket + 1) % buckets;
        return {bucket, buckets - 1};
    }

    std::unique_ptr<Pool> make_pool(unsigned /*ref_bits*/, std::uint32_t capacity,
                                    std::uint32_t buckets) const override {
        return std::make_unique<DetourPool>(capacity, buckets);
    }

    std::vector<bool> overlap(const model::Outline& a, const model::Outline& b,
                              float /*tolerance*/) const override {
        if (a.empty() || b.empty()) return {false};  // Detour would read a first corner
        const auto flatten = [](const model::Outline& outline) {
            std::vector<float> xyz;
            for (const model::Point& point : outline) xyz.insert(xyz.end(), {point.x, point.y, point.z});
            return xyz;
        };
        const std::vector<float> first = flatten(a);
        const std::vector<float> second = flatten(b);
        bool answer = false;
        guarded([&] {
            answer = dtOverlapPolyPoly2D(first.data(), static_cast<int>(a.size()), second.data(),
                                         static_cast<int>(b.size()));
        });
        return {answer};
    }
};

}  // namespace

const Subject& on_detour_mesh(Implementation implementation) {
    static const OnDetourMesh cure({"drop-in", Implementation::cure, true});
    static const OnDetourMesh classic({"classic", Implementation::classic, true});
    static const DetourSubject linked;
    return implementation == Implementation::cure      ? cure
           : implementation == Implementation::classic ? classic
                                                       : linked;
}

}  // namespace vicinity::subjects
