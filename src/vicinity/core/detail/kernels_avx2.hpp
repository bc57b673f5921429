#pragma once

#include "vicinity/core/detail/attributes.hpp"

#if VICINITY_HAS_AVX2
#include <immintrin.h>

#include <array>
#include <bit>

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
        const auto at = [&](std::size_t i) { return corner_at(or_first(i, count)); };
        const Vec3 c0 = corner_at(0);
        const Vec3 c1 = corner_at(1);
        const Vec3 c2 = at(2);
        const Vec3 c3 = at(3);
        const Vec3 c4 = at(4);
        const Vec3 c5 = at(5);
        const __m256 world_x = _mm256_setr_ps(c0.x, c1.x, c2.x, c3.x, c4.x, c5.x, c0.x, c0.x);
        const __m256 world_z = _mm256_setr_ps(c0.z, c1.z, c2.z, c3.z, c4.z, c5.z, c0.z, c0.z);
        const __m256 x = _mm256_sub_ps(world_x, _mm256_set1_ps(origin.x));
        const __m256 z = _mm256_sub_ps(world_z, _mm256_set1_ps(origin.z));
        _mm256_store_ps(shape.x.data(), x);
        _mm256_store_ps(shape.z.data(), z);

        // The four reductions share their steps: the maxima are minima of the negated lanes.
        const __m256 low =
            _mm256_min_ps(_mm256_unpacklo_ps(world_x, world_z), _mm256_unpackhi_ps(world_x, world_z));
        const __m256 high = _mm256_xor_ps(
            _mm256_set1_ps(-0.0F),
            _mm256_max_ps(_mm256_unpacklo_ps(world_x, world_z), _mm256_unpackhi_ps(world_x, world_z)));
        const __m256 halves =
            _mm256_min_ps(_mm256_shuffle_ps(low, high, 0x44), _mm256_shuffle_ps(low, high, 0xee));
        const __m128 least = _mm_min_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1));
        __m128 extent = _mm_sub_ps(_mm_setr_ps(origin.x, origin.z, -origin.x, -origin.z), least);
        extent = _mm_max_ps(extent, _mm_movehl_ps(extent, extent));
        shape.extent = _mm_cvtss_f32(_mm_max_ss(extent, _mm_movehdup_ps(extent)));

        return {least[0], least[1], -least[2], -least[3]};
    }

    VICINITY_AVX2 static bool clears(const Shape& a, const Shape& b, float gap) noexcept {
        const __m256 x = _mm256_load_ps(a.x.data());
        const __m256 z = _mm256_load_ps(a.z.data());
        const __m256 along_x = _mm256_sub_ps(next_lanes(x), x);
        const __m256 along_z = _mm256_sub_ps(next_lanes(z), z);
        const Spans of_a = project(along_x, along_z, a);
        const Spans of_b = project(along_x, along_z, b);
        const __m256 between =
            _mm256_max_ps(_mm256_sub_ps(of_b.low, of_a.high), _mm256_sub_ps(of_a.low, of_b.high));

        const __m256 sign = _mm256_set1_ps(-0.0F);
        const __m256 larger = _mm256_max_ps(_mm256_andnot_ps(sign, along_x), _mm256_andnot_ps(sign, along_z));
        const __m256 needed = _mm256_fmadd_ps(_mm256_set1_ps(gap), larger, _mm256_set1_ps(absolute_error));
        return _mm256_movemask_ps(_mm256_cmp_ps(between, needed, _CMP_GT_OQ)) != 0;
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
        const __m128 direction_x = _mm_load_ps(group.direction_x.data());
        const __m128 direction_z = _mm_load_ps(group.direction_z.data());
        const __m128 across = _mm_fmsub_ps(to_x, direction_z, _mm_mul_ps(to_z, direction_x));
        const __m128 along = _mm_fmadd_ps(to_x, direction_x, _mm_mul_ps(to_z, direction_z));
        const __m128 past_end =
            _mm_sub_ps(_mm_andnot_ps(_mm_set1_ps(-0.0F), along), _mm_load_ps(group.half_length.data()));
        const __m128 beyond = _mm_max_ps(_mm_setzero_ps(), past_end);
        const __m128 squared = _mm_fmadd_ps(beyond, beyond, _mm_mul_ps(across, across));
        return {static_cast<unsigned>(_mm_movemask_ps(_mm_cmplt_ps(squared, _mm_set1_ps(band.inside)))),
                static_cast<unsigned>(_mm_movemask_ps(_mm_cmpngt_ps(squared, _mm_set1_ps(band.outside))))};
    }

    VICINITY_AVX2 static Reach edges_in_reach(const Shape& shape, Band band) noexcept {
        const __m256 x = _mm256_load_ps(shape.x.data());
        const __m256 z = _mm256_load_ps(shape.z.data());
        const __m256 back_x = _mm256_sub_ps(x, next_lanes(x));
        const __m256 back_z = _mm256_sub_ps(z, next_lanes(z));
        const __m256 length_squared = _mm256_fmadd_ps(
            back_x, back_x, _mm256_fmadd_ps(back_z, back_z, _mm256_set1_ps(least_length_squared)));
        const __m256 along =
            _mm256_div_ps(_mm256_fmadd_ps(x, back_x, _mm256_mul_ps(z, back_z)), length_squared);
        const __m256 nearest = _mm256_min_ps(_mm256_max_ps(along, _mm256_setzero_ps()), _mm256_set1_ps(1));
        const __m256 gap_x = _mm256_fnmadd_ps(nearest, back_x, x);
        const __m256 gap_z = _mm256_fnmadd_ps(nearest, back_z, z);
        const __m256 squared = _mm256_fmadd_ps(gap_x, gap_x, _mm256_mul_ps(gap_z, gap_z));
        const __m256 error = _mm256_mul_ps(length_squared, _mm256_set1_ps(relative_squared_error));
        const __m256 surely =
            _mm256_cmp_ps(squared, _mm256_sub_ps(_mm256_set1_ps(band.inside), error), _CMP_LT_OQ);
        const __m256 perhaps =
            _mm256_cmp_ps(squared, _mm256_add_ps(_mm256_set1_ps(band.outside), error), _CMP_NGT_UQ);
        return {static_cast<unsigned>(_mm256_movemask_ps(surely)),
                static_cast<unsigned>(_mm256_movemask_ps(perhaps))};
    }

    template <class T>
    VICINITY_AVX2 static unsigned lanes_holding(const Pointers<T>& lanes, const T* wanted) noexcept {
        return static_cast<unsigned>(_mm256_movemask_pd(
            _mm256_castsi256_pd(_mm256_cmpeq_epi64(load(lanes.data()), in_every_lane(wanted)))));
    }

    template <class T>
    VICINITY_AVX2 static std::size_t keep_lanes(const Pointers<T>& lanes, unsigned chosen, const T** kept,
                                                const T* tag, const T** tags) noexcept {
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(tags), in_every_lane(tag));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(kept),
                            _mm256_permutevar8x32_epi32(load(lanes.data()), load(packings[chosen].data())));
        return static_cast<std::size_t>(std::popcount(chosen));
    }

