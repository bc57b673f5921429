#pragma once

#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "Vicinity's error bounds need arithmetic as written: give this file -fno-fast-math, or /fp:precise."
#endif

#if defined(__GNUC__)
/// For the exact fallbacks, which must stay out of the search's inner loop.
#define VICINITY_RARE [[gnu::noinline, gnu::cold]]
#define VICINITY_APART [[gnu::noinline]]
#define VICINITY_FLATTEN [[gnu::flatten]]
#else
#define VICINITY_RARE
#define VICINITY_APART
#define VICINITY_FLATTEN
#endif

#if defined(__GNUC__) && !defined(__clang__)
/// GCC would pack pairs of pointers into vectors, and stall on loading what it has just stored in halves.
#define VICINITY_AS_WRITTEN [[gnu::optimize("no-tree-slp-vectorize")]]
#else
#define VICINITY_AS_WRITTEN
#endif

#if defined(__GNUC__) && defined(__x86_64__) && !defined(__ILP32__)
#define VICINITY_HAS_AVX2 1
#define VICINITY_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#else
#define VICINITY_HAS_AVX2 0
#endif
