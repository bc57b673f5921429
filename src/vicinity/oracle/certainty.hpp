#pragma once

#include <cmath>
#include <cstdint>

// Comparisons that know when rounding could have turned them.
namespace vicinity::oracle {

/// Ordered so that std::min is "and" and std::max is "or".
enum class Certainty : std::uint8_t { no, unsure, yes };

/// Relative errors that cover a few dozen roundings in doubles, and a handful in floats.
inline constexpr double double_noise = 0x1p-47;
inline constexpr double float_noise = 0x1p-21;

constexpr Certainty negate(Certainty certainty) {
    if (certainty == Certainty::unsure) return certainty;
    return certainty == Certainty::yes ? Certainty::no : Certainty::yes;
}

/// With a margin of 0 it is never unsure.
inline Certainty at_most(double value, double limit, double margin) {
    if (std::abs(value - limit) < margin) return Certainty::unsure;
    return value <= limit ? Certainty::yes : Certainty::no;
}

/// Taking the larger term back out of a rounded sum is itself exact, so it shows what was lost.
inline bool sum_is_exact(double a, double b) {
    const double sum = a + b;
    return sum - a == b && sum - b == a;
}

inline bool product_is_exact(double a, double b) {
    return std::fma(a, b, -(a * b)) == 0;
}

/// Whether a - b <= limit.
inline Certainty gap_at_most(double a, double b, double limit) {
    return at_most(a - b, limit, sum_is_exact(a, -b) ? 0 : double_noise * std::abs(a - b));
}

}  // namespace vicinity::oracle
