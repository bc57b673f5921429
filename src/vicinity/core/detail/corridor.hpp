#pragma once

#include <limits>
#include <utility>

#include "vicinity/core/detail/corridor_loop.hpp"
#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// The point itself if the polygon holds it, and otherwise the nearest of its outline.
template <class Ring>
VICINITY_INLINE Vec3 nearest_of(const Ring& corners, const Vec3& point) noexcept {
    if (holds(corners, point)) return copy_of(point);
    const OutlinePoint nearest = nearest_on_outline(corners, spot_of(point));
    return nearest.edge.point_at(nearest.share);
}

/// Which way each of two directions in `to` lies from its like in `from`, if rounding leaves no doubt. Each
/// is a difference of floats, as x and z. Bits 0 and 1 are for those pairs, and 2 and 3 for the two the other
/// way round.
class Turns {
public:
    VICINITY_INLINE Turns(Floats4 from, Floats4 to) noexcept {
        const Floats4 like = from * pick<1, 0, 3, 2>(to, to);
        const Floats4 other = from * pick<3, 2, 1, 0>(to, to);
        const Floats4 left = pick<0, 2, 0, 2>(like, other);
        area_ = left - pick<1, 3, 1, 3>(like, other);
        error_ = size_of(left) * four_of(relative_error) + four_of(absolute_error);
    }

    Floats4 areas() const noexcept { return area_; }
    unsigned sure() const noexcept { return less(error_, size_of(area_)); }
    unsigned surely_left() const noexcept { return less(error_, area_); }
    unsigned left_by(Floats4 area) const noexcept { return less(error_ + area, area_); }

private:
    Floats4 area_;
    Floats4 error_;
};

/// A list of polygons, read as the gates that a path must pass. They are worked out a batch at a time,
/// since a crowd wants only the first few corners of a long corridor.
template <MeshView View, class Ref>
class Corridor {
public:
    using Polygon = typename View::Polygon;

    static constexpr std::size_t batch = 8;
    static constexpr std::size_t gates_kept = 4 * batch;

    struct Place {
        std::size_t index;
        bool is_mirrored;  ///< whether the last polygon that was wide enough to tell is wound against Detour
    };

    enum class Kind : std::uint8_t { opening, onto_connection, off_connection, end, broken };

    /// A gate's `new_ends`: those that it does not share with the gate before it, if they surely lie beyond
    /// that.
    enum : std::uint8_t { new_left = 1, new_right = 2, in_doubt = 4 };

    /// The way out of a place. But for an opening, it is one point.
    struct Gate {
        Floats4 flat;  ///< x and z of the two ends
        Edge ends;     ///< from left to right
        Kind kind;
        bool changes_area;
        bool is_on_border;
        std::uint8_t new_ends;
        double seam;   ///< how far the two linked edges lie apart
        Place beyond;  ///< at the end or a break, the place itself
    };

    Corridor(const View& view, std::span<const Ref> refs, Loop loop, const Vec3& end) noexcept
        : view_(view), refs_(refs), loop_(loop), end_(copy_of(end)) {}

    typename View::Ref ref_at(std::size_t index) const noexcept {
        return static_cast<typename View::Ref>(refs_[index + (index > loop_.after ? loop_.length : 0)]);
    }

    const Vec3& end() const noexcept { return end_; }

    /// Of the gates that have been asked for.
    double widest_seam() const noexcept { return widest_seam_; }

    /// Each turn looks at the gates after it again, so the last few are kept. This one is, until one is asked
    /// for that comes before it, or `gates_kept - batch` after.
    const Gate& gate_of(const Place& place) noexcept {
        if (place.index - first_kept_ >= end_of_kept_ - first_kept_)
            keep_from(place.index, place.is_mirrored);
        const Gate& gate = kept_[place.index % gates_kept];
        widest_seam_ = std::max(widest_seam_, gate.seam);
        return gate;
    }

private:
    VICINITY_APART VICINITY_FLATTEN void keep_from(std::size_t index, bool is_mirrored) noexcept {
        if (index != end_of_kept_) first_kept_ = index;
        const std::size_t first = index;
        Polygon polygon = view_.polygon(ref_at(index));
        double widest = widest_kept_;
        for (bool goes_on = true; goes_on && index < first + batch; ++index) {
            Gate& gate = kept_[index % gates_kept];
            gate.seam = 0;
            gate.beyond = {index, is_mirrored};
            gate.new_ends = in_doubt;
            goes_on = work_out(gate, polygon);
            widest = std::max(widest, gate.seam);
            is_mirrored = gate.beyond.is_mirrored;
        }
        widest_kept_ = widest;
        // In a loop of its own, so that neither waits long for its loads.
        for (std::size_t i = std::max(first, first_kept_ + 1); i < index; ++i)
            kept_[i % gates_kept].new_ends =
                new_ends_of(kept_[i % gates_kept], kept_[(i - 1) % gates_kept].flat);
        end_of_kept_ = index;
        first_kept_ = std::max(first_kept_ + gates_kept, index) - gates_kept;
    }

