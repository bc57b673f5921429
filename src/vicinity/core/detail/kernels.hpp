#pragma once

#include <algorithm>
#include <cstdint>

#include "vicinity/core/detail/attributes.hpp"
#include "vicinity/core/detail/kernels_avx2.hpp"
#include "vicinity/core/detail/kernels_portable.hpp"

namespace vicinity::detail {

enum class VectorPath : std::uint8_t { portable, avx2 };

/// The fastest path that this processor can run.
inline VectorPath best_path() noexcept {
#if VICINITY_HAS_AVX2
    // Every processor with these three has the rest of VICINITY_AVX2.
    const int features = int{__builtin_cpu_supports("avx2") != 0} + int{__builtin_cpu_supports("fma") != 0} +
                         int{__builtin_cpu_supports("bmi2") != 0};
    return static_cast<VectorPath>(features == 3);
#else
    return VectorPath::portable;
#endif
}

#if VICINITY_HAS_AVX2
template <class Work>
VICINITY_AVX2 VICINITY_FLATTEN auto with_avx2(Work& work) {
    return work(Avx2Kernels{});
}
#endif

template <class Work>
VICINITY_APART VICINITY_FLATTEN auto with_portable(Work& work) {
    return work(PortableKernels{});
}

/// Calls `work(kernels)`, compiled as a whole for the path's instructions.
template <class Work>
auto with_kernels([[maybe_unused]] VectorPath path, Work work) {
#if VICINITY_HAS_AVX2
    if (path == VectorPath::avx2) return with_avx2(work);
#endif
    return with_portable(work);
}

/// Whether the two surely lie no deeper in each other than `tolerance`. They must share an origin.
template <class Kernels>
bool surely_apart(const Shape& a, const Shape& b, float tolerance) noexcept {
    const float extent = a.extent + b.extent;
    // The tolerance is cut by more than its own roundings.
    const float gap = extent * relative_error - std::min(tolerance, longest_filtered) * 0.999F;
    return extent < longest_filtered && (Kernels::clears(a, b, gap) || Kernels::clears(b, a, gap));
}

}  // namespace vicinity::detail
