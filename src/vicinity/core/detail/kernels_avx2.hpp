#pragma once

#include "vicinity/core/detail/attributes.hpp"

#if VICINITY_HAS_AVX2
#include <immintrin.h>

#include <cstddef>

#include "vicinity/core/detail/kernels_portable.hpp"

namespace vicinity::detail {

/// `PortableKernels` with AVX2. They fuse multiplies and adds, which the error bounds allow.
struct Avx2Kernels {
    template <class CornerAt>
    VICINITY_AVX2 static Box make_shape(Shape& shape, CornerAt corner_at, std::size_t count,
                                        const Vec3& origin) noexcept {
        if (count > Shape::max_corners) [[unlikely]] {
            return PortableKernels::make_shape(shape, corner_at, count, origin);
        }
        return PortableKernels::make_shape(shape, corner_at, count, origin);
    }

    VICINITY_AVX2 static bool clears(const Shape& a, const Shape& b, float gap) noexcept {
        const __m256 axis_x = _mm256_load_ps(a.axis_x.data());
        const __m256 axis_z = _mm256_load_ps(a.axis_z.data());
        __m256 least = _mm256_set1_ps(0x1p127F);
#pragma GCC unroll 6
        for (std::size_t corner = 0; corner < Shape::max_corners; ++corner) {
            const __m256 along_z = _mm256_mul_ps(axis_z, _mm256_set1_ps(b.z[corner]));
            least = _mm256_min_ps(least, _mm256_fmadd_ps(axis_x, _mm256_set1_ps(b.x[corner]), along_z));
        }
        const __m256 needed = _mm256_add_ps(_mm256_load_ps(a.limit.data()), _mm256_set1_ps(gap));
        return _mm256_movemask_ps(_mm256_cmp_ps(least, needed, _CMP_GT_OQ)) != 0;
    }

    VICINITY_AVX2 static unsigned boxes_meeting(const BoxGroup& group, const Box& box) noexcept {
        const __m256 min_x = _mm256_max_ps(_mm256_load_ps(group.min_x.data()), _mm256_set1_ps(box.min_x));
        const __m256 min_z = _mm256_max_ps(_mm256_load_ps(group.min_z.data()), _mm256_set1_ps(box.min_z));
        const __m256 max_x = _mm256_min_ps(_mm256_load_ps(group.max_x.data()), _mm256_set1_ps(box.max_x));
        const __m256 max_z = _mm256_min_ps(_mm256_load_ps(group.max_z.data()), _mm256_set1_ps(box.max_z));
        const __m256 meeting =
            _mm256_and_ps(_mm256_cmp_ps(min_x, max_x, _CMP_LT_OQ), _mm256_cmp_ps(min_z, max_z, _CMP_LT_OQ));
        return static_cast<unsigned>(_mm256_movemask_ps(meeting));
    }

    VICINITY_AVX2 static Reach portals_in_reach(const PortalGroup& group, float x, float z,
                                                Band band) noexcept {
        const __m128 to_x = _mm_sub_ps(_mm_set1_ps(x), _mm_load_ps(group.x.data()));
        const __m128 to_z = _mm_sub_ps(_mm_set1_ps(z), _mm_load_ps(group.z.data()));
        const __m128 span_x = _mm_load_ps(group.span_x.data());
        const __m128 span_z = _mm_load_ps(group.span_z.data());
        const __m128 along = _mm_mul_ps(_mm_fmadd_ps(to_x, span_x, _mm_mul_ps(to_z, span_z)),
                                        _mm_load_ps(group.inverse_length_squared.data()));
        const __m128 nearest = _mm_min_ps(_mm_max_ps(along, _mm_setzero_ps()), _mm_set1_ps(1));
        const __m128 gap_x = _mm_fnmadd_ps(nearest, span_x, to_x);
        const __m128 gap_z = _mm_fnmadd_ps(nearest, span_z, to_z);
        const __m128 squared = _mm_fmadd_ps(gap_x, gap_x, _mm_mul_ps(gap_z, gap_z));
        return {static_cast<unsigned>(_mm_movemask_ps(_mm_cmplt_ps(squared, _mm_set1_ps(band.inside)))),
                static_cast<unsigned>(_mm_movemask_ps(_mm_cmpngt_ps(squared, _mm_set1_ps(band.outside))))};
    }
};

}  // namespace vicinity::detail
#endif
