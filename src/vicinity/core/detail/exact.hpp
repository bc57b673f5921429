#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace vicinity::detail {

/// Sums and products of finite floats, up to degree 4, with no rounding and no allocation.
/// It computes on integers, so no compiler's floating-point options can change it.
class Exact {
public:
    explicit Exact(float value) noexcept {
        const auto bits = std::bit_cast<std::uint32_t>(value);
        const auto biased = static_cast<int>(bits >> 23 & 0xff);
        const std::int64_t mantissa = (bits & 0x7fffff) | (biased == 0 ? 0 : 0x800000);
        // The value is mantissa * 2^(max(biased, 1) - 150). Seven digits' worth keeps the power positive.
        const int power = std::max(biased, 1) - 150 + 7 * digit_bits;
        lowest_ = power / digit_bits - 7;
        size_ = 1;
        digits_[0] = (bits >> 31 == 0 ? mantissa : -mantissa) * (std::int64_t{1} << power % digit_bits);
        carry();
    }

    /// -1, 0 or 1.
    int sign() const noexcept {
        if (size_ == 0) return 0;
        return digits_[size_ - 1] > 0 ? 1 : -1;
    }

    friend Exact operator+(const Exact& a, const Exact& b) noexcept { return sum(a, b, 1); }
    friend Exact operator-(const Exact& a, const Exact& b) noexcept { return sum(a, b, -1); }

    friend Exact operator*(const Exact& a, const Exact& b) noexcept {
        Exact product(a.lowest_ + b.lowest_, a.size_ + b.size_);
        for (int i = 0; i < a.size_; ++i) {
            for (int j = 0; j < b.size_; ++j) product.digits_[i + j] += a.digits_[i] * b.digits_[j];
        }
        product.carry();
        return product;
    }

private:
    static constexpr int digit_bits = 24;
    /// A float times 255 lies within 13 digits, so degree 4 needs 52, and a few for carries.
    static constexpr int max_digits = 56;

    Exact(int lowest, int size) noexcept : lowest_(lowest), size_(size) {
        std::fill_n(digits_.begin(), size, 0);
    }

    static Exact sum(const Exact& a, const Exact& b, int b_sign) noexcept {
        const int lowest = std::min(a.lowest_, b.lowest_);
        Exact total(lowest, std::max(a.lowest_ + a.size_, b.lowest_ + b.size_) - lowest);
        for (int i = 0; i < a.size_; ++i) total.digits_[a.lowest_ - lowest + i] = a.digits_[i];
        for (int i = 0; i < b.size_; ++i) total.digits_[b.lowest_ - lowest + i] += b_sign * b.digits_[i];
        total.carry();
        return total;
    }

    /// Leaves every digit within half the base of zero, so that the top one alone gives the sign.
    void carry() noexcept {
        constexpr std::int64_t base = std::int64_t{1} << digit_bits;
        std::int64_t carried = 0;
        int i = 0;
        for (; i < size_ || carried != 0; ++i) {
            const std::int64_t digit = carried + (i < size_ ? digits_[i] : 0);
            carried = (digit + base / 2) >> digit_bits;
            digits_[i] = digit - carried * base;
        }
        size_ = i;
        while (size_ > 0 && digits_[size_ - 1] == 0) --size_;
        if (size_ == 0) lowest_ = 0;
    }

    int lowest_;  ///< digit i counts 2^(24 * (lowest_ + i))
    int size_;
    std::array<std::int64_t, max_digits> digits_;
};

/// A vector of the xz plane.
struct ExactVec {
    Exact x;
    Exact z;

    friend Exact dot(const ExactVec& a, const ExactVec& b) noexcept { return a.x * b.x + a.z * b.z; }
    friend Exact cross(const ExactVec& a, const ExactVec& b) noexcept { return a.x * b.z - a.z * b.x; }
};

template <class Point>
ExactVec exact_difference(const Point& to, const Point& from) noexcept {
    return {Exact(to.x) - Exact(from.x), Exact(to.z) - Exact(from.z)};
}

}  // namespace vicinity::detail
