#pragma once

#include <cmath>

#include "vicinity/core/detail/passages.hpp"
#include "vicinity/core/detail/plane.hpp"

namespace vicinity::detail {

/// A polygon's outline as openings and walls. Every query that walks learns of them, and of seams, from here.
template <MeshView View>
class Outline {
public:
    using Polygon = typename View::Polygon;

    using Passage = detail::Passage<Polygon>;

    VICINITY_INLINE Outline(const View& view, Polygon polygon) noexcept
        : view_(view),
          polygon_(polygon),
          corners_(view.outline(polygon)),
          linked_(view.linked_edges(polygon)) {}

    const typename View::Ring& corners() const noexcept { return corners_; }
    float tolerance() const noexcept { return tolerance_among(corners_, view_.tolerance()); }

    /// A bit for each edge that is all wall, whatever the filter; and for none that is not.
    unsigned unlinked_edges() const noexcept { return ~linked_.bits; }

    struct Side : Edge {
        std::size_t index;
    };

    /// Calls `visit(side)` for a set of edges in Detour's order, which starts with the one that ends at
    /// corner 0.
    template <class Visit>
    VICINITY_INLINE void for_each_side(unsigned edges, Visit visit) const {
        for_each_edge(edges, corners_.size(), [&](std::size_t i) {
            const Edge edge = edge_of(corners_, i);
            visit(Side{{copy_of(edge.a), copy_of(edge.b)}, i});
        });
    }
    unsigned all_edges() const noexcept { return (1U << corners_.size()) - 1; }

    /// Null if it has none.
    const typename View::Link* first_link(const Side& side) const noexcept {
        return is_linked(side) ? linked_.first_link(side.index) : nullptr;
    }

    /// Calls `visit(passage)` for each of a side, in link order.
    template <class Visit>
    void for_each_passage(const Side& side, Visit visit) const {
        if (!is_linked(side)) return;
        if (const EdgeKind kind = view_.edge_kind(polygon_, side.index);
            kind == EdgeKind::inner || kind == EdgeKind::border) {
            const Polygon target = view_.beyond(polygon_, side.index);
            if (view_.is_open(target)) visit(Passage{whole_edge, target});
            return;
        }
        for_each_passage_of(view_, polygon_, side.index,
                            view_.links(polygon_).from(*linked_.first_link(side.index)), visit);
    }

    /// Calls `on_opening(from, to, target)` and `on_wall(from, to)` along an edge. As in Detour, each opening
    /// comes before the wall that leads up to it. It may leave out parts that lie outside `wanted`.
    template <class OnOpening, class OnWall>
    VICINITY_INLINE void for_each_part(const Side& side, OnOpening on_opening, OnWall on_wall,
                                       Shares wanted = {0, 1}) const {
        if (is_linked(side)) {
            Polygon target = polygon_;
            if (!find_beyond_whole(side.index, target)) {
                if (for_each_part_of_open_edge(side, on_opening, on_wall, wanted)) return;
            } else if (view_.is_open(target)) {
                return on_opening(0.0, 1.0, target);
            }
        }
        if (!same_place(side.a, side.b)) on_wall(0.0, 1.0);
    }

    /// Whether this share of the edge is shorter than the tolerance.
    bool is_short(const Edge& edge, double share) const noexcept {
        const double least = tolerance();
        return share * share * dot(edge.span(), edge.span()) < least * least;
    }

private:
    bool is_linked(const Side& side) const noexcept { return (linked_.bits >> side.index & 1) != 0; }

    /// The polygon that all of a linked edge leads to. False unless that is quickly told.
    bool find_beyond_whole(std::size_t edge, Polygon& target) const noexcept {
        if constexpr (View::prepares_edges) {
            if (view_.edge_kind(polygon_, edge) == EdgeKind::unknown) return false;
            target = view_.beyond(polygon_, edge);
            return true;
        } else {
            const auto& link = *linked_.first_link(edge);
            if (!linked_.has_one_link(edge) || !view_.has_target(link)) return false;
            target = view_.beyond(link);
            return view_.opens_whole_edge(polygon_, link, target);
        }
    }

    /// False, with nothing done, if no part is open.
    template <class OnOpening, class OnWall>
    VICINITY_INLINE bool for_each_part_of_open_edge(const Side& side, OnOpening on_opening, OnWall on_wall,
                                                    Shares wanted) const {
        OrderedPassages<View> passages(view_, polygon_, side.index, wanted.from);
        const auto* passage = passages.next();
        double covered = passages.covered_before();
        if (passage == nullptr && covered < 0) return false;
        for (covered = std::max(covered, 0.0);; passage = passages.next()) {
            if (passage != nullptr) on_opening(passage->from, passage->to, passage->target);
            const double next = passage != nullptr ? passage->from : 1;
            if (next > covered && !is_short(side, next - covered)) on_wall(covered, next);
            if (passage == nullptr || next > wanted.to) return true;
            covered = std::max(covered, passage->to);
        }
    }

    const View& view_;
    Polygon polygon_;
    typename View::Ring corners_;
    typename View::LinkedEdges linked_;
};

}  // namespace vicinity::detail
