#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "vicinity/core/detail/rim.hpp"

namespace vicinity::detail {

/// The kernels for any processor.
struct PortableKernels {
    /// Fills `shape` from `corner_at(0)` to `corner_at(count - 1)`, and gives their box.
    template <class CornerAt>
    static Box make_shape(Shape& shape, CornerAt corner_at, std::size_t count, const Vec3& origin) noexcept {
        const Rim world = Rim::gathered(corner_at, count);
        const Rim near = world.seen_from(origin.x, origin.z);
        near.x.store(shape.x);
        near.z.store(shape.z);
        shape.extent = near.extent();
        Box box{world.x.least_lane(), world.z.least_lane(), world.x.greatest_lane(), world.z.greatest_lane()};
        for (std::size_t i = Shape::max_corners; i < count; ++i) {
            const Vec3 corner = corner_at(i);
            box = {std::min(box.min_x, corner.x), std::min(box.min_z, corner.z),
                   std::max(box.max_x, corner.x), std::max(box.max_z, corner.z)};
            shape.extent = longest_filtered;
        }
        return box;
    }

    /// Whether the two lie more than `gap` apart along the normal of some edge of `a`. The gap is scaled by
    /// the normal's larger part, which is no more than its length and no less than half of the two together.
    static bool clears(const Shape& a, const Shape& b, float gap) noexcept {
        const Floats8 along_x = Floats8(a.x).next() - Floats8(a.x);
        const Floats8 along_z = Floats8(a.z).next() - Floats8(a.z);
        const auto span_of = [&](const Shape& shape) {
            const auto across = [&](std::size_t i) { return along_z * shape.x[i] - along_x * shape.z[i]; };
            std::pair span{across(0), across(0)};
            for (std::size_t i = 1; i < Shape::max_corners; ++i)
                span = {least(span.first, across(i)), greatest(span.second, across(i))};
            return span;
        };
        const auto [a_low, a_high] = span_of(a);
        const auto [b_low, b_high] = span_of(b);
        const Floats8 needed = gap * greatest(size_of(along_x), size_of(along_z)) + absolute_error;
        return less(needed, greatest(b_low - a_high, a_low - b_high)) != 0;
    }

    /// The lanes whose box shares some area with `box`.
    static unsigned boxes_meeting(const BoxGroup& group, const Box& box) noexcept {
        return less(greatest(Floats8(group.min_x), box.min_x), least(Floats8(group.max_x), box.max_x)) &
               less(greatest(Floats8(group.min_z), box.min_z), least(Floats8(group.max_z), box.max_z));
    }

    /// The lanes whose portal is within reach of the point (x, z).
    static Reach portals_in_reach(const PortalGroup& group, float x, float z, Band band) noexcept {
        const Floats4 to_x = four_of(x) - load(group.x);
        const Floats4 to_z = four_of(z) - load(group.z);
        const Floats4 across = to_x * load(group.direction_z) - to_z * load(group.direction_x);
        const Floats4 along = to_x * load(group.direction_x) + to_z * load(group.direction_z);
        const Floats4 beyond = greatest(four_of(0), size_of(along) - load(group.half_length));
        const Floats4 squared = across * across + beyond * beyond;
        return {less(squared, four_of(band.inside)), less(four_of(band.outside), squared) ^ 0xf};
    }

    /// The edges, by the corner that they start at, that are within reach of the shape's origin.
    static Reach edges_in_reach(const Shape& shape, Band band) noexcept {
        const auto [squared, length] = Rim{Floats8(shape.x), Floats8(shape.z)}.distances();
        const Floats8 error = length * relative_squared_error;
        return {less(squared, band.inside - error), less(band.outside + error, squared) ^ 0xff};
    }

    template <class T>
    static unsigned lanes_holding(const Pointers<T>& lanes, const T* wanted) noexcept {
        unsigned holding = 0;
        for (std::size_t i = 0; i < lanes.size(); ++i) holding |= unsigned{lanes[i] == wanted} << i;
        return holding;
    }

    /// Writes the chosen lanes to `kept`, and `tag` beside each in `tags`; says how many.
    /// Both need room for every lane.
    template <class T>
    static std::size_t keep_lanes(const Pointers<T>& lanes, unsigned chosen, const T** kept, const T* tag,
                                  const T** tags) noexcept {
        std::fill_n(tags, lanes.size(), tag);
        std::size_t count = 0;
        for (std::size_t i = 0; i < lanes.size(); ++i) {
            kept[count] = lanes[i];
            count += chosen >> i & 1;
        }
        return count;
    }
};

}  // namespace vicinity::detail
