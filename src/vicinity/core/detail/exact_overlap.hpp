#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "vicinity/core/detail/attributes.hpp"
#include "vicinity/core/detail/exact.hpp"
#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/vec3.hpp"

// The separating-axis test, exact for all finite floats.
namespace vicinity::detail {

using Corners = std::span<const Vec3>;

/// The side of an edge on which its polygon lies, for corners that turn from +x towards +z.
class HalfPlane {
public:
    HalfPlane(const Vec3& from, const Vec3& to) noexcept
        : from_(&from), to_(&to), x_(double{to.x} - from.x), z_(double{to.z} - from.z) {}

    /// The sign of how much deeper than `depth` the point lies inside.
    int compare_depth(const Vec3& point, float depth) const noexcept {
        const double left = x_ * (double{point.z} - from_->z);
        const double right = z_ * (double{point.x} - from_->x);
        const double needed = depth == 0 ? 0 : depth * std::sqrt(x_ * x_ + z_ * z_);
        const double excess = left - right - needed;

        // Each of the three terms is good to 5 roundings of 2^-53, and none can underflow or overflow.
        const double error = 0x1p-49 * (std::abs(left) + std::abs(right) + needed);
        if (excess > error) return 1;
        if (excess < -error) return -1;
        return error == 0 ? 0 : compare_exactly(point, depth);
    }

private:
    VICINITY_RARE int compare_exactly(const Vec3& point, float depth) const noexcept {
        const ExactVec edge = exact_difference(*to_, *from_);
        const Exact<2> area = cross(edge, exact_difference(point, *from_));
        return area.sign() < 0 ? -1 : compare_distance(area, edge, Exact<>(depth));
    }

    const Vec3* from_;
    const Vec3* to_;
    double x_;
    double z_;
};

inline bool same_place(const Vec3& a, const Vec3& b) noexcept {
    // By bits, since edges often run along an axis, and a compiler would branch. Adding 0 turns -0 into 0.
    const auto differs = [](float p, float q) {
        return bits_as<std::uint32_t>(p + 0.0F) ^ bits_as<std::uint32_t>(q + 0.0F);
    };
    return (differs(a.x, b.x) | differs(a.z, b.z)) == 0;
}

/// Along any line, this is the order of its points.
inline bool comes_before(const Vec3& a, const Vec3& b) noexcept {
    return a.x < b.x || (a.x == b.x && a.z < b.z);
}

/// The corner of the convex hull that follows `from`, or `from` itself if all corners lie there.
inline const Vec3* next_on_hull(Corners corners, const Vec3& from) noexcept {
    const Vec3* next = &from;
    for (const Vec3& corner : corners) {
        if (same_place(corner, from)) continue;
        const int side = next == &from ? -1 : HalfPlane(from, *next).compare_depth(corner, 0);
        const bool farther = side == 0 && comes_before(from, *next) == comes_before(*next, corner);
        if (side < 0 || farther) next = &corner;
    }
    return next;
}

/// Whether `polygon` has area, and `other` reaches deeper than `tolerance` behind every edge of its hull.
/// Walking the hull makes winding, repeated corners and slightly concave ones harmless.
inline bool no_edge_parts(Corners polygon, Corners other, float tolerance) noexcept {
    const Vec3& first = *std::min_element(polygon.begin(), polygon.end(), comes_before);
    const Vec3* from = &first;
    int edges = 0;
    do {
        const Vec3* const to = next_on_hull(polygon, *from);
        const HalfPlane inside(*from, *to);
        const auto is_deep = [&](const Vec3& corner) { return inside.compare_depth(corner, tolerance) > 0; };
        if (std::none_of(other.begin(), other.end(), is_deep)) return false;
        from = to;
        ++edges;
    } while (!same_place(*from, first));
    return edges >= 3;
}

/// Neither polygon may be empty.
VICINITY_APART inline bool exactly_overlap(Corners a, Corners b, float tolerance) noexcept {
    return no_edge_parts(a, b, tolerance) && no_edge_parts(b, a, tolerance);
}

/// The tolerance that the query gives a pair. Tiles round their common border differently, so it is never
/// under a few float steps.
inline float pair_tolerance(Corners a, Corners b, float least) noexcept {
    float largest = 0;
    for (const Corners polygon : {a, b}) {
        for (const Vec3& corner : polygon)
            largest = std::max(largest, std::max(std::abs(corner.x), std::abs(corner.z)));
    }
    return std::max(least, 4 * float_step(largest));
}

}  // namespace vicinity::detail
