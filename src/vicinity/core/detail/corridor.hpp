#pragma once

#include <limits>
#include <utility>

#include "vicinity/core/detail/mesh_view.hpp"
#include "vicinity/core/detail/plane.hpp"
#include "vicinity/core/walking_results.hpp"

namespace vicinity::detail {

/// The point itself if the polygon holds it, and otherwise the nearest of its outline.
inline Vec3 nearest_of(Corners corners, const Vec3& point) noexcept {
    if (holds(corners, point)) return point;
    const OutlinePoint nearest = nearest_on_outline(corners, spot_of(point));
    return nearest.edge.point_at(nearest.share);
}

/// A list of polygons, read as the gates that a path must pass. Each is worked out when it is asked for,
/// since a crowd wants only the first few corners of a long corridor.
template <MeshView View, class Ref>
class Corridor {
public:
    using Polygon = typename View::Polygon;

    struct Place {
        std::size_t index;
        Polygon polygon;
        bool is_mirrored;  ///< whether the last polygon that was wide enough to tell is wound against Detour
    };

    enum class Kind : std::uint8_t { opening, onto_connection, off_connection, end, broken };

    /// The way out of a place. But for an opening, it is one point.
    struct Gate {
        Edge ends;  ///< from left to right
        Kind kind;
        bool changes_area;
        bool is_on_border;
        Place beyond;  ///< at the end or a break, the place itself
    };

    Corridor(const View& view, std::span<const Ref> refs, const Vec3& end) noexcept
        : view_(view), refs_(refs), end_(end) {}

    typename View::Ref ref_at(std::size_t index) const noexcept {
        return static_cast<typename View::Ref>(refs_[index]);
    }

    const Vec3& end() const noexcept { return end_; }

    /// The farthest that two linked edges have lain apart so far.
    double widest_seam() const noexcept { return widest_seam_; }

    /// Each turn looks at the gates after it again, so the last few are kept. This one is, until the next
    /// call.
    const Gate& gate_of(const Place& place) noexcept {
        Gate& gate = kept_[place.index % kept_.size()];
        if (std::exchange(indices_[place.index % kept_.size()], place.index + 1) != place.index + 1)
            gate = work_out(place);
        return gate;
    }

private:
    Gate work_out(const Place& place) noexcept {
        std::array<Vec3, max_corners> room;
        const Corners corners = view_.outline(place.polygon, room);
        const bool is_last = place.index + 1 == refs_.size();
        const auto* const link =
            is_last ? nullptr : first_link(view_, place.polygon, ref_at(place.index + 1));
        // Detour may leave links to a tile that has gone.
        if (link == nullptr || (link->side != Tile::no_side && !view_.contains(view_.target(*link))))
            return last_gate(place, corners, is_last ? Kind::end : Kind::broken);

        Place beyond{place.index + 1, view_.beyond(*link), place.is_mirrored};
        if (view_.is_off_mesh(beyond.polygon)) {
            const auto* const back = first_link(view_, beyond.polygon, ref_at(place.index));
            if (back == nullptr) return last_gate(place, corners, Kind::broken);
            const Vec3 landing = view_.opening(beyond.polygon, *back).a;
            return {{landing, landing}, Kind::onto_connection, false, false, beyond};
        }
        if (view_.is_off_mesh(place.polygon)) {
            const Vec3 landing = view_.opening(place.polygon, *link).a;
            return {{landing, landing}, Kind::off_connection, false, false, beyond};
        }

        Edge ends = link->side == Tile::no_side ? edge_of(corners, link->edge)
                                                : across_border(place.polygon, corners, *link);
        // Rounding may have turned a sliver over.
        const double area = twice_area(corners);
        if ((area > 0) != place.is_mirrored && !is_sliver(corners)) beyond.is_mirrored = area > 0;
        if (beyond.is_mirrored) std::swap(ends.a, ends.b);
        return {ends, Kind::opening, view_.area(place.polygon) != view_.area(beyond.polygon),
                link->side != Tile::no_side, beyond};
    }

    Gate last_gate(const Place& place, Corners corners, Kind kind) const noexcept {
        const Vec3 end = nearest_of(corners, end_);
        return {{end, end}, kind, false, false, place};
    }

    /// A link through a corner opens nothing, but findPath takes it; then only its limits are left to go by.
    VICINITY_APART Edge across_border(Polygon polygon, Corners corners,
                                      const typename View::Link& first) noexcept {
        for (const auto& link : view_.links(polygon).from(first)) {
            if (view_.target(link) != view_.target(first)) continue;
            const Opening limits = view_.opening(polygon, link);
            double least = std::numeric_limits<double>::infinity();
            std::optional<Stretch> meant;
            view_.for_each_stretch(polygon, link, view_.beyond(link), [&](const Stretch& stretch) {
                const double misfit = std::abs(stretch.from * edge_steps - limits.from) +
                                      std::abs(stretch.to * edge_steps - limits.to);
                if (misfit < least) meant = stretch;
                least = std::min(least, misfit);
            });
            if (!meant) continue;
            widest_seam_ = std::max(widest_seam_, meant->apart);
            const Edge edge = edge_of(corners, link.edge);
            return {edge.point_at(meant->from), edge.point_at(meant->to)};
        }
        const Opening limits = view_.opening(polygon, first);
        return {limits.point_at(limits.from), limits.point_at(limits.to)};
    }

    const View& view_;
    std::span<const Ref> refs_;
    Vec3 end_;
    double widest_seam_ = 0;
    std::array<Gate, 16> kept_;
    std::array<std::size_t, 16> indices_{};  ///< from 1
};

}  // namespace vicinity::detail
