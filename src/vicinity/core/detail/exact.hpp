#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "vicinity/core/detail/attributes.hpp"
#include "vicinity/core/detail/floats.hpp"

namespace vicinity::detail {

/// Sums of products of `Degree` finite floats, with no rounding and no allocation. The degree sets its size,
/// which keeps a query's stack small. It computes on integers, so no compiler's options can change it.
template <int Degree = 1>
class Exact {
public:
    explicit Exact(float value) noexcept
        requires(Degree == 1)
    {
        // Where the processor takes the smallest floats for zero, the filters do, and this must agree.
        const auto bits = value == 0 ? 0 : bits_as<std::uint32_t>(value);
        const auto biased = static_cast<int>(bits >> 23 & 0xff);
        const std::int64_t mantissa = (bits & 0x7fffff) | (biased == 0 ? 0 : 0x800000);
        // The value is mantissa * 2^(max(biased, 1) - 150). Seven digits' worth keeps the power positive.
        const int power = std::max(biased, 1) - 150 + 7 * digit_bits;
        set(power / digit_bits - 7, 1, [&](int) {
            return (bits >> 31 == 0 ? mantissa : -mantissa) * (std::int64_t{1} << power % digit_bits);
        });
    }

    /// -1, 0 or 1.
    int sign() const noexcept {
        if (size_ == 0) return 0;
        return digits_[size_ - 1] > 0 ? 1 : -1;
    }

    /// The sign of this less the other, with no room taken for their difference.
    int compare(const Exact& other) const noexcept {
        // Each number has one spelling, so the highest digit that differs decides.
        const int lowest = std::min(lowest_, other.lowest_);
        for (int place = std::max(lowest_ + size_, other.lowest_ + other.size_); place-- > lowest;) {
            if (digit_at(place) != other.digit_at(place))
                return digit_at(place) > other.digit_at(place) ? 1 : -1;
        }
        return 0;
    }

    Exact operator+(const Exact& other) const noexcept { return mix(1, other, 1); }
    Exact operator-(const Exact& other) const noexcept { return mix(1, other, -1); }

    /// This times `weight`, plus the other times its own. Each is a number of up to 8 bits.
    Exact mix(int weight, const Exact& other, int others_weight) const noexcept {
        const int lowest = std::min(lowest_, other.lowest_);
        Exact total;
        total.set(lowest, std::max(lowest_ + size_, other.lowest_ + other.size_) - lowest, [&](int i) {
            return weight * digit_at(lowest + i) + others_weight * other.digit_at(lowest + i);
        });
        return total;
    }

    template <int Other>
    Exact<Degree + Other> operator*(const Exact<Other>& other) const noexcept {
        Exact<Degree + Other> product;
        product.set(lowest_ + other.lowest_, size_ + other.size_, [&](int place) {
            std::int64_t column = 0;
            for (int i = std::max(0, place - other.size_ + 1); i < std::min(size_, place + 1); ++i)
                column += std::int64_t{digits_[i]} * other.digits_[place - i];
            return column;
        });
        return product;
    }

private:
    template <int>
    friend class Exact;

    static constexpr int digit_bits = 24;
    /// A float times 255 lies within 13 digits, which leaves one for carries.
    static constexpr int max_digits = 14 * Degree;

    Exact() = default;

    std::int64_t digit_at(int place) const noexcept {
        return place >= lowest_ && place < lowest_ + size_ ? digits_[place - lowest_] : 0;
    }

    /// Leaves every digit within half the base of zero, so that the top one alone gives the sign.
    template <class Column>
    void set(int lowest, int columns, Column column) noexcept {
        constexpr std::int64_t base = std::int64_t{1} << digit_bits;
        std::int64_t carried = 0;
        size_ = 0;
        for (int i = 0; i < columns || carried != 0; ++i) {
            const std::int64_t total = carried + (i < columns ? column(i) : 0);
            carried = (total + base / 2) >> digit_bits;
            digits_[i] = static_cast<std::int32_t>(total - carried * base);
            if (digits_[i] != 0) size_ = i + 1;
        }
        lowest_ = size_ == 0 ? 0 : lowest;
    }

    int lowest_;  ///< digit i counts 2^(24 * (lowest_ + i))
    int size_;
    std::array<std::int32_t, max_digits> digits_;
};

/// A vector of the xz plane.
struct ExactVec {
    Exact<> x;
    Exact<> z;
};

VICINITY_RARE inline Exact<2> dot(const ExactVec& a, const ExactVec& b) noexcept {
    return a.x * b.x + a.z * b.z;
}
VICINITY_RARE inline Exact<2> cross(const ExactVec& a, const ExactVec& b) noexcept {
    return a.x * b.z - a.z * b.x;
}

template <class Point>
VICINITY_RARE ExactVec exact_difference(const Point& to, const Point& from) noexcept {
    return {Exact<>(to.x) - Exact<>(from.x), Exact<>(to.z) - Exact<>(from.z)};
}

/// Of a point whose cross product with `edge` is `area`: the sign of its distance from that line, less
/// `length`.
VICINITY_RARE inline int compare_distance(const Exact<2>& area, const ExactVec& edge,
                                          const Exact<>& length) noexcept {
    return (area * area).compare(length * length * dot(edge, edge));
}

}  // namespace vicinity::detail
