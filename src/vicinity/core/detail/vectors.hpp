#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__GNUC__) && defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__GNUC__) && defined(__ARM_NEON) && defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__GNUC__) && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#else
#define VICINITY_NO_VECTORS
#endif

// Vectors that SSE2, NEON and WebAssembly all have, or else plain arrays. Each gives the same bits.
// A comparison gives a bit for each lane. Of a NaN and a number, `least` and `greatest` give the second.
namespace vicinity::detail {

#ifdef VICINITY_NO_VECTORS
struct Floats4 {
    std::array<float, 4> lanes;
    float operator[](std::size_t lane) const noexcept { return lanes[lane]; }
};

template <class Rule>
Floats4 lane_by_lane(Floats4 a, Floats4 b, Rule rule) noexcept {
    return {rule(a[0], b[0]), rule(a[1], b[1]), rule(a[2], b[2]), rule(a[3], b[3])};
}

// clang-format off
inline Floats4 operator+(Floats4 a, Floats4 b) noexcept { return lane_by_lane(a, b, [](float p, float q) { return p + q; }); }
inline Floats4 operator-(Floats4 a, Floats4 b) noexcept { return lane_by_lane(a, b, [](float p, float q) { return p - q; }); }
inline Floats4 operator*(Floats4 a, Floats4 b) noexcept { return lane_by_lane(a, b, [](float p, float q) { return p * q; }); }
inline Floats4 operator/(Floats4 a, Floats4 b) noexcept { return lane_by_lane(a, b, [](float p, float q) { return p / q; }); }
inline Floats4 least(Floats4 a, Floats4 b) noexcept { return lane_by_lane(a, b, [](float p, float q) { return p < q ? p : q; }); }
inline Floats4 greatest(Floats4 a, Floats4 b) noexcept { return lane_by_lane(a, b, [](float p, float q) { return p > q ? p : q; }); }
inline Floats4 size_of(Floats4 a) noexcept { return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2]), std::abs(a[3])}; }
// clang-format on

inline unsigned less(Floats4 a, Floats4 b) noexcept {
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < 4; ++lane) bits |= unsigned{a[lane] < b[lane]} << lane;
    return bits;
}

inline Floats4 where_negative(Floats4 test, Floats4 then, Floats4 otherwise) noexcept {
    for (std::size_t lane = 0; lane < 4; ++lane)
        otherwise.lanes[lane] = test[lane] < 0 ? then[lane] : otherwise[lane];
    return otherwise;
}
#else
using Floats4 = float __attribute__((vector_size(16)));
using Integers4 = decltype(Floats4{} < Floats4{});

inline Floats4 least(Floats4 a, Floats4 b) noexcept {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return a < b ? a : b;
#endif
}

inline Floats4 greatest(Floats4 a, Floats4 b) noexcept {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return a > b ? a : b;
#endif
}

inline Floats4 where_negative(Floats4 test, Floats4 then, Floats4 otherwise) noexcept {
    return test < Floats4{} ? then : otherwise;
}

inline Floats4 size_of(Floats4 a) noexcept {
    return reinterpret_cast<Floats4>(reinterpret_cast<Integers4>(a) & 0x7fffffff);
}

inline unsigned less(Floats4 a, Floats4 b) noexcept {
#if defined(__SSE2__)
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmplt_ps(a, b)));
#elif defined(__ARM_NEON)
    return vaddvq_u32(vandq_u32(vcltq_f32(a, b), uint32x4_t{1, 2, 4, 8}));
#else
    return static_cast<unsigned>(wasm_i32x4_bitmask(reinterpret_cast<v128_t>(a < b)));
#endif
}
#endif

/// Two lanes of each.
template <int A, int B, int C, int D>
Floats4 pick(Floats4 first, Floats4 second) noexcept {
#if defined(__SSE2__) && !defined(VICINITY_NO_VECTORS)
    return _mm_shuffle_ps(first, second, _MM_SHUFFLE(D, C, B, A));
#else
    return Floats4{first[A], first[B], second[C], second[D]};
#endif
}

inline Floats4 four_of(float value) noexcept {
    return Floats4{value, value, value, value};
}

