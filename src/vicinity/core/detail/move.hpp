#pragma once

#include <limits>

#include "vicinity/core/detail/flood.hpp"
#include "vicinity/core/detail/height.hpp"
#include "vicinity/core/detail/outline.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// The point of a passage's seam that is nearest to `spot`. A seam is a rectangle along x and z.
inline Spot nearest_in_seam(Spot on_edge, const Stretch& passage, Spot spot) noexcept {
    const auto across = [](double edge, double width, double wanted) {
        return std::clamp(wanted, std::min(edge, edge + width), std::max(edge, edge + width));
    };
    return {across(on_edge.x, passage.seam_x, spot.x), across(on_edge.z, passage.seam_z, spot.z)};
}

/// Detour's disc for a move: its diameter is the distance, height included, which lets a move take the
/// stairs.
struct MoveDisc {
    MoveDisc(Spot start, float start_y, const Vec3& to, double margin) noexcept {
        const Spot level = spot_of(to) - start;
        const double rise = double{to.y} - start_y;
        const double radius = std::sqrt(dot(level, level) + rise * rise) / 2 + margin;
        middle = {start.x + level.x / 2, start.z + level.z / 2};
        radius_squared = radius * radius;
    }

    static constexpr double detours_margin = 0.001;

    Spot middle;
    double radius_squared;
};

/// One move that leaves its start polygon: breadth first, with the pool as its queue.
template <MeshView View, class Scratch>
class MoveSearch {
public:
    /// It goes no farther than a chain of `longest` polygons.
    MoveSearch(const View& view, const typename View::Ring& first, const Vec3& from, const Vec3& to,
               std::size_t longest, Scratch& scratch) noexcept
        : view_(view),
          reached_(scratch.reached),
          to_(copy_of(to)),
          longest_(longest),
          rounding_(rounding_among(first)),
          // A start on an opening must touch it, and one at a corner all that meet there, however tiles have
          // rounded them. Near the origin Detour's margin does that, if the tolerance allows as much.
          disc_(spot_on(first, from, view.tolerance()).value_or(spot_of(from)), from.y, to,
                std::max(std::min(MoveDisc::detours_margin, view.tolerance() / 2.0), 1.5 * rounding_)) {}

    template <class Ref>
    Move run(typename View::Polygon start, std::span<Ref> visited) {
        reached_.clear();
        reached_.get(view_.key(start))->payload.polygon = start;
        std::uint32_t next = 1;
        for (std::size_t chain = 1; next <= reached_.size() && !has_arrived_; ++chain) {
            for (const std::size_t last = reached_.size(); next <= last && !has_arrived_; ++next)
                visit(next, chain < longest_);
        }

        std::size_t length = 0;
        for (std::uint32_t index = holder_; index != 0; index = at(index).parent) ++length;
        std::size_t place = length;
        for (std::uint32_t index = holder_; index != 0; index = at(index).parent) {
            if (--place < visited.size()) visited[place] = Ref{view_.ref(at(index).polygon)};
        }
        const bool is_cut_short = length > visited.size() && !visited.empty();
        const Status status = has_lost_any_ && !has_arrived_ ? Status::out_of_nodes
                              : is_cut_short                 ? Status::buffer_too_small
                                                             : Status::ok;
        return {has_arrived_ ? to_ : position_, PolyRef{view_.ref(at(holder_).polygon)},
                std::min(length, visited.size()), status, is_cut_short};
    }

private:
    using Passage = typename Outline<View>::Passage;

    auto& at(std::uint32_t index) noexcept { return reached_.nodes()[index - 1].payload; }

    void visit(std::uint32_t index, bool may_go_on) {
        const Outline<View> outline(view_, at(index).polygon);
        if (index != 1 && holds(outline.corners(), to_)) return arrive(index);
        const OutlinePoint nearest = nearest_on_outline(outline.corners(), spot_of(to_));
        if (is_nearer(nearest.distance_squared))
            settle(index, nearest.edge.point_at(nearest.share), nearest.distance_squared);

        const unsigned near =
            EdgeBounds(outline.corners(), {disc_.middle.x, disc_.middle.z}).within(reach_of_seams());
        outline.for_each_side(
            near & ~outline.unlinked_edges(), [&](const typename Outline<View>::Side& edge) {
                if (edge.nearest_to(disc_.middle).distance_squared > reach_of_seams()) return;
                outline.for_each_passage(edge, [&](const Passage& passage) {
                    if (passage.seam_x != 0 || passage.seam_z != 0) try_seam(index, outline, edge, passage);
                    if (may_go_on &&
                        edge.nearest_to(disc_.middle, passage.from, passage.to).distance_squared <=
                            disc_.radius_squared)
                        enter(index, passage);
                });
            });
    }

