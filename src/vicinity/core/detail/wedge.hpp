#pragma once

#include <algorithm>
#include <cmath>

#include "vicinity/core/detail/portal.hpp"

// The geometry of a path search. It is in floats, since an error only makes a path a little longer.
namespace vicinity::detail {

inline float length_between(const Vec3& a, const Vec3& b) noexcept {
    const float x = b.x - a.x;
    const float y = b.y - a.y;
    const float z = b.z - a.z;
    return std::sqrt(x * x + y * y + z * z);
}

inline Vec3 point_between(const Vec3& a, const Vec3& b, float share) noexcept {
    return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

/// Negative if `b` lies to the right of `a`, as seen from `eye`.
inline float turn_at(const Vec3& eye, const Vec3& a, const Vec3& b) noexcept {
    return (a.x - eye.x) * (b.z - eye.z) - (a.z - eye.z) * (b.x - eye.x);
}

/// Where the shortest line from `from` to `to` that touches the portal does so, from 0 at its left to 1.
inline float crossing_share(const Portal& portal, const Vec3& from, const Vec3& to) noexcept {
    const float x = portal.right.x - portal.left.x;
    const float z = portal.right.z - portal.left.z;
    const auto along = [&](const Vec3& at) {
        return (at.x - portal.left.x) * x + (at.z - portal.left.z) * z;
    };
    const float before = std::abs(turn_at(portal.left, portal.right, from));
    const float after = std::abs(turn_at(portal.left, portal.right, to));
    const float share =
        (along(from) * after + along(to) * before) / ((before + after) * (x * x + z * z) + 1e-30F);
    return std::min(1.0F, std::max(0.0F, share));  // in this order, a NaN becomes 0
}

/// The last corner at which a line has turned, and what that corner sees through the portals since.
struct Wedge {
    Vec3 root;
    float cost;    ///< of the line up to the root
    float price;   ///< of a unit of length from there on
    Portal sides;  ///< the corners that bound its view; the root itself where none does

    static Wedge open_at(const Vec3& root, float cost, float price) noexcept {
        return {root, cost, price, {root, root}};
    }

    /// Looks on through `next`, a portal out of the polygon that it entered by `last`.
    VICINITY_INLINE void pass(const Portal& last, const Portal& next) noexcept {
        // It turns at the corner that hides the portal, and perhaps again at that end of the last one.
        for (int turns = 0; turns < 2; ++turns) {
            const bool goes_right = turn_at(root, sides.right, next.left) < 0;
            if (!goes_right && !(turn_at(root, sides.left, next.right) > 0)) break;
            const Vec3 corner = goes_right ? sides.right : sides.left;
            cost += price * length_between(root, corner);
            root = corner;
            sides = last;
        }
        if (turn_at(root, sides.left, next.left) <= 0) sides.left = next.left;
        if (turn_at(root, sides.right, next.right) >= 0) sides.right = next.right;
    }

    struct Crossing {
        Vec3 point;
        float cost;
    };

    /// Of the portal that it has just passed, on the way to `aim`.
    VICINITY_INLINE Crossing cross(const Portal& portal, const Vec3& aim) const noexcept {
        Vec3 point = point_between(portal.left, portal.right, crossing_share(portal, root, aim));
        const bool goes_right = turn_at(root, sides.right, point) < 0;
        if (!goes_right && !(turn_at(root, sides.left, point) > 0))
            return {point, cost + price * length_between(root, point)};
        const Vec3& corner = goes_right ? sides.right : sides.left;
        point = point_between(portal.left, portal.right, crossing_share(portal, corner, aim));
        return {point, cost + price * (length_between(root, corner) + length_between(corner, point))};
    }
};

}  // namespace vicinity::detail
