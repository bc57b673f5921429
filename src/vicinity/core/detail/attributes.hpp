#pragma once

// The error bounds need arithmetic as written.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(_M_FP_FAST)
#error \
    "Vicinity cannot be compiled with fast maths: give this file -fno-fast-math or /fp:precise, or use vicinity::cure."
#elif defined(__clang__)
// Clang has no macro for the parts of fast maths, but refuses these pragmas under them, and shows the line.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpragmas"
namespace vicinity::detail {
inline void refuse_fast_maths() noexcept {
#if __clang_major__ >= 16
#pragma clang fp eval_method(source)  // Vicinity cannot be compiled with fast maths: add -fno-fast-math
#else
#pragma float_control(except, on)  // Vicinity cannot be compiled with fast maths: add -fno-fast-math
#endif
}
}  // namespace vicinity::detail
#pragma clang diagnostic pop
#endif
static_assert(sizeof(1.0) == sizeof(double), "Vicinity cannot be compiled with -fsingle-precision-constant.");

#if defined(__GNUC__)
/// For the exact fallbacks, which must stay out of the search's inner loop.
#define VICINITY_RARE [[gnu::noinline, gnu::cold]]
#define VICINITY_APART [[gnu::noinline]]
/// All that it calls is compiled into it, but for what is kept apart.
#define VICINITY_FLATTEN [[gnu::flatten]]
#elif defined(_MSC_VER)
#define VICINITY_RARE __declspec(noinline)
#define VICINITY_APART __declspec(noinline)
#define VICINITY_FLATTEN
#else
#define VICINITY_RARE
#define VICINITY_APART
#define VICINITY_FLATTEN
#endif

#if defined(__GNUC__)
#define VICINITY_PREFETCH(address) __builtin_prefetch(address)
#else
#define VICINITY_PREFETCH(address) static_cast<void>(address)
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__)
/// For what passes vectors, which a call would send through memory.
#define VICINITY_INLINE [[gnu::always_inline]] inline
#else
#define VICINITY_INLINE inline
#endif

// On Windows, GCC may spill AVX2's vectors to a stack that is not aligned for them: its bug 54412.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(__ILP32__) && \
    (defined(__clang__) || !defined(_WIN32))
#define VICINITY_HAS_AVX2 1
#define VICINITY_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#else
#define VICINITY_HAS_AVX2 0
#endif
