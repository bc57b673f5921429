#pragma once

#include <cstddef>
#include <cstdint>

#include "vicinity/core/detail/box_tree.hpp"
#include "vicinity/core/detail/kernels.hpp"

namespace vicinity::detail {

/// The ground that a set of polygons covers, for finding those that a newcomer may overlap.
/// Each is known by a number of the caller's choosing.
template <std::size_t Capacity = std::dynamic_extent>
class Footprints {
public:
    constexpr Footprints() = default;
    explicit Footprints(std::size_t capacity) : boxes_(capacity) {
        reserve(shapes_, capacity);
        reserve(numbers_, capacity);
    }

    /// `origin` should be near the polygons: far from it, more pairs are left to the exact test.
    void clear(const Vec3& origin) noexcept {
        boxes_.clear();
        origin_ = origin;
    }

    /// Makes a polygon the newcomer, which takes room as if it were in the set.
    template <class Kernels, class CornerAt>
    const Shape& introduce(CornerAt corner_at, std::size_t corner_count) noexcept {
        newcomer_ = Kernels::make_shape(shapes_[boxes_.size()], corner_at, corner_count, origin_);
        return shapes_[boxes_.size()];
    }

    /// Whether `exact_test(number)` holds for any polygon that is not surely clear of the newcomer.
    template <class Kernels, class Test>
    bool any_under_newcomer(float tolerance, Test exact_test) const noexcept {
        const Shape& newcomer = shapes_[boxes_.size()];
        return boxes_.template any<Kernels>(newcomer_, [&](std::size_t i) {
            return !surely_apart<Kernels>(newcomer, shapes_[i], tolerance) && exact_test(numbers_[i]);
        });
    }

    void keep_newcomer(std::size_t number) noexcept {
        numbers_[boxes_.size()] = static_cast<std::uint32_t>(number);
        boxes_.add(newcomer_);
    }

private:
    UnwrittenStorage<Shape, Capacity> shapes_;
    UnwrittenStorage<std::uint32_t, Capacity> numbers_;
    BoxTree<Capacity> boxes_;
    Box newcomer_{};
    Vec3 origin_{};
};

}  // namespace vicinity::detail
