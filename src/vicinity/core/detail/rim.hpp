#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "vicinity/core/detail/attributes.hpp"
#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/detail/lanes.hpp"
#include "vicinity/core/detail/vectors.hpp"
#include "vicinity/core/vec3.hpp"

// Filters on all of a polygon's edges at once. A loop over corners would cost a mispredicted branch, which is
// as much as the whole test.
namespace vicinity::detail {

/// For a loop of fixed length: past the last corner comes corner 0, again and again.
constexpr std::size_t or_first(std::size_t corner, std::size_t count) noexcept {
    // By a mask, since a compiler would branch on a choice.
    return corner & (0 - ((corner - count) >> (8 * sizeof corner - 1)));
}

/// A polygon's corners, and so also its edges, one to a lane. Spare lanes repeat corner 0.
struct Rim {
    Floats8 x;
    Floats8 z;

    static constexpr bool fits(std::size_t corners) noexcept { return corners <= Shape::max_corners; }

    /// There must be two corners at least.
    template <class CornerAt>
    VICINITY_INLINE static Rim gathered(CornerAt corner_at, std::size_t count) noexcept {
        const auto& order = orders[std::min(count, Shape::max_corners)];
        const Vec3 c0 = corner_at(0);
        const Vec3 c1 = corner_at(1);
        const Vec3 c2 = corner_at(order[2]);
        const Vec3 c3 = corner_at(order[3]);
        const Vec3 c4 = corner_at(order[4]);
        const Vec3 c5 = corner_at(order[5]);
        const Floats4 x{c0.x, c1.x, c2.x, c3.x};
        const Floats4 z{c0.z, c1.z, c2.z, c3.z};
        return {{x, pick<0, 1, 0, 0>(Floats4{c4.x, c5.x}, x)}, {z, pick<0, 1, 0, 0>(Floats4{c4.z, c5.z}, z)}};
    }

    VICINITY_INLINE Rim seen_from(float origin_x, float origin_z) const noexcept {
        return {x - origin_x, z - origin_z};
    }

    VICINITY_INLINE float extent() const noexcept { return greatest(size_of(x), size_of(z)).greatest_lane(); }

    /// Whether the origin is inside, by the number of edges that pass one side of it. None if it may be on
    /// one.
    VICINITY_INLINE std::optional<bool> holds_origin(std::size_t count) const noexcept {
        if (!fits(count)) [[unlikely]]
            return std::nullopt;
        const Floats8 left = x * z.next();
        const Floats8 right = z * x.next();
        const Floats8 error = size_of(left) * relative_error + absolute_error;
        const unsigned above = less(0, z);
        const unsigned straddling = above ^ above >> 1;
        const unsigned edges = (1U << count) - 1;
        if ((less(error, size_of(left - right)) & edges) != edges) return std::nullopt;
        constexpr std::uint64_t is_odd = 0x6996966996696996;
        return (is_odd >> (straddling & (less(right, left) ^ above) & edges) & 1) != 0;
    }

    /// Whether it is inside a triangle from corner 0. None if it may be on the line of one's side.
    VICINITY_INLINE std::optional<bool> fan_holds_origin(std::size_t count) const noexcept {
        if (!fits(count)) [[unlikely]]
            return std::nullopt;
        const auto sides = [](const Floats8& left, const Floats8& right) {
            const Floats8 error = size_of(left) * relative_error + absolute_error;
            return std::array{less(error, left - right), less(error, right - left)};
        };
        const auto rim = sides(x * z.next(), z * x.next());
        const auto spoke = sides(z * x.low[0], x * z.low[0]);
        const unsigned fan = (1U << (count - 1)) - 2;
        const unsigned sure = spoke[0] | spoke[1];
        if ((((rim[0] & spoke[0] & spoke[1] >> 1) | (rim[1] & spoke[1] & spoke[0] >> 1)) & fan) != 0)
            return true;
        if (((rim[0] | rim[1]) & sure & sure >> 1 & fan) != fan) return std::nullopt;
        return false;
    }

    /// Squared: from the origin to each edge, and each edge's length.
    struct Distances {
        Floats8 to_edge;
        Floats8 length;
    };

