#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

// Data laid out for the kernels, which are the search's floating-point filters. A kernel says "surely" or
// "ask the exact test", never anything that the exact test would deny, so every path gives the same answers.
namespace vicinity::detail {

/// A projection is off by at most this share of the coordinates: 32 roundings of 2^-24, where 14 can happen.
inline constexpr float relative_error = 0x1p-19F;
/// A squared distance is off by at most this share of the radius and the polygon's size, each squared.
inline constexpr float relative_squared_error = 0x1p-16F;
/// Covers any product that underflows, even where the processor flushes those to zero.
inline constexpr float absolute_error = 0x1p-80F;
/// Keeps an edge of no length from dividing by zero, and moves a distance by far less than that error.
inline constexpr float least_length_squared = 0x1p-110F;
/// Lengths past this could overflow when multiplied, and are left to the exact tests.
inline constexpr float longest_filtered = 0x1p50F;

struct Box {
    float min_x;
    float min_z;
    float max_x;
    float max_z;
};

struct alignas(32) BoxGroup {
    static constexpr std::size_t lanes = 8;
    std::array<float, lanes> min_x, min_z, max_x, max_z;
};

/// A polygon's corners relative to some nearby origin, and so also its edges, one to a lane.
struct alignas(32) Shape {
    static constexpr std::size_t lanes = 8;
    /// A polygon with more corners than this is left to the exact tests.
    static constexpr std::size_t max_corners = 6;

    std::array<float, lanes> x, z;  ///< spare lanes repeat corner 0
    float extent;  ///< its greatest |x| or |z|; `longest_filtered` if it has too many corners
};

/// Portals of one polygon, relative to its first corner.
struct alignas(16) PortalGroup {
    static constexpr std::size_t lanes = 4;
    std::array<float, lanes> x, z;                      ///< the middle
    std::array<float, lanes> direction_x, direction_z;  ///< 1 long
    std::array<float, lanes> half_length;
};

template <class T>
using Pointers = std::array<const T*, PortalGroup::lanes>;

/// A bit for each lane.
struct Reach {
    unsigned surely;
    unsigned perhaps;  ///< includes `surely`
};

/// Squared distances under `inside` are surely within the radius, and those over `outside` surely not.
struct Band {
    float inside;
    float outside;

    constexpr Band widened(float error) const noexcept { return {inside - error, outside + error}; }
};

/// What a radius, or a polygon's size, adds to the error of a squared distance.
constexpr float squared_error(float length) noexcept {
    return length < longest_filtered ? length * length * relative_squared_error + absolute_error
                                     : std::numeric_limits<float>::infinity();
}

constexpr Band band_around(float radius) noexcept {
    const float sure = std::min(radius, longest_filtered / 2);
    return {sure * sure - squared_error(sure), radius * radius + squared_error(radius)};
}

}  // namespace vicinity::detail
