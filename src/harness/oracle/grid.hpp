#pragma once

#include <bit>

#include "harness/oracle/geometry.hpp"

namespace vicinity::oracle {

/// The coarsest power-of-two grid that holds some floats or doubles, which makes integers of them.
class Grid {
public:
    /// No finite floats need more: from 2^-149 to 2^128.
    static constexpr int most_bits = 277;

    void include(double value) {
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
    Integer to_units(double value) const {
        const auto [mantissa, exponent] = split(value);
        auto units = static_cast<Integer>(mantissa);
        if (mantissa != 0) units <<= exponent - unit_;
        return value < 0 ? Integer(-units) : units;
    }

    double to_length(double units) const { return std::ldexp(units, unit_); }

private:
    /// |value| = mantissa * 2^exponent, with the mantissa odd or 0.
    struct Parts {
        std::uint64_t mantissa;
        int exponent;
    };

    static Parts split(double value) {
        const auto raw = std::bit_cast<std::uint64_t>(value);
        const auto biased = static_cast<int>((raw >> 52) & 0x7ff);
        constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
        const std::uint64_t mantissa = raw % hidden_bit | (biased == 0 ? 0 : hidden_bit);
        if (mantissa == 0) return {0, 0};
        const int zeros = std::countr_zero(mantissa);
        return {mantissa >> zeros, std::max(biased, 1) - 1075 + zeros};
    }

    int unit_ = 1024;
    int top_ = -1074;
};

}  // namespace vicinity::oracle