    std::uint8_t new_ends_of(const Gate& gate, Floats4 passed) const noexcept {
        const Floats4 first = pick<0, 1, 0, 1>(passed, passed);
        const Floats4 line = pick<2, 3, 2, 3>(passed, passed) - first;
        const Turns turns(line, gate.flat - first);
        const unsigned differs = less(passed, gate.flat) | less(gate.flat, passed);
        const unsigned new_ends = ((differs & 3) + 3) / 4 | ((differs >> 2) + 3) / 4 * 2;
        // A gate that lies within a seam of the last may lead back.
        const Floats4 blur = size_of(passed) * four_of(relative_error) +
                             four_of(static_cast<float>(widest_kept_ + border_slack));
        const Floats4 sizes = size_of(line);
        const Floats4 area = (blur + pick<1, 0, 3, 2>(blur, blur)) * (sizes + pick<1, 0, 3, 2>(sizes, sizes));
        const unsigned is_near = unsigned{(turns.left_by(area + pick<2, 3, 0, 1>(area, area)) & 3) == 0};
        const unsigned doubts = (new_ends & ~turns.surely_left()) | is_near;
        return static_cast<std::uint8_t>(new_ends | unsigned{doubts != 0} * in_doubt);
    }

    /// Moves `polygon` and the gate's `beyond` on from the place that it leads out of. False if it is the
    /// last.
    bool work_out(Gate& gate, Polygon& polygon) const noexcept {
        const std::size_t index = gate.beyond.index;
        if (index + 1 + loop_.length == refs_.size()) return make_last(gate, polygon, Kind::end);
        // Detour may leave links to a tile that has gone.
        const auto next = view_.find(ref_at(index + 1));
        if (!next) return make_last(gate, polygon, Kind::broken);
        const auto* const link = view_.first_link_to(polygon, *next);
        if (link == nullptr) return make_last(gate, polygon, Kind::broken);

        if (!view_.is_off_mesh(*next) && !view_.is_off_mesh(polygon)) {
            make_opening(gate, polygon, *link, *next);
        } else if (!make_for_connection(gate, polygon, *link, *next)) {
            return make_last(gate, polygon, Kind::broken);
        }
        gate.beyond.index = index + 1;
        polygon = *next;
        return true;
    }

    void make_opening(Gate& gate, Polygon polygon, const typename View::Link& link,
                      Polygon next) const noexcept {
        const auto corners = view_.outline(polygon);
        set_ends(gate, Kind::opening, edge_of(corners, link.edge));
        gate.changes_area = view_.area(polygon) != view_.area(next);
        gate.is_on_border = link.side != Tile::no_side;
        if (unsigned{gate.is_on_border} & unsigned{view_.edge_kind(polygon, link.edge) != EdgeKind::border}) {
            const std::optional<double> seam = view_.seam_of_whole_edge(polygon, link, next);
            if (seam) gate.seam = *seam;
            if (!seam) narrow_to_border(gate, polygon, link, next);
        }
        if (view_.is_plainly_wound(polygon) && !gate.beyond.is_mirrored) [[likely]]
            return;
        // Rounding may have turned a sliver over.
        if (!is_sliver(view_.outline(polygon)))
            gate.beyond.is_mirrored = twice_area(view_.outline(polygon)) > 0;
        if (gate.beyond.is_mirrored) set_ends(gate, Kind::opening, {gate.ends.b, gate.ends.a});
    }

    /// False if the connection has no link back.
    VICINITY_APART bool make_for_connection(Gate& gate, Polygon polygon, const typename View::Link& link,
                                            Polygon next) const noexcept {
        if (!view_.is_off_mesh(next)) {
            make_point(gate, Kind::off_connection, view_.portal(polygon, link).a);
            return true;
        }
        const auto* const back = first_link(view_, next, view_.ref(polygon));
        if (back != nullptr) make_point(gate, Kind::onto_connection, view_.portal(next, *back).a);
        return back != nullptr;
    }

    VICINITY_APART VICINITY_FLATTEN bool make_last(Gate& gate, Polygon polygon, Kind kind) const noexcept {
        make_point(gate, kind, nearest_of(view_.outline(polygon), end_));
        return false;
    }

    static void make_point(Gate& gate, Kind kind, const Vec3& point) noexcept {
        gate.changes_area = gate.is_on_border = false;
        set_ends(gate, kind, {copy_of(point), copy_of(point)});
    }

    static void set_ends(Gate& gate, Kind kind, const Edge& ends) noexcept {
        gate.kind = kind;
        gate.ends = {copy_of(ends.a), copy_of(ends.b)};
        gate.flat = Floats4{ends.a.x, ends.a.z, ends.b.x, ends.b.z};
    }

    /// A link through a corner opens nothing, but findPath takes it; then only its limits are left to go by.
    VICINITY_APART VICINITY_FLATTEN void narrow_to_border(Gate& gate, Polygon polygon,
                                                          const typename View::Link& first,
                                                          Polygon next) const noexcept {
        for (const auto& link : view_.links(polygon).from(first)) {
            if (view_.target(link) != view_.target(first)) continue;
            const auto limits = view_.limits(link);
            double least = std::numeric_limits<double>::infinity();
            std::optional<Stretch> meant;
            view_.for_each_stretch(polygon, link, next, [&](const Stretch& stretch) {
                const double limit_error = std::abs(stretch.from * edge_steps - limits[0]) +
                                           std::abs(stretch.to * edge_steps - limits[1]);
                if (limit_error < least) meant = stretch;
                least = std::min(least, limit_error);
            });
            if (!meant) continue;
            gate.seam = meant->apart;
            return set_ends(gate, Kind::opening,
                            edge_of(view_.outline(polygon), link.edge).part(meant->from, meant->to));
        }
        const auto [left, right] = view_.portal(polygon, first).ends();
        set_ends(gate, Kind::opening, {left, right});
    }

    const View& view_;
    std::span<const Ref> refs_;
    Loop loop_;
    Vec3 end_;
    double widest_seam_ = 0;
    std::array<Gate, gates_kept> kept_;
    double widest_kept_ = 0;
    std::size_t first_kept_ = 0;
    std::size_t end_of_kept_ = 0;
};

}  // namespace vicinity::detail
