#pragma once

#include <cstdint>

#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

/// The standard library of older Emscripten, Android and Apple tools has no std::bit_cast, nor algorithms on
/// ranges.
template <class To, class From>
constexpr To bits_as(const From& from) noexcept {
    return __builtin_bit_cast(To, from);
}

/// Without the instruction, std::has_single_bit calls a library to count them.
constexpr bool is_one_bit(unsigned bits) noexcept {
    return (bits ^ (bits - 1)) > bits - 1;
}

inline constexpr std::uint32_t exponent_bits = 0x7f800000;

/// By its bits, since -ffinite-math-only makes std::isfinite always true.
constexpr bool is_finite(float value) noexcept {
    return (bits_as<std::uint32_t>(value) & exponent_bits) != exponent_bits;
}

constexpr bool is_finite(const Vec3& point) noexcept {
    return is_finite(point.x) && is_finite(point.y) && is_finite(point.z);
}

/// A radius or a tolerance.
constexpr bool is_length(float value) noexcept {
    return is_finite(value) && value >= 0;
}

constexpr bool are_lengths(const Vec3& extents) noexcept {
    return is_length(extents.x) && is_length(extents.y) && is_length(extents.z);
}

/// For a coordinate. GCC 12's vectoriser drops a plain conversion if the float is then widened again.
inline float rounded(double value) noexcept {
#if defined(__GNUC__) && __GNUC__ == 12 && defined(__SSE2__)
    auto kept = static_cast<float>(value);
    __asm__("" : "+x"(kept));
    return kept;
#elif defined(__GNUC__) && __GNUC__ == 12
    const volatile auto kept = static_cast<float>(value);
    return kept;
#else
    return static_cast<float>(value);
#endif
}

/// The distance between neighbouring floats of this size.
constexpr float float_step(float value) noexcept {
    const std::uint32_t exponent = bits_as<std::uint32_t>(value) & exponent_bits;
    return exponent == 0 ? 0x1p-149F : bits_as<float>(exponent) * 0x1p-23F;
}

}  // namespace vicinity::detail
