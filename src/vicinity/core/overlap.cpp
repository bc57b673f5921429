#include "vicinity/core/overlap.hpp"

#include <algorithm>

#include "vicinity/core/detail/exact_overlap.hpp"
#include "vicinity/core/detail/overlap.hpp"

namespace vicinity {
namespace detail {
namespace {

bool can_have_area(Corners polygon) noexcept {
    const auto is_usable = [](const Vec3& corner) { return is_finite(corner.x) && is_finite(corner.z); };
    return polygon.size() >= 3 && std::all_of(polygon.begin(), polygon.end(), is_usable);
}

}  // namespace

bool polygons_overlap(VectorPath path, Corners a, Corners b, float tolerance) noexcept {
    if (!can_have_area(a) || !can_have_area(b) || !is_length(tolerance)) return false;

    const bool apart = with_kernels(path, [&]<class Kernels>(Kernels) {
        Shape shape_a;
        Shape shape_b;
        Kernels::make_shape(shape_a, [a](std::size_t i) { return a[i]; }, a.size(), a[0]);
        Kernels::make_shape(shape_b, [b](std::size_t i) { return b[i]; }, b.size(), a[0]);
        return surely_apart<Kernels>(shape_a, shape_b, tolerance);
    });
    return !apart && exactly_overlap(a, b, tolerance);
}

}  // namespace detail

bool polygons_overlap(std::span<const Vec3> a, std::span<const Vec3> b, float tolerance) noexcept {
    return detail::polygons_overlap(detail::best_path(), a, b, tolerance);
}

}  // namespace vicinity
