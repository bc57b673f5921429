#pragma once

#include <functional>
#include <limits>

#include "vicinity/core/detail/nearest_point.hpp"
#include "vicinity/core/detail/search.hpp"
#include "vicinity/core/detail/wedge.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/searching_results.hpp"

// A* with a node for each polygon, which measures the taut line and not one between the middles of edges. The
// wedges are those of Polyanya (Cui, Harabor and Grastien, 2017), with only the best one kept for a polygon.
namespace vicinity::detail {

template <class Key, class Polygon, std::size_t Nodes = std::dynamic_extent>
struct PathNodes {
    static constexpr float closed = -1;

    struct Reached {
        Polygon polygon;
        Wedge wedge;
        Portal entry;
        Wedge::Crossing crossing;
        float total;
        std::uint32_t parent;  ///< its index in the pool; 0 for the start
    };
    using Pool = NodePool<Key, Reached, std::uint32_t, Nodes, derived_extent(Nodes, buckets_for)>;
    using Node = typename Pool::Node;

    constexpr PathNodes() = default;
    explicit PathNodes(std::size_t nodes) : reached(*Pool::create(nodes, buckets_for(nodes))) {
        reserve(heap, 2 * nodes);
    }

    Pool reached;
    /// A total's bits, and then a node's index. An entry whose total has since fallen stays, and is passed
    /// over.
    UnwrittenStorage<std::uint64_t, derived_extent(Nodes, [](std::size_t nodes) { return 2 * nodes; })> heap;
};

/// A `Price` gives the cost of a unit of length in `(here, before, after, from, portal)`. A `Guide` gives the
/// `aim` of a line through a portal: a `point`, and the cost that is left, `rest_from` a point of the portal.
template <MeshView View, class Nodes, class Price, class Guide>
class WedgeSearch {
public:
    using Polygon = typename View::Polygon;
    using Key = typename View::Key;
    using Node = typename Nodes::Node;

    struct Goal {
        Key key;
        Vec3 end;
    };

    WedgeSearch(const View& view, Nodes& nodes, std::size_t max_nodes, const Price& price,
                const Guide& guide) noexcept
        : view_(view),
          pool_(nodes.reached),
          heap_(nodes.heap.data()),
          max_nodes_(std::min(max_nodes, pool_.capacity())),
          price_(price),
          guide_(guide) {}

    /// Gives the goal's node, or null. With no goal, it measures the way to every polygon.
    VICINITY_FLATTEN const Node* run(Polygon start, const Vec3& from, const Goal* goal) {
        pool_.clear();
        Node* node = pool_.get(view_.key(start));
        node->payload = {start, Wedge::open_at(from, 0, no_price), {from, from}, {from, 0}, 0, 0};
        for (; node != nullptr && (goal == nullptr || node->ref != goal->key); node = take()) {
            node->payload.total = Nodes::closed;
            expand(*node, goal);
        }
        return node;
    }

    bool ran_out() const noexcept { return ran_out_; }

private:
    static constexpr float no_price = -1;
    static constexpr std::uint64_t none = ~std::uint64_t{0};