private:
    /// For each choice of four 64-bit lanes, the order of 32-bit words that brings those to the front.
    alignas(32) static constexpr auto packings = [] {
        std::array<std::array<int, 8>, 16> orders{};
        for (std::size_t chosen = 0; chosen < orders.size(); ++chosen) {
            for (int word = 0, kept = 0; word < 8; ++word) {
                if ((chosen >> word / 2 & 1) != 0) orders[chosen][kept++] = word;
            }
        }
        return orders;
    }();

    template <class T>
    VICINITY_AVX2 static __m256i load(const T* from) noexcept {
        return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
    }
    VICINITY_AVX2 static __m256i in_every_lane(const void* pointer) noexcept {
        return _mm256_set1_epi64x(reinterpret_cast<long long>(pointer));
    }

    VICINITY_AVX2 static __m256 next_lanes(__m256 lanes) noexcept {
        return _mm256_permutevar8x32_ps(lanes, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
    }

    struct Spans {
        __m256 low;
        __m256 high;
    };

    /// The shape's corners on the normal of each lane's edge.
    VICINITY_AVX2 static Spans project(__m256 along_x, __m256 along_z, const Shape& shape) noexcept {
        Spans spans;
#pragma GCC unroll 6
        for (std::size_t i = 0; i < Shape::max_corners; ++i) {
            const __m256 across = _mm256_fmsub_ps(along_z, _mm256_set1_ps(shape.x[i]),
                                                  _mm256_mul_ps(along_x, _mm256_set1_ps(shape.z[i])));
            spans = i == 0 ? Spans{across, across}
                           : Spans{_mm256_min_ps(spans.low, across), _mm256_max_ps(spans.high, across)};
        }
        return spans;
    }
};

}  // namespace vicinity::detail
#endif
