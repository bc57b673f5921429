#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::oracle {

/// The coarsest power-of-two grid that holds some floats, which makes integers of them.
class Grid {
public:
    /// No finite floats need more: from 2^-149 to 2^128.
    static constexpr int most_bits = 277;

    void include(float value) {
        const auto [mantissa, exponent] = split(value);
        if (mantissa == 0) return;
        unit_ = std::min(unit_, exponent);
        top_ = std::max(top_, exponent + static_cast<int>(std::bit_width(mantissa)));
    }

    void include(Corners corners) {
        for (const model::Point& corner : corners) {
            include(corner.x);
            include(corner.z);
        }
    }

    /// Every included value is less than 2^bits units in magnitude.
    int bits() const { return std::max(0, top_ - unit_); }

    /// `value` must have been included.
    template <class Integer>
    Integer to_units(float value) const {
        const auto [mantissa, exponent] = split(value);
        Integer units = mantissa;
        if (mantissa != 0) units <<= exponent - unit_;
        return value < 0 ? Integer(-units) : units;
    }

    double to_length(double units) const { return std::ldexp(units, unit_); }

private:
    /// |value| = mantissa * 2^exponent, with the mantissa odd or 0.
    struct Parts {
        std::uint32_t mantissa;
        int exponent;
    };

    static Parts split(float value) {
        const auto raw = std::bit_cast<std::uint32_t>(value);
        const auto biased = static_cast<int>((raw >> 23) & 0xff);
        const std::uint32_t mantissa = (raw & 0x7fffff) | (biased == 0 ? 0 : 0x800000);
        if (mantissa == 0) return {0, 0};
        const int zeros = std::countr_zero(mantissa);
        return {mantissa >> zeros, std::max(biased, 1) - 150 + zeros};
    }

    int unit_ = 128;
    int top_ = -149;
};

}  // namespace vicinity::oracle
