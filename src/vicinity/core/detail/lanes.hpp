#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

// Data laid out for the kernels, which are the search's floating-point filters. A kernel says "surely" or
// "ask the exact test", never anything that the exact test would deny, so every path gives the same answers.
namespace vicinity::detail {

/// Rounding errors are bounded by this share of the lengths involved: 32 roundings of 2^-24.
inline constexpr float relative_error = 0x1p-19F;
/// And by this much more, whose square is still a normal float, for results that underflow.
inline constexpr float absolute_error = 0x1p-50F;
/// Lengths past this could overflow when squared, and are left to the exact tests.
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

/// A polygon relative to some nearby origin, with one separating axis a lane.
struct alignas(32) Shape {
    static constexpr std::size_t lanes = 8;
    /// With more corners than this, no axis is trusted.
    static constexpr std::size_t max_corners = 6;

    std::array<float, lanes> x, z;            ///< spare lanes repeat corner 0
    std::array<float, lanes> axis_x, axis_z;  ///< outward normals, with the larger part 1 or -1
    std::array<float, lanes> limit;           ///< how far the polygon goes along each; huge for no axis
    float error;                              ///< of any projection of its corners; huge if unusable
};

/// Portals of one polygon, relative to its first corner.
struct alignas(16) PortalGroup {
    static constexpr std::size_t lanes = 4;
    std::array<float, lanes> x, z;            ///< the left end
    std::array<float, lanes> span_x, span_z;  ///< from there to the right end
    std::array<float, lanes> inverse_length_squared;
};

/// A bit for each lane.
struct Reach {
    unsigned surely;
    unsigned perhaps;  ///< includes `surely`
};

/// Squared distances under `inside` are surely within the radius, and those over `outside` surely not.
struct Band {
    float inside;
    float outside;
};

/// A length's part in the error of a squared distance, given that the radius and the polygon both add theirs.
constexpr float squared_error(float length) noexcept {
    return length < longest_filtered ? length * length * 0x1p-16F + 0x1p-80F
                                     : std::numeric_limits<float>::infinity();
}

constexpr Band band_around(float radius) noexcept {
    const float sure = std::min(radius, longest_filtered / 2);
    return {sure * sure - squared_error(sure),
            sure * sure + squared_error(sure < radius ? longest_filtered : sure)};
}

/// What rounding can have moved a projection by, for corners no farther than `extent` along x or z.
constexpr float projection_error(float extent) noexcept {
    return extent < longest_filtered ? extent * relative_error + absolute_error : 0x1p127F;
}

}  // namespace vicinity::detail
