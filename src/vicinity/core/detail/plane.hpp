#pragma once

#include <algorithm>
#include <cstddef>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/floats.hpp"

// Points and edges in the xz plane, in doubles, which hold the difference and the square of any floats.
namespace vicinity::detail {

struct Spot {
    double x;
    double z;

    friend bool operator==(Spot, Spot) = default;
    friend Spot operator-(Spot a, Spot b) noexcept { return {a.x - b.x, a.z - b.z}; }
    friend double dot(Spot a, Spot b) noexcept { return a.x * b.x + a.z * b.z; }
    friend double cross(Spot a, Spot b) noexcept { return a.x * b.z - a.z * b.x; }
};

inline Spot spot_of(const Vec3& point) noexcept {
    return {point.x, point.z};
}

/// A point of an edge, and how far it is from another.
struct EdgePoint {
    double share;  ///< 0 at the edge's first corner, and 1 at its second
    double distance_squared;
};

struct Edge {
    Vec3 a;
    Vec3 b;

    Spot span() const noexcept { return spot_of(b) - spot_of(a); }

    /// Of the part between two shares.
    EdgePoint nearest_to(Spot spot, double from = 0, double to = 1) const noexcept {
        const Spot along = span();
        const Spot offset = spot - spot_of(a);
        // Far below the square of any difference of floats: it only keeps an empty edge from dividing by
        // zero.
        constexpr double tiny = 0x1p-400;
        const double share = std::min(std::max(dot(offset, along) / (dot(along, along) + tiny), from), to);
        const Spot gap{offset.x - share * along.x, offset.z - share * along.z};
        return {share, dot(gap, gap)};
    }

    /// The corners come out exactly.
    Spot spot_at(double share) const noexcept { return {between(a.x, b.x, share), between(a.z, b.z, share)}; }
    double height_at(double share) const noexcept { return between(a.y, b.y, share); }
    Vec3 point_at(double share) const noexcept {
        const Spot spot = spot_at(share);
        return {rounded(spot.x), rounded(height_at(share)), rounded(spot.z)};
    }

private:
    static double between(double first, double last, double share) noexcept {
        return share == 1 ? last : first + share * (last - first);
    }
};

inline Edge edge_of(Corners corners, std::size_t index) noexcept {
    return {corners[index], corners[index + 1 == corners.size() ? 0 : index + 1]};
}

/// Negative in Detour's winding.
inline double twice_area(Corners corners) noexcept {
    double area = 0;
    for (std::size_t i = 2; i < corners.size(); ++i)
        area += cross(Edge{corners[0], corners[i - 1]}.span(), Edge{corners[0], corners[i]}.span());
    return area;
}

/// Across one of the polygon's edges and into it, as long as the edge.
inline Spot inward_from(Corners corners, const Edge& edge) noexcept {
    const Spot along = twice_area(corners) > 0 ? edge.span() : Edge{edge.b, edge.a}.span();
    return {0 - along.z, along.x};
}

/// More than rounding to floats can move a point that lies among these.
inline double rounding_among(Corners points) noexcept {
    return pair_tolerance(points, {}, 0) / 2.0;
}

/// Whether it is so thin that rounding may have turned it over.
inline bool is_sliver(Corners corners) noexcept {
    double longest = 0;
    for (const Vec3& corner : corners) {
        const Spot chord = Edge{corners[0], corner}.span();
        longest = std::max(longest, dot(chord, chord));
    }
    return std::abs(twice_area(corners)) <= rounding_among(corners) * std::sqrt(longest);
}

/// Whether the closed polygon holds the point. Exact, in either winding.
inline bool holds(Corners corners, const Vec3& point) noexcept {
    bool is_inside = false;
    const Vec3* a = &corners.back();
    for (const Vec3& b : corners) {
        if ((a->z > point.z) != (b.z > point.z)) {
            const int side = HalfPlane(*a, b).compare_depth(point, 0);
            if (side == 0) return true;
            is_inside ^= (side > 0) == (b.z > a->z);
        } else if (b.z == point.z &&
                   (b.x == point.x || (a->z == point.z && (a->x < point.x) != (b.x < point.x)))) {
            return true;
        }
        a = &b;
    }
    return is_inside;
}

struct OutlinePoint : EdgePoint {
    Edge edge;
};

/// The outline's nearest point. Of edges that tie, the first in Detour's order has it.
inline OutlinePoint nearest_on_outline(Corners corners, Spot spot) noexcept {
    std::size_t best_edge = corners.size() - 1;
    EdgePoint best = edge_of(corners, best_edge).nearest_to(spot);
    for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
        const EdgePoint point = edge_of(corners, i).nearest_to(spot);
        if (point.distance_squared > best.distance_squared * (1 + 0x1p-30)) continue;
        // From far away the distances round alike, so their difference is worked out by itself.
        const Spot here = edge_of(corners, i).spot_at(point.share);
        const Spot there = edge_of(corners, best_edge).spot_at(best.share);
        if (dot(here - there, (here - spot) - (spot - there)) >= 0) continue;
        best = point;
        best_edge = i;
    }
    return {best, edge_of(corners, best_edge)};
}

/// The point itself if the polygon holds it, and otherwise the polygon's nearest.
inline Spot moved_onto(Corners corners, const Vec3& point) noexcept {
    if (holds(corners, point)) return spot_of(point);
    const OutlinePoint nearest = nearest_on_outline(corners, spot_of(point));
    return nearest.edge.spot_at(nearest.share);
}

}  // namespace vicinity::detail
