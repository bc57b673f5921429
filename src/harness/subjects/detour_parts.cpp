#include "harness/model/shapes.hpp"
#include "harness/subjects/detour_calls.hpp"

namespace vicinity::subjects {
namespace {

class DetourPool final : public Pool {
public:
    DetourPool(const VicinityAdapter& adapter, std::uint32_t capacity, std::uint32_t buckets)
        : detour_(adapter),
          pool_(result_of(
                    {},
                    [&] { return adapter.new_pool(static_cast<int>(capacity), static_cast<int>(buckets)); }),
                adapter.free_pool) {}

    PoolNode get(model::Ref ref, std::uint8_t state) override {
        return show(result_of("dtNodePool::getNode", [&] { return detour_.get_node(handle(), ref, state); }));
    }

    PoolNode find(model::Ref ref, std::uint8_t state) override {
        return show(
            result_of("dtNodePool::findNode", [&] { return detour_.find_node(handle(), ref, state); }));
    }

    std::vector<std::uint32_t> find_all(model::Ref ref, std::size_t room) override {
        std::vector<std::uint32_t> found(room);
        found.resize(std::min(16U, result_of("dtNodePool::findNodes", [&] {
                                  return detour_.find_nodes(handle(), ref, found.data(),
                                                            static_cast<int>(room));
                              })));
        return found;
    }

    // Detour leaves it to the caller to stay within the nodes taken.
    PoolNode at(std::uint32_t index) override { return show(index <= size() ? index : 0); }
    void mark(std::uint32_t index, std::uint32_t value) override {
        detour_.mark_node(handle(), index, value, static_cast<float>(value));
    }
    std::uint32_t first_in(std::uint32_t bucket) override { return detour_.first_node(handle(), bucket); }
    std::uint32_t next_after(std::uint32_t index) override { return detour_.next_node(handle(), index); }
    std::uint32_t size() override { return detour_.node_count(handle()); }
    void clear() override { detour_.clear_pool(handle()); }

    void* handle() const { return pool_.get(); }

private:
    PoolNode show(std::uint32_t index) const {
        if (index == 0) return {};
        VicinityNode node{};
        guarded([&] { detour_.read_node(handle(), index, &node); });
        const bool is_blank = node.cost == 0 && node.total == 0 && node.flags == 0;
        return {node.index, node.ref, static_cast<std::uint8_t>(node.state),
                node.parent == 0 && !is_blank ? ~0U : node.parent};
    }

    const VicinityAdapter& detour_;
    Handle pool_;
};

class DetourQueue final : public NodeQueue {
public:
    DetourQueue(const VicinityAdapter& adapter, std::uint32_t capacity, std::uint32_t nodes)
        : detour_(adapter),
          pool_(adapter, nodes, std::bit_ceil(nodes)),
          queue_(result_of({}, [&] { return adapter.new_queue(static_cast<int>(capacity)); }),
                 adapter.free_queue) {
        for (std::uint32_t node = 1; node <= nodes; ++node) pool_.get(node, 0);
    }

    void push(std::uint32_t node, float total) override { put(detour_.push, node, total); }
    void lower(std::uint32_t node, float total) override { put(detour_.modify, node, total); }
    std::uint32_t top() override {
        return result_of({}, [&] { return detour_.top(queue_.get(), pool_.handle()); });
    }
    std::uint32_t pop() override {
        return result_of({}, [&] { return detour_.pop(queue_.get(), pool_.handle()); });
    }
    bool is_empty() override { return detour_.is_empty(queue_.get()); }
    void clear() override { detour_.clear_queue(queue_.get()); }

private:
    /// Its cost is no guide to its total.
    void put(decltype(VicinityAdapter::push) how, std::uint32_t node, float total) {
        guarded([&] {
            detour_.mark_node(pool_.handle(), node, node, total);
            how(queue_.get(), pool_.handle(), node);
        });
    }

    const VicinityAdapter& detour_;
    DetourPool pool_;
    Handle queue_;
};

/// What a game asks first, which between them read every array of a tile.
void query_all_over(const AdaptedMesh& mesh) {
    const Handle asker = mesh.make_asker(64);
    const VicinityQueries& call = mesh.adapter.queries;
    for (const model::Ref ref : mesh.tiles()) {
        const AdaptedMesh::ReadTile tile = mesh.read_tile(ref);
        for (int i = 0; i < tile.polygon_count; ++i) {
            guarded([&, polygon = ref + static_cast<model::Ref>(i)] {
                VicinityPolygon read{};
                mesh.adapter.read_polygon(tile.handle, i, &read);
                const float* const corner = read.corners[0];
                const Floats beside{corner[0] - 1, corner[1], corner[2] - 1};
                std::array<model::Ref, 16> refs{};
                Floats nearest{};
                int count = 0;
                call.neighbourhood(asker.get(), polygon, corner, 7.2F, refs.data(), nullptr, &count,
                                   refs.size());
                call.closest(asker.get(), polygon, beside.data(), nearest.data(), nullptr);
                call.height(asker.get(), polygon, corner, nearest.data());
            });
        }
    }
}

/// Our hash, pool and overlap test, with the search on Detour's mesh.
class OnDetourMesh : public OwnSubject {
public:
    OnDetourMesh(const Traits& traits, const VicinityAdapter& adapter)
        : OwnSubject(traits), detour_(adapter) {}

