#pragma once

#include <array>
#include <cmath>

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

    Outline(const View& view, Polygon polygon) noexcept
        : view_(view), polygon_(polygon), corners_(view.outline(polygon, room_)) {}
    Outline(const Outline&) = delete;
    Outline& operator=(const Outline&) = delete;

    Corners corners() const noexcept { return corners_; }
    float tolerance() const noexcept { return pair_tolerance(corners_, {}, view_.tolerance()); }

    /// An edge, with what a first look at the links tells of it.
    struct Side : Edge {
        std::size_t index;
        const typename View::Link* first_link;  ///< null if it has none
    };

    /// Calls `visit(side)` in Detour's order, which starts with the edge that ends at corner 0.
    template <class Visit>
    void for_each_side(Visit visit) const noexcept {
        // The last place takes the links to connections.
        std::array<const typename View::Link*, max_corners + 1> first_links{};
        for (const auto& link : view_.links(polygon_)) {
            auto& first = first_links[std::min<std::size_t>(link.edge, max_corners)];
            first = first == nullptr && !view_.is_off_mesh(polygon_) ? &link : first;
        }
        for (std::size_t next = 0, index = corners_.size() - 1; next < corners_.size(); index = next++)
            visit(Side{{corners_[index], corners_[next]}, index, first_links[index]});
    }

    /// Calls `visit(passage)` for each of a side, in link order.
    template <class Visit>
    void for_each_passage(const Side& side, Visit visit) const noexcept {
        if (side.first_link == nullptr) return;
        for (const auto& link : view_.links(polygon_).from(*side.first_link)) {
            if (link.edge != side.index || !view_.has_target(link)) continue;
            const Polygon target = view_.beyond(link);
            if (!view_.is_open(target)) continue;
            if (link.side == Tile::no_side) return visit(Passage{whole_edge, target});
            view_.for_each_stretch(polygon_, link, target,
                                   [&](const Stretch& stretch) { visit(Passage{stretch, target}); });
        }
    }

    /// Calls `on_passage(passage)` and `on_wall(from, to)` along an edge. As in Detour, each passage comes
    /// before the wall that leads up to it.
    template <class OnPassage, class OnWall>
    void for_each_part(const Side& side, OnPassage on_passage, OnWall on_wall) const noexcept {
        double covered = -1;
        const auto add_remnant = [&](double from, double to) {
            if (to > from && !is_short(side, to - from)) on_wall(from, to);
        };
        const auto add_passage = [&](const Passage& passage) {
            on_passage(passage);
            add_remnant(std::max(covered, 0.0), passage.from);
            covered = std::max(covered, passage.to);
        };
        if (side.first_link == nullptr || side.first_link->side == Tile::no_side) {
            for_each_passage(side, add_passage);
        } else {
            for_each_passage_in_order(side, add_passage);
        }
        if (covered >= 0) {
            add_remnant(covered, 1);
        } else if (!same_place(side.a, side.b)) {
            on_wall(0.0, 1.0);
        }
    }

    /// Whether this share of the edge is shorter than the tolerance.
    bool is_short(const Edge& edge, double share) const noexcept {
        const double least = tolerance();
        return share * share * dot(edge.span(), edge.span()) < least * least;
    }

private:
    /// By their starts. An edge may have any number, so they are sorted a batch at a time.
    template <class Visit>
    void for_each_passage_in_order(const Side& side, Visit visit) const noexcept {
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
    std::array<Vec3, max_corners> room_;
    Corners corners_;
};

}  // namespace vicinity::detail