    /// A goal on a wall, as findNearestPoly gives them, is a rounding outside half the time. It must not lose
    /// to a later floor that holds it, but lies farther from its height by more than a step.
    VICINITY_RARE std::uint32_t floor_of_end(std::uint32_t later) noexcept {
        const auto rise_to = [this](std::uint32_t index) {
            return std::abs(height_at<View>(at(index).polygon, spot_of(to_)) - to_.y);
        };
        const auto rim = at(holder_).polygon;
        return !view_.is_off_mesh(rim) && rise_to(holder_) + view_.climb(rim) < rise_to(later) ? holder_
                                                                                               : later;
    }

    /// A seam may be in the disc while its edge is not.
    double reach_of_seams() const noexcept {
        return 2 * (disc_.radius_squared + border_slack * border_slack);
    }

    void try_seam(std::uint32_t index, const Outline<View>& outline, const Edge& edge,
                  const Passage& passage) noexcept {
        const EdgePoint on_edge = edge.nearest_to(spot_of(to_), passage.from, passage.to);
        const Spot nearest = nearest_in_seam(edge.spot_at(on_edge.share), passage, spot_of(to_));
        const Spot gap = spot_of(to_) - nearest;
        const double width_squared = passage.seam_x * passage.seam_x + passage.seam_z * passage.seam_z;
        if (dot(gap, gap) <= 0x1p-20 * width_squared) return arrive(index);
        // Where seams cross, four corners are one. Each seam covers its half of the hole between them, unless
        // a later polygon holds the end.
        const double tolerance = outline.tolerance();
        if (on_edge.distance_squared <= tolerance * tolerance && dot(gap, gap) <= 0.25 * width_squared &&
            is_nearer(0))
            return settle(index, to_, 0);
        if (!is_nearer(dot(gap, gap))) return;
        settle(index, {rounded(nearest.x), edge.point_at(on_edge.share).y, rounded(nearest.z)},
               dot(gap, gap));
    }

    void enter(std::uint32_t parent, const Passage& passage) noexcept {
        const std::size_t known = reached_.size();
        auto* const node = reached_.get(view_.key(passage.target));
        has_lost_any_ |= node == nullptr;
        if (reached_.size() != known) node->payload = {passage.target, 0, parent, 0};
    }

    bool is_nearer(double distance_squared) const noexcept {
        return !has_arrived_ && distance_squared < to_beat_squared_;
    }

    void settle(std::uint32_t index, const Vec3& position, double distance_squared) noexcept {
        holder_ = index;
        position_ = position;
        // The next must be nearer by more than rounding, so that of polygons that tie, the first wins.
        const double to_beat =
            std::max(0.0, std::sqrt(distance_squared) * (1 - 0x1p-35) - 0x1p-19 * rounding_);
        to_beat_squared_ = to_beat * to_beat;
    }

    void arrive(std::uint32_t index) noexcept {
        holder_ = to_beat_squared_ <= rounding_ * rounding_ ? floor_of_end(index) : index;
        has_arrived_ = true;
    }

    const View& view_;
    typename Scratch::Pool& reached_;
    Vec3 to_;
    std::size_t longest_;
    double rounding_;
    MoveDisc disc_;

    std::uint32_t holder_ = 1;
    Vec3 position_{};
    double to_beat_squared_ = std::numeric_limits<double>::infinity();
    bool has_arrived_ = false;
    bool has_lost_any_ = false;
};

template <MeshView View, class Ref, class Scratch>
VICINITY_APART VICINITY_FLATTEN Move search_for_move(const View& view, typename View::Polygon start,
                                                     const Vec3& from, const Vec3& to, std::span<Ref> visited,
                                                     std::size_t longest, Scratch& scratch) {
    return MoveSearch<View, Scratch>(view, view.outline(start), from, to, longest, scratch)
        .run(start, visited);
}

/// Most moves end in their own polygon, and need no search. On a connection, as on any rim, the result takes
/// the edge's height.
template <MeshView View>
VICINITY_INLINE bool ends_within(const View& view, typename View::Polygon start, const Vec3& to) noexcept {
    return holds(view.outline(start), to) && !view.is_off_mesh(start);
}

}  // namespace vicinity::detail