/// Four floats from `offset` on.
inline Floats4 load(const void* floats, std::size_t offset) noexcept {
    Floats4 lanes;
    std::memcpy(&lanes, static_cast<const char*>(floats) + offset * sizeof(float), sizeof lanes);
    return lanes;
}

inline Floats4 load(const std::array<float, 4>& lanes) noexcept {
    return load(lanes.data(), 0);
}

/// On x86, GCC would branch.
inline double clamped(double value, double low, double high) noexcept {
#if defined(__SSE2__) && !defined(VICINITY_NO_VECTORS)
    return _mm_cvtsd_f64(_mm_min_sd(_mm_set1_pd(high), _mm_max_sd(_mm_set1_pd(low), _mm_set1_pd(value))));
#else
    return std::min(std::max(value, low), high);
#endif
}

/// A bit for each of eight 16-bit numbers that has this value.
inline unsigned equal_among_eight(const void* numbers, std::uint16_t value) noexcept {
#if defined(__SSE2__) && !defined(VICINITY_NO_VECTORS)
    const __m128i equal = _mm_cmpeq_epi16(_mm_loadu_si128(static_cast<const __m128i*>(numbers)),
                                          _mm_set1_epi16(static_cast<short>(value)));
    return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(equal, _mm_setzero_si128())));
#else
    std::array<std::uint16_t, 8> lanes;
    std::memcpy(lanes.data(), numbers, sizeof lanes);
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) bits |= unsigned{lanes[lane] == value} << lane;
    return bits;
#endif
}

struct Floats8 {
    Floats4 low;
    Floats4 high;

    Floats8() = default;
    Floats8(Floats4 first, Floats4 last) noexcept : low(first), high(last) {}
    /// In every lane.
    Floats8(float value) noexcept : low(four_of(value)), high(low) {}
    explicit Floats8(const std::array<float, 8>& lanes) noexcept
        : low(load(lanes.data(), 0)), high(load(lanes.data(), 4)) {}

    void store(std::array<float, 8>& lanes) const noexcept {
        std::memcpy(lanes.data(), &low, sizeof low);
        std::memcpy(lanes.data() + 4, &high, sizeof high);
    }

    /// Each lane gets the next one's value, and the last keeps its own.
    Floats8 next() const noexcept {
        return {pick<1, 2, 0, 2>(low, pick<3, 3, 0, 0>(low, high)), pick<1, 2, 3, 3>(high, high)};
    }

    float least_lane() const noexcept {
        const Floats4 four = least(low, high);
        const Floats4 two = least(four, pick<2, 3, 2, 3>(four, four));
        return least(two, pick<1, 1, 1, 1>(two, two))[0];
    }

    float greatest_lane() const noexcept {
        const Floats4 four = greatest(low, high);
        const Floats4 two = greatest(four, pick<2, 3, 2, 3>(four, four));
        return greatest(two, pick<1, 1, 1, 1>(two, two))[0];
    }

    // clang-format off
    friend Floats8 operator+(const Floats8& a, const Floats8& b) noexcept { return {a.low + b.low, a.high + b.high}; }
    friend Floats8 operator-(const Floats8& a, const Floats8& b) noexcept { return {a.low - b.low, a.high - b.high}; }
    friend Floats8 operator*(const Floats8& a, const Floats8& b) noexcept { return {a.low * b.low, a.high * b.high}; }
    friend Floats8 operator/(const Floats8& a, const Floats8& b) noexcept { return {a.low / b.low, a.high / b.high}; }
    friend Floats8 least(const Floats8& a, const Floats8& b) noexcept { return {least(a.low, b.low), least(a.high, b.high)}; }
    friend Floats8 greatest(const Floats8& a, const Floats8& b) noexcept { return {greatest(a.low, b.low), greatest(a.high, b.high)}; }
    friend Floats8 size_of(const Floats8& a) noexcept { return {size_of(a.low), size_of(a.high)}; }
    friend unsigned less(const Floats8& a, const Floats8& b) noexcept { return less(a.low, b.low) | less(a.high, b.high) << 4; }
    // clang-format on
};

}  // namespace vicinity::detail
