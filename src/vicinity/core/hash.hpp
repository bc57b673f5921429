#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstdint>
#include <tuple>

// Thomas Wang's integer mixes, bit for bit as Detour hashes its refs.
namespace vicinity {
namespace detail {

// The steps are generic so that a solver can be handed the very ones that ship.
inline constexpr std::tuple steps32{
    [](auto a) { return a + ~(a << 15); }, [](auto a) { return a ^ (a >> 10); },
    [](auto a) { return a * 9U; },         [](auto a) { return a ^ (a >> 6); },
    [](auto a) { return a + ~(a << 11); }, [](auto a) { return a ^ (a >> 16); },
};

inline constexpr std::tuple steps64{
    [](auto a) { return ~a + (a << 18); }, [](auto a) { return a ^ (a >> 31); },
    [](auto a) { return a * 21U; },        [](auto a) { return a ^ (a >> 11); },
    [](auto a) { return a * 65U; },        [](auto a) { return a ^ (a >> 22); },
};

template <class Word, class Steps>
constexpr Word run_steps(Word value, const Steps& steps) noexcept {
    std::apply([&value](auto... step) { ((value = step(value)), ...); }, steps);
    return value;
}

template <auto odd, class Word>
constexpr Word undo_multiply(Word value) noexcept {
    constexpr Word inverse = [] {
        const auto factor = static_cast<Word>(odd);
        Word guess = factor;  // right in its low 3 bits; each of Newton's rounds doubles that
        for (int round = 0; round < 5; ++round) guess *= 2 - factor * guess;
        return guess;
    }();
    return value * inverse;
}

template <class Word>
constexpr Word undo_xor_shift(Word value, unsigned shift) noexcept {
    for (; shift < 8 * sizeof(Word); shift *= 2) value ^= value >> shift;
    return value;
}

}  // namespace detail

/// One to one, and undone by `unmix32`.
constexpr std::uint32_t mix32(std::uint32_t value) noexcept {
    return detail::run_steps(value, detail::steps32);
}

constexpr std::uint32_t unmix32(std::uint32_t value) noexcept {
    // a + ~(a << n) is a * (1 - 2^n) - 1.
    value = detail::undo_xor_shift(value, 16);
    value = detail::undo_multiply<1 - (1 << 11)>(value + 1);
    value = detail::undo_xor_shift(value, 6);
    value = detail::undo_multiply<9>(value);
    value = detail::undo_xor_shift(value, 10);
    return detail::undo_multiply<1 - (1 << 15)>(value + 1);
}

/// One to one, and undone by `unmix64`.
constexpr std::uint64_t mix64(std::uint64_t value) noexcept {
    return detail::run_steps(value, detail::steps64);
}

constexpr std::uint64_t unmix64(std::uint64_t value) noexcept {
    value = detail::undo_xor_shift(value, 22);
    value = detail::undo_multiply<65>(value);
    value = detail::undo_xor_shift(value, 11);
    value = detail::undo_multiply<21>(value);
    value = detail::undo_xor_shift(value, 31);
    // ~a + (a << 18) is a * (2^18 - 1) - 1.
    return detail::undo_multiply<(1 << 18) - 1>(value + 1);
}

/// A ref's hash, by the width of its type. That of a 64-bit ref is the low half of its mix, so it has no
/// inverse.
constexpr std::uint32_t hash_ref(std::uint32_t ref) noexcept {
    return mix32(ref);
}

constexpr std::uint32_t hash_ref(std::uint64_t ref) noexcept {
    return static_cast<std::uint32_t>(mix64(ref));
}

}  // namespace vicinity

#endif