    MeshOptions fit(MeshOptions options) const override { return AdaptedMesh::fit(detour_, options); }
    std::unique_ptr<World> make_world(const MeshOptions& fitted) const override {
        return make_detour_world(detour_, traits(), fitted);
    }

    std::size_t load_and_query(std::span<const std::vector<std::byte>> tiles,
                               const MeshOptions& options) const override {
        AdaptedMesh mesh(detour_, fit(options));
        for (const std::vector<std::byte>& data : tiles) mesh.add_data(data);
        query_all_over(mesh);
        return mesh.tiles().size();
    }

protected:
    const VicinityAdapter& detour_;
};

Era era_of(const VicinityAdapter& detour) {
    if (detour.has_rim_flags) return Era::current;
    return detour.queries.path_from_flood == nullptr ? Era::until_2016 : Era::until_2019;
}

class DetourSubject final : public OnDetourMesh {
public:
    explicit DetourSubject(const VicinityAdapter& adapter)
        : OnDetourMesh({"detour", Implementation::detour, true, era_of(adapter)}, adapter) {}

    bool lacks(std::string_view query) const override { return find_call(detour_.queries, query) == nullptr; }

    std::vector<std::string_view> missing_functions() const override {
        const VicinityQueries& has = detour_.queries;
        std::vector<std::string_view> names;
        if (has.ray_with_costs == nullptr) names.emplace_back("raycast with a dtRaycastHit");
        if (has.nearest_over == nullptr) names.emplace_back("findNearestPoly with isOverPoly");
        if (has.path_from_flood == nullptr) names.emplace_back("getPathFromDijkstraSearch");
        if (has.is_closed == nullptr) names.emplace_back("isInClosedList");
        return names;
    }

    bool has_width(unsigned ref_bits) const override { return ref_bits == detour_.ref_bits; }
    bool refuses_bad_pools() const override { return false; }

    /// Three methods must all take it, so that a test that one has lost is still a fault.
    bool assumes_finite_numbers() const override {
        static const bool assumes = [this] {
            AdaptedMesh mesh(detour_, fit({}));
            const model::Ref ref = mesh.add(to_library(model::shapes::grid(1, 1))).value_or(0);
            const Handle asker = mesh.make_asker(4);
            const VicinityQueries& call = detour_.queries;
            const Floats centre{0.5F, std::numeric_limits<float>::infinity(), 0.5F};
            Floats out{};
            int count = 0;
            // By two methods, so that one fault does not switch the questions off; and by two that are never
            // cured.
            return call.closest_on_outline != nullptr && call.around_circle != nullptr && result_of({}, [&] {
                       return (call.closest_on_outline(asker.get(), ref, centre.data(), out.data()) &
                               call.around_circle(asker.get(), ref, centre.data(), 1, nullptr, nullptr,
                                                  nullptr, &count, 0) &
                               dt_success) != 0;
                   });
        }();
        return assumes;
    }

    /// dtHashRef is local to Detour, but its low bits show in the bucket that a ref is put in.
    HashReading hash(std::uint64_t value, unsigned ref_bits) const override {
        constexpr std::uint32_t buckets = 1U << 16;
        DetourPool pool(detour_, 1, buckets);
        pool.get(value, 0);
        // The search starts where stock puts it, which saves nearly all of its time.
        std::uint32_t bucket = OwnSubject::hash(value, ref_bits).hash % buckets;
        for (std::uint32_t tried = 0; tried < buckets && pool.first_in(bucket) == 0; ++tried)
            bucket = (bucket + 1) % buckets;
        return {bucket, buckets - 1};
    }

    std::unique_ptr<Pool> make_pool(unsigned /*ref_bits*/, std::uint32_t capacity,
                                    std::uint32_t buckets) const override {
        return std::make_unique<DetourPool>(detour_, capacity, buckets);
    }

    std::unique_ptr<NodeQueue> make_queue(std::uint32_t capacity, std::uint32_t nodes) const override {
        return std::make_unique<DetourQueue>(detour_, capacity, nodes);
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
        return {result_of("dtOverlapPolyPoly2D", [&] {
            return detour_.overlap(first.data(), static_cast<int>(a.size()), second.data(),
                                   static_cast<int>(b.size()));
        })};
    }
};

}  // namespace

const Subject& on_linked_mesh(Implementation implementation) {
    static const OnDetourMesh cure({"drop-in", Implementation::cure, true}, *linked_adapter());
    static const OnDetourMesh classic({"classic", Implementation::classic, true}, *linked_adapter());
    return implementation == Implementation::cure ? cure : classic;
}

const Subject& detour_subject() {
    static const DetourSubject subject(*chosen_adapter());
    return subject;
}

}  // namespace vicinity::subjects
