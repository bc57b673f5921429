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
    if (holds(corners, point)) return point;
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

    unsigned sure() const noexcept { return less(error_, size_of(area_)); }
    unsigned surely_left() const noexcept { return less(error_, area_); }
    unsigned left_by(Floats4 area) const noexcept { return less(error_ + area, area_); }

private:
    Floats4 area_;
    Floats4 error_;
};

/// A list of polygons, read as the gates that a path must pass. Each is worked out when it is asked for,
/// since a crowd wants only the first few corners of a long corridor.
template <MeshView View, class Ref>
class Corridor {
public:
    using Polygon = typename View::Polygon;

    static constexpr std::size_t gates_kept = 16;

    struct Place {
        std::size_t index;
        Polygon polygon;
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
        Place beyond;  ///< at the end or a break, the place itself
    };

    Corridor(const View& view, std::span<const Ref> refs, Loop loop, const Vec3& end) noexcept
        : view_(view), refs_(refs), loop_(loop), end_(end) {}

    typename View::Ref ref_at(std::size_t index) const noexcept {
        return static_cast<typename View::Ref>(refs_[index + (index > loop_.after ? loop_.length : 0)]);
    }

    const Vec3& end() const noexcept { return end_; }

    /// The farthest that two linked edges have lain apart so far.
    double widest_seam() const noexcept { return widest_seam_; }

    /// Each turn looks at the gates after it again, so the last few are kept. This one is, until one is asked
    /// for that is not the next.
    const Gate& gate_of(const Place& place) noexcept {
        const std::size_t slot = place.index % kept_.size();
        if (indices_[slot] != place.index + 1) keep(place, nullptr);
        return kept_[slot];
    }

    const Gate& gate_after(const Gate& passed) noexcept {
        const std::size_t slot = passed.beyond.index % kept_.size();
        if (indices_[slot] != passed.beyond.index + 1) keep(passed.beyond, &passed);
        return kept_[slot];
    }

private:
    VICINITY_APART VICINITY_FLATTEN void keep(const Place& place, const Gate* passed) noexcept {
        indices_[place.index % kept_.size()] = place.index + 1;
        Gate& gate = kept_[place.index % kept_.size()];
        work_out(place, gate);
        gate.new_ends = passed != nullptr ? new_ends_of(gate, passed->flat) : std::uint8_t{in_doubt};
    }

    std::uint8_t new_ends_of(const Gate& gate, Floats4 passed) const noexcept {
        const Floats4 first = pick<0, 1, 0, 1>(passed, passed);
        const Floats4 line = pick<2, 3, 2, 3>(passed, passed) - first;
        const Turns turns(line, gate.flat - first);
        const unsigned differs = less(passed, gate.flat) | less(gate.flat, passed);
        const unsigned new_ends = ((differs & 3) + 3) / 4 | ((differs >> 2) + 3) / 4 * 2;
        // A gate that lies within a seam of the last may lead back.
        const Floats4 blur = size_of(passed) * four_of(relative_error) +
                             four_of(static_cast<float>(widest_seam_ + border_slack));
        const Floats4 sizes = size_of(line);
        const Floats4 area = (blur + pick<1, 0, 3, 2>(blur, blur)) * (sizes + pick<1, 0, 3, 2>(sizes, sizes));
        const unsigned is_near = unsigned{(turns.left_by(area + pick<2, 3, 0, 1>(area, area)) & 3) == 0};
        const unsigned doubts = (new_ends & ~turns.surely_left()) | is_near;
        return static_cast<std::uint8_t>(new_ends | unsigned{doubts != 0} * in_doubt);
    }

    void work_out(const Place& place, Gate& gate) noexcept {
        const auto corners = view_.outline(place.polygon);
        if (place.index + 1 + loop_.length == refs_.size()) return make_last(gate, place, Kind::end);
        const auto* const link = first_link(view_, place.polygon, ref_at(place.index + 1));
        // Detour may leave links to a tile that has gone.
        const auto next = link == nullptr ? std::nullopt : view_.find_beyond(*link);
        if (!next) return make_last(gate, place, Kind::broken);

        gate.beyond = {place.index + 1, *next, place.is_mirrored};
        if (view_.is_off_mesh(*next) || view_.is_off_mesh(place.polygon))
            return make_for_connection(gate, place, *link);

        Edge ends = edge_of(corners, link->edge);
        gate.is_on_border = link->side != Tile::no_side;
        if (unsigned{gate.is_on_border} &
            unsigned{view_.edge_kind(place.polygon, link->edge) != EdgeKind::border}) {
            const std::optional<double> seam = view_.seam_of_whole_edge(place.polygon, *link, *next);
            if (seam) widest_seam_ = std::max(widest_seam_, *seam);
            if (!seam) ends = across_border(place.polygon, *link, *next);
        }
        // Rounding may have turned a sliver over.
        const bool is_mirrored = !view_.is_plainly_wound(place.polygon) && twice_area(corners) > 0;
        if (is_mirrored != place.is_mirrored && !is_sliver(corners)) [[unlikely]]
            gate.beyond.is_mirrored = !place.is_mirrored;
        if (gate.beyond.is_mirrored) [[unlikely]]
            std::swap(ends.a, ends.b);
        gate.changes_area = view_.area(place.polygon) != view_.area(*next);
        set_ends(gate, Kind::opening, ends);
    }

    VICINITY_APART void make_for_connection(Gate& gate, const Place& place,
                                            const typename View::Link& link) const noexcept {
        const Polygon next = gate.beyond.polygon;
        if (!view_.is_off_mesh(next))
            return make_point(gate, Kind::off_connection, view_.portal(place.polygon, link).a);
        const auto* const back = first_link(view_, next, ref_at(place.index));
        if (back == nullptr) return make_last(gate, place, Kind::broken);
        make_point(gate, Kind::onto_connection, view_.portal(next, *back).a);
    }

    VICINITY_APART VICINITY_FLATTEN void make_last(Gate& gate, const Place& place, Kind kind) const noexcept {
        gate.beyond = place;
        make_point(gate, kind, nearest_of(view_.outline(place.polygon), end_));
    }

    static void make_point(Gate& gate, Kind kind, const Vec3& point) noexcept {
        gate.changes_area = gate.is_on_border = false;
        set_ends(gate, kind, {point, point});
    }

    static void set_ends(Gate& gate, Kind kind, const Edge& ends) noexcept {
        gate.kind = kind;
        gate.ends = ends;
        gate.flat = Floats4{ends.a.x, ends.a.z, ends.b.x, ends.b.z};
    }

    /// A link through a corner opens nothing, but findPath takes it; then only its limits are left to go by.
    VICINITY_APART VICINITY_FLATTEN Edge across_border(Polygon polygon, const typename View::Link& first,
                                                       Polygon next) noexcept {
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
            widest_seam_ = std::max(widest_seam_, meant->apart);
            return edge_of(view_.outline(polygon), link.edge).part(meant->from, meant->to);
        }
        const auto [left, right] = view_.portal(polygon, first).ends();
        return {left, right};
    }

    const View& view_;
    std::span<const Ref> refs_;
    Loop loop_;
    Vec3 end_;
    double widest_seam_ = 0;
    std::array<Gate, gates_kept> kept_;
    std::array<std::size_t, gates_kept> indices_{};  ///< from 1
};

}  // namespace vicinity::detail