    VICINITY_INLINE Distances distances() const noexcept {
        const Floats8 back_x = x - x.next();
        const Floats8 back_z = z - z.next();
        const Floats8 length = back_x * back_x + back_z * back_z + least_length_squared;
        const Floats8 nearest = least(greatest((x * back_x + z * back_z) / length, 0), 1);
        const Floats8 gap_x = x - nearest * back_x;
        const Floats8 gap_z = z - nearest * back_z;
        return {gap_x * gap_x + gap_z * gap_z, length};
    }

private:
    static constexpr auto orders = [] {
        std::array<std::array<std::uint8_t, 8>, Shape::max_corners + 1> rows{};
        for (std::size_t count = 0; count < rows.size(); ++count) {
            for (std::size_t i = 0; i < count; ++i) rows[count][i] = static_cast<std::uint8_t>(i);
        }
        return rows;
    }();
};

// A ring is a polygon's corners, with `size()` and `[]`: a span, or a mesh's own kind.
template <class Ring>
VICINITY_INLINE Rim rim_of(const Ring& corners) noexcept {
    return Rim::gathered([&corners](std::size_t i) { return corners[i]; }, corners.size());
}

/// Corners that are followed by copies of the first, up to six in all.
struct PaddedCorners : std::span<const Vec3> {
    using span::span;
};

VICINITY_INLINE Rim rim_of(const PaddedCorners& corners) noexcept {
    // Four floats from a corner's x or z end with the next corner's.
    const auto axis = [first = corners.data()](std::size_t offset) {
        return Floats8(pick<0, 3, 0, 3>(load(first, offset), load(first, offset + 6)),
                       pick<0, 3, 0, 0>(load(first, offset + 12), load(first, offset)));
    };
    return {axis(0), axis(2)};
}

/// A point in doubles as two in floats. The first is the nearest, so no difference from it loses its digits.
struct Origin {
    Origin(double x, double z) noexcept
        : near_x(rounded(x)),
          near_z(rounded(z)),
          rest_x(static_cast<float>(x - near_x)),
          rest_z(static_cast<float>(z - near_z)) {}

    float near_x, near_z, rest_x, rest_z;
};

/// Bounds on the squared distances from a point to a polygon's edges. A set of edges has a bit for each.
class EdgeBounds {
public:
    template <class Ring>
    VICINITY_INLINE EdgeBounds(const Ring& corners, const Origin& from) noexcept
        : edges_((1U << corners.size()) - 1), bounded_(Rim::fits(corners.size()) ? edges_ : 0) {
        const auto [to_edge, length] = rim_of(corners)
                                           .seen_from(from.near_x, from.near_z)
                                           .seen_from(from.rest_x, from.rest_z)
                                           .distances();
        const Floats8 error = (to_edge + length) * relative_squared_error + absolute_error;
        least_ = to_edge - error;
        most_ = to_edge + error;
        long_ = less(absolute_error, length) & bounded_;
    }

    /// Those that may be no farther than this.
    VICINITY_INLINE unsigned within(double squared) const noexcept {
        const float limit =
            squared < double{longest_filtered} * longest_filtered ? static_cast<float>(squared) : infinity;
        return edges_ & ~(less(limit, least_) & bounded_);
    }

    /// One of these edges that has a length is no farther than this.
    VICINITY_INLINE float nearest_of(unsigned edges) const noexcept {
        const unsigned chosen = edges & long_;
        return least(most_ + Floats8(load(unless[chosen % 16]), load(unless[chosen / 16])), infinity)
            .least_lane();
    }

private:
    static constexpr float infinity = std::numeric_limits<float>::infinity();

    /// For each choice of four lanes: 0 in those, and infinity in the others.
    static constexpr auto unless = [] {
        std::array<std::array<float, 4>, 16> rows{};
        for (std::size_t i = 0; i < 64; ++i) rows[i / 4][i % 4] = (i / 4 >> i % 4 & 1) != 0 ? 0 : infinity;
        return rows;
    }();

    unsigned edges_;
    unsigned bounded_;
    unsigned long_;
    Floats8 least_;
    Floats8 most_;
};

}  // namespace vicinity::detail