    void expand(const Node& node, const Goal* goal) {
        const auto& here = node.payload;
        const Node& parent = here.parent != 0 ? pool_.nodes()[here.parent - 1] : node;
        const bool is_mirrored = !view_.has_usual_winding(here.polygon);
        for (const auto& link : view_.links(here.polygon)) {
            if (!view_.has_target(link) || view_.key(link) == parent.ref) continue;
            Node* next = pool_.find(view_.key(link));
            if (next != nullptr && next->payload.total == Nodes::closed) continue;
            const Polygon beyond = next != nullptr ? next->payload.polygon : view_.beyond(link);
            if (next == nullptr) {
                next = view_.passes(beyond) ? add(view_.key(link)) : nullptr;
                if (next == nullptr) continue;
                const bool is_dead_end =
                    goal != nullptr && next->ref != goal->key && leads_only_to(beyond, node.ref);
                next->payload.polygon = beyond;
                next->payload.parent = pool_.index_of(&node);
                next->payload.total = is_dead_end ? Nodes::closed : std::numeric_limits<float>::infinity();
                if (is_dead_end) continue;
            }

            const Portal portal = ends_of(view_.portal(here.polygon, link), is_mirrored);
            const float price =
                price_(here.polygon, parent.payload.polygon, beyond, here.crossing.point, portal);
            // A line bends where its price changes, so it starts afresh there.
            Wedge wedge = std::abs(price - here.wedge.price) <= 0.001F * price
                              ? here.wedge
                              : Wedge::open_at(here.crossing.point, here.crossing.cost, price);
            wedge.pass(here.entry, portal);
            const auto aim = guide_.aim(beyond, portal);
            const Wedge::Crossing crossing = wedge.cross(portal, aim.point);
            const float rest =
                goal != nullptr && next->ref == goal->key
                    ? price_(beyond, here.polygon, beyond, crossing.point, Portal{goal->end, goal->end}) *
                          length_between(crossing.point, goal->end)
                    : aim.rest_from(crossing.point);
            const float total = std::min(std::numeric_limits<float>::max(), std::abs(crossing.cost + rest));
            if (!(total < next->payload.total)) continue;
            if (view_.is_off_mesh(beyond) || view_.is_off_mesh(here.polygon)) wedge.price = no_price;
            next->payload = {beyond, wedge, portal, crossing, total, pool_.index_of(&node)};
            put(entry_of(*next));
        }
    }

    bool leads_only_to(Polygon polygon, Key back) const noexcept {
        for (const auto& link : view_.links(polygon))
            if (view_.key(link) != back) return false;
        return true;
    }

    static Portal ends_of(const ExactPortal& exact, bool is_mirrored) noexcept {
        Portal ends{exact.a, exact.b};
        if (exact.from != 0)
            ends.left = point_between(exact.a, exact.b, static_cast<float>(exact.from) * (1.0F / edge_steps));
        if (exact.to != edge_steps)
            ends.right = point_between(exact.a, exact.b, static_cast<float>(exact.to) * (1.0F / edge_steps));
        return is_mirrored ? Portal{ends.right, ends.left} : ends;
    }

    Node* add(Key key) noexcept {
        ran_out_ |= pool_.size() == max_nodes_;
        return pool_.size() == max_nodes_ ? nullptr : pool_.get(key);
    }

    std::uint64_t entry_of(const Node& node) const noexcept {
        return std::uint64_t{bits_as<std::uint32_t>(node.payload.total)} << 32 | pool_.index_of(&node);
    }
    Node& node_of(std::uint64_t entry) const noexcept {
        return pool_.nodes()[static_cast<std::uint32_t>(entry) - 1];
    }

    /// The least of an expansion's entries is often due next, and then never sees the heap.
    void put(std::uint64_t entry) noexcept {
        if (entry < held_) std::swap(entry, held_);
        if (entry == none) return;
        if (size_ == 2 * pool_.capacity()) [[unlikely]] {
            const auto is_outdated = [this](std::uint64_t each) { return entry_of(node_of(each)) != each; };
            size_ = static_cast<std::size_t>(std::remove_if(heap_, heap_ + size_, is_outdated) - heap_);
            std::make_heap(heap_, heap_ + size_, std::greater());
        }
        lift(size_++, entry);
    }

    void lift(std::size_t place, std::uint64_t entry) noexcept {
        for (; place > 0 && entry < heap_[(place - 1) / 2]; place = (place - 1) / 2)
            heap_[place] = heap_[(place - 1) / 2];
        heap_[place] = entry;
    }

