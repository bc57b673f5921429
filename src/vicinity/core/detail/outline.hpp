#pragma once

#include <array>
#include <cmath>

#include "vicinity/core/detail/function_ref.hpp"
#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"

namespace vicinity::detail {

/// A polygon's outline as openings and walls. Every query that walks learns of them, and of seams, from here.
template <MeshView View>
class Outline {
public:
    using Polygon = typename View::Polygon;

    /// An open opening.
    struct Passage : Stretch {
        Polygon target;
    };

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
        for_each_edge(edges, corners_.size(), [&](std::size_t i) { visit(Side{edge_of(corners_, i), i}); });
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
        for (const auto& link : view_.links(polygon_).from(*linked_.first_link(side.index))) {
            if (link.edge != side.index || !view_.has_target(link)) continue;
            const Polygon target = view_.beyond(link);
            if (!view_.is_open(target)) continue;
            if (link.side == Tile::no_side) return visit(Passage{whole_edge, target});
            view_.for_each_stretch(polygon_, link, target,
                                   [&](const Stretch& stretch) { visit(Passage{stretch, target}); });
        }
    }

    /// Calls `on_opening(from, to, target)` and `on_wall(from, to)` along an edge. As in Detour, each opening
    /// comes before the wall that leads up to it.
    template <class OnOpening, class OnWall>
    VICINITY_INLINE void for_each_part(const Side& side, OnOpening on_opening, OnWall on_wall) const {
        if (is_linked(side)) {
            const std::optional<Polygon> target = beyond_whole_edge(side);
            if (target && view_.is_open(*target)) return on_opening(0.0, 1.0, *target);
            if (!target && for_each_part_of_open_edge(side, on_opening, on_wall)) return;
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

    /// The polygon that all of a linked edge leads to, if that is quickly told.
    std::optional<Polygon> beyond_whole_edge(const Side& side) const noexcept {
        if (view_.edge_kind(polygon_, side.index) != EdgeKind::unknown)
            return view_.beyond(polygon_, side.index);
        if (!linked_.has_one_link(side.index)) return std::nullopt;
        const auto& link = *linked_.first_link(side.index);
        if (!view_.has_target(link)) return std::nullopt;
        const Polygon target = view_.beyond(link);
        if (link.side != Tile::no_side && !view_.seam_of_whole_edge(polygon_, link, target))
            return std::nullopt;
        return target;
    }

    /// False, with nothing done, if no part is open.
    VICINITY_APART VICINITY_FLATTEN bool for_each_part_of_open_edge(
        const Side& side, FunctionRef<void(double, double, Polygon)> on_opening,
        FunctionRef<void(double, double)> on_wall) const {
        double covered = -1;
        const auto add_remnant = [&](double from, double to) {
            if (to > from && !is_short(side, to - from)) on_wall(from, to);
        };
        for_each_passage_in_order(side, [&](const Passage& passage) {
            on_opening(passage.from, passage.to, passage.target);
            add_remnant(std::max(covered, 0.0), passage.from);
            covered = std::max(covered, passage.to);
        });
        if (covered >= 0) add_remnant(covered, 1);
        return covered >= 0;
    }

    /// By their starts. An edge may have any number, so they are sorted a batch at a time.
    template <class Visit>
    void for_each_passage_in_order(const Side& side, Visit visit) const {
        struct Numbered {
            Passage passage;
            std::size_t number;
            bool operator<(const Numbered& other) const noexcept {
                return passage.from < other.passage.from ||
                       (passage.from == other.passage.from && number < other.number);
            }
        };
        std::array<Numbered, 8> batch;
        Numbered last{};
        for (std::size_t done = 0, all = 1; done < all;) {
            std::size_t size = 0;
            all = 0;
            for_each_passage(side, [&](const Passage& passage) {
                const Numbered next{passage, all++};
                if (done != 0 && !(last < next)) return;
                if (size == batch.size() && !(next < batch.back())) return;
                std::size_t place = size < batch.size() ? size++ : size - 1;
                for (; place > 0 && next < batch[place - 1]; --place) batch[place] = batch[place - 1];
                batch[place] = next;
            });
            if (size == 0) return;
            for (std::size_t i = 0; i < size; ++i) visit(batch[i].passage);
            last = batch[size - 1];
            done += size;
        }
    }

    const View& view_;
    Polygon polygon_;
    typename View::Ring corners_;
    typename View::LinkedEdges linked_;
};

}  // namespace vicinity::detail
