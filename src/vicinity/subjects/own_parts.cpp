#include "vicinity/core/classic.hpp"
#include "vicinity/core/detail/overlap.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/overlap.hpp"
#include "vicinity/subjects/convert.hpp"
#include "vicinity/subjects/own.hpp"

namespace vicinity::subjects {
namespace {

template <class Key>
class OwnPool final : public Pool {
public:
    using Nodes = NodePool<Key, std::uint32_t>;

    static std::unique_ptr<Pool> make(std::uint32_t capacity, std::uint32_t buckets) {
        std::optional<Nodes> nodes = Nodes::create(capacity, buckets);
        return nodes ? std::make_unique<OwnPool>(std::move(*nodes)) : nullptr;
    }

    explicit OwnPool(Nodes nodes) : nodes_(std::move(nodes)) {}

    PoolNode get(model::Ref ref, std::uint8_t state) override {
        return show(nodes_.get(static_cast<Key>(ref), state));
    }
    PoolNode find(model::Ref ref, std::uint8_t state) override {
        return show(nodes_.find(static_cast<Key>(ref), state));
    }
    PoolNode at(std::uint32_t index) override { return show(nodes_.at(index)); }
    void mark(std::uint32_t index, std::uint32_t value) override { nodes_.at(index)->payload = value; }
    std::uint32_t first_in(std::uint32_t bucket) override { return nodes_.first_in(bucket); }
    std::uint32_t next_after(std::uint32_t index) override { return nodes_.next_after(index); }
    std::uint32_t size() override { return static_cast<std::uint32_t>(nodes_.size()); }
    void clear() override { nodes_.clear(); }

    std::vector<std::uint32_t> find_all(model::Ref ref, std::size_t room) override {
        std::vector<typename Nodes::Node*> found(room);
        std::vector<std::uint32_t> indices(nodes_.find_all(static_cast<Key>(ref), found));
        for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = nodes_.index_of(found[i]);
        return indices;
    }

private:
    PoolNode show(const typename Nodes::Node* node) const {
        if (node == nullptr) return {nodes_.index_of(node)};
        return {nodes_.index_of(node), node->ref, node->state, node->payload};
    }

    Nodes nodes_;
};

}  // namespace

HashReading OwnSubject::hash(std::uint64_t value, unsigned ref_bits) const {
    if (ref_bits == 64)
        return {hash_ref(value), ~0U, mix64(value), unmix64(mix64(value)), mix64(unmix64(value))};
    const auto narrow = static_cast<std::uint32_t>(value);
    return {hash_ref(narrow), ~0U, mix32(narrow), unmix32(mix32(narrow)), mix32(unmix32(narrow))};
}

std::unique_ptr<Pool> OwnSubject::make_pool(unsigned ref_bits, std::uint32_t capacity,
                                            std::uint32_t buckets) const {
    return ref_bits == 64 ? OwnPool<std::uint64_t>::make(capacity, buckets)
                          : OwnPool<std::uint32_t>::make(capacity, buckets);
}

std::vector<bool> OwnSubject::overlap(const model::Outline& a, const model::Outline& b,
                                      float tolerance) const {
    const std::vector<Vec3> first = to_library(a);
    const std::vector<Vec3> second = to_library(b);
    if (traits().stock_queries()) return {classic::polygons_overlap(first, second)};
    return {polygons_overlap(first, second, tolerance),
            detail::polygons_overlap(detail::VectorPath::portable, first, second, tolerance)};
}

}  // namespace vicinity::subjects
