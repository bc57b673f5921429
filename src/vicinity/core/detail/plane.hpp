#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/rim.hpp"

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

/// GCC copies a whole struct through memory, and then stalls on loading it in other pieces.
VICINITY_INLINE Vec3 copy_of(const Vec3& point) noexcept {
    return {point.x, point.y, point.z};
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
    VICINITY_INLINE EdgePoint nearest_to(Spot spot, double from = 0, double to = 1) const noexcept {
        const Spot along = span();
        const Spot offset = spot - spot_of(a);
        // Far below the square of any difference of floats: it only keeps an empty edge from dividing by
        // zero.
        constexpr double tiny = 0x1p-400;
        const double share = clamped(dot(offset, along) / (dot(along, along) + tiny), from, to);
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
    Edge part(double from, double to) const noexcept {
        return from == 0 && to == 1 ? Edge{copy_of(a), copy_of(b)} : Edge{point_at(from), point_at(to)};
    }

private:
    static double between(double first, double last, double share) noexcept {
        return share == 1 ? last : first + share * (last - first);
    }
};

template <class Ring>
VICINITY_INLINE Edge edge_of(const Ring& corners, std::size_t index) noexcept {
    return {copy_of(corners[index]), copy_of(corners[or_first(index + 1, corners.size())])};
}

/// Calls `visit(index)` for a set of a polygon's edges in Detour's order, which starts with the last.
template <class Visit>
VICINITY_INLINE void for_each_edge(unsigned edges, std::size_t count, Visit visit) {
    unsigned ends = (edges << 1 | edges >> (count - 1)) & ((1U << count) - 1);
    for (; ends != 0; ends &= ends - 1)
        visit(static_cast<std::size_t>(std::countr_zero(ends)) + (ends & 1) * count - 1);
}

/// Negative in Detour's winding.
template <class Ring>
VICINITY_APART double twice_area(const Ring& corners) noexcept {
    double area = 0;
    for (std::size_t i = 2; i < corners.size(); ++i)
        area += cross(Edge{corners[0], corners[i - 1]}.span(), Edge{corners[0], corners[i]}.span());
    return area;
}

/// Whether every triangle from corner 0 surely has Detour's winding, as in nearly all polygons.
template <class Ring>
VICINITY_INLINE bool is_plainly_wound(const Ring& corners) noexcept {
    const Vec3 first = corners[0];
    const Rim rim = rim_of(corners).seen_from(first.x, first.z);
    const Floats8 left = rim.x * rim.z.next();
    const Floats8 right = rim.z * rim.x.next();
    const Floats8 error = size_of(left) * relative_error + absolute_error;
    const unsigned fan = (1U << (corners.size() - 1)) - 2;
    return Rim::fits(corners.size()) && (less(left + error, right) & fan) == fan;
}

/// Across one of the polygon's edges and into it, as long as the edge.
template <class Ring>
Spot inward_from(const Ring& corners, const Edge& edge) noexcept {
    const Spot along =
        !is_plainly_wound(corners) && twice_area(corners) > 0 ? edge.span() : Edge{edge.b, edge.a}.span();
    return {0 - along.z, along.x};
}

/// More than rounding to floats can move a point that lies among these.
template <class Ring>
VICINITY_INLINE double rounding_among(const Ring& points) noexcept {
    float extent = rim_of(points).extent();
    for (std::size_t i = Shape::max_corners; i < points.size(); ++i) [[unlikely]]
        extent = std::max({extent, std::abs(points[i].x), std::abs(points[i].z)});
    return 2.0 * float_step(extent);
}

/// `pair_tolerance` for one polygon.
template <class Ring>
float tolerance_among(const Ring& corners, float least) noexcept {
    return std::max(least, static_cast<float>(2 * rounding_among(corners)));
}

/// Whether it is so thin that rounding may have turned it over.
template <class Ring>
VICINITY_APART bool is_sliver(const Ring& corners) noexcept {
    double longest = 0;
    for (std::size_t i = 1; i < corners.size(); ++i) {
        const Spot chord = Edge{corners[0], corners[i]}.span();
        longest = std::max(longest, dot(chord, chord));
    }
    return std::abs(twice_area(corners)) <= rounding_among(corners) * std::sqrt(longest);
}

template <class Ring>
VICINITY_APART bool exactly_holds(Ring corners, Vec3 point) noexcept {
    bool is_inside = false;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto [a, b] = edge_of(corners, i);
        if ((a.z > point.z) != (b.z > point.z)) {
            const int side = HalfPlane(a, b).compare_depth(point, 0);
            if (side == 0) return true;
            is_inside ^= (side > 0) == (b.z > a.z);
        } else if (b.z == point.z &&
                   (b.x == point.x || (a.z == point.z && (a.x < point.x) != (b.x < point.x)))) {
            return true;
        }
    }
    return is_inside;
}

/// Whether the closed polygon holds the point. Exact, in either winding.
template <class Ring>
VICINITY_INLINE bool holds(const Ring& corners, const Vec3& point) noexcept {
    const std::optional<bool> sure = rim_of(corners).seen_from(point.x, point.z).holds_origin(corners.size());
    return sure ? *sure : exactly_holds(corners, copy_of(point));
}

struct OutlinePoint : EdgePoint {
    Edge edge;
};

/// The outline's nearest point. Of edges that tie, the first in Detour's order has it.
template <class Ring>
VICINITY_APART OutlinePoint nearest_on_outline(const Ring& corners, Spot spot) noexcept {
    const EdgeBounds bounds(corners, {spot.x, spot.z});
    std::size_t best_edge = corners.size();
    EdgePoint best{};
    for_each_edge(bounds.within(bounds.nearest_of(~0U)), corners.size(), [&](std::size_t i) {
        const EdgePoint point = edge_of(corners, i).nearest_to(spot);
        if (best_edge != corners.size()) {
            if (point.distance_squared > best.distance_squared * (1 + 0x1p-30)) return;
            // From far away the distances round alike, so their difference is worked out by itself.
            const Spot here = edge_of(corners, i).spot_at(point.share);
            const Spot there = edge_of(corners, best_edge).spot_at(best.share);
            if (dot(here - there, (here - spot) - (spot - there)) >= 0) return;
        }
        best = point;
        best_edge = i;
    });
    return {best, edge_of(corners, best_edge)};
}

/// A point that is within the tolerance of its polygon, as a point of it. None if it is farther out.
template <class Ring>
VICINITY_INLINE std::optional<Spot> spot_on(const Ring& corners, const Vec3& point, float least) noexcept {
    if (holds(corners, point)) return spot_of(point);
    const OutlinePoint nearest = nearest_on_outline(corners, spot_of(point));
    const double tolerance = tolerance_among(corners, least);
    if (nearest.distance_squared > tolerance * tolerance) return std::nullopt;
    return nearest.edge.spot_at(nearest.share);
}

}  // namespace vicinity::detail