    Node* take() noexcept {
        while (held_ != none || size_ > 0) {
            std::uint64_t least = std::exchange(held_, none);
            if (size_ > 0 && heap_[0] < least) {
                const std::uint64_t sinking = least != none ? least : heap_[--size_];
                least = heap_[0];
                // The hole goes to the bottom, which takes no branch that is hard to foresee.
                std::size_t hole = 0;
                for (std::size_t child = 1; child < size_; child = 2 * hole + 1) {
                    child += heap_[std::min(child + 1, size_ - 1)] < heap_[child] ? 1 : 0;
                    heap_[std::exchange(hole, child)] = heap_[child];
                }
                lift(hole, sinking);
            }
            if (entry_of(node_of(least)) == least) return &node_of(least);
        }
        return nullptr;
    }

    const View& view_;
    typename Nodes::Pool& pool_;
    std::uint64_t* heap_;
    std::size_t size_ = 0;
    std::uint64_t held_ = none;
    std::size_t max_nodes_;
    bool ran_out_ = false;
    const Price& price_;
    const Guide& guide_;
};

struct StraightAim {
    Vec3 point;
    float price;

    float rest_from(const Vec3& from) const noexcept { return price * length_between(from, point); }
};

/// By the straight line to the end, at the lowest price.
struct StraightGuide {
    /// To overrate it a little spares many nodes that tie, and lengthens a path by no more than that.
    static constexpr float weight = 1.03F;

    Vec3 end;
    float least_price;

    StraightAim aim(const auto& /*polygon*/, const Portal& /*portal*/) const noexcept {
        return {end, weight * least_price};
    }
};

/// Of the polygons that a search has met. The older of two that tie.
template <MeshView View, class Node>
VICINITY_APART const Node& nearest_node(std::span<Node> nodes, const Vec3& end) noexcept {
    const Node* nearest = nodes.data();
    double least = std::numeric_limits<double>::infinity();
    for (const Node& node : nodes) {
        const auto corners = View::outline(node.payload.polygon);
        Space box;
        for (std::size_t i = 0; i < corners.size(); ++i) box.include(corners[i]);
        if (box.gap_squared(end) >= least) continue;
        const double level =
            is_over(corners, end) ? 0 : nearest_on_outline(corners, spot_of(end)).distance_squared;
        const double rise = box.y.gap(end.y);
        if (level + rise * rise < least) nearest = &node;
        least = std::min(least, level + rise * rise);
    }
    return *nearest;
}

template <MeshView View>
Vec3 moved_onto(typename View::Polygon polygon, const Vec3& point) noexcept {
    const auto corners = View::outline(polygon);
    if (is_over(corners, point)) return point;
    const OutlinePoint nearest = nearest_on_outline(corners, spot_of(point));
    return nearest.edge.point_at(nearest.share);
}

/// The arguments must be valid.
template <MeshView View, class Nodes, class Price, class Guide, class Ref>
Path seek_path(const View& view, typename View::Polygon start, typename View::Polygon goal, const Vec3& from,
               const Price& price, const Guide& guide, Nodes& nodes, std::size_t max_nodes,
               std::span<Ref> corridor) {
    WedgeSearch search(view, nodes, max_nodes, price, guide);
    const typename decltype(search)::Goal sought{view.key(goal), moved_onto<View>(goal, guide.end)};
    const auto* const found = search.run(start, moved_onto<View>(start, from), &sought);
    const auto* const last = found != nullptr ? found : &nearest_node<View>(nodes.reached.nodes(), guide.end);

    std::size_t length = 0;
    for (const auto* node = last; node != nullptr; node = nodes.reached.at(node->payload.parent)) ++length;
    std::size_t place = length;
    for (const auto* node = last; node != nullptr; node = nodes.reached.at(node->payload.parent))
        if (--place < corridor.size()) corridor[place] = static_cast<Ref>(view.ref(node->payload.polygon));
    const bool is_cut_short = length > corridor.size();
    return {std::min(length, corridor.size()),
            search.ran_out() ? Status::out_of_nodes
            : is_cut_short   ? Status::buffer_too_small
                             : Status::ok,
            found == nullptr, is_cut_short, PolyRef{view.ref(last->payload.polygon)}};
}

}  // namespace vicinity::detail
