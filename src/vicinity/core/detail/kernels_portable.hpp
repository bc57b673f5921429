#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "vicinity/core/detail/lanes.hpp"
#include "vicinity/core/vec3.hpp"

namespace vicinity::detail {

/// The kernels as plain loops over lanes, for any processor.
struct PortableKernels {
    /// Fills `shape` from `corner_at(0)` to `corner_at(count - 1)`, and gives their box.
    template <class CornerAt>
    static Box make_shape(Shape& shape, CornerAt corner_at, std::size_t count, const Vec3& origin) noexcept {
        const Vec3 first = corner_at(0);
        Box box{first.x, first.z, first.x, first.z};
        shape.x.fill(first.x - origin.x);
        shape.z.fill(first.z - origin.z);
        for (std::size_t i = 1; i < count; ++i) {
            const Vec3 corner = corner_at(i);
            box = {std::min(box.min_x, corner.x), std::min(box.min_z, corner.z),
                   std::max(box.max_x, corner.x), std::max(box.max_z, corner.z)};
            shape.x[i % Shape::lanes] = corner.x - origin.x;
            shape.z[i % Shape::lanes] = corner.z - origin.z;
        }
        const float extent = std::max(
            {origin.x - box.min_x, origin.z - box.min_z, box.max_x - origin.x, box.max_z - origin.z});
        shape.extent = count <= Shape::max_corners ? extent : longest_filtered;
        return box;
    }

    /// Whether the two lie more than `gap` apart along the normal of some edge of `a`. The gap is scaled by
    /// the normal's larger part, which is no more than its length and no less than half of the two together.
    static bool clears(const Shape& a, const Shape& b, float gap) noexcept {
        for (std::size_t i = 0; i < Shape::max_corners; ++i) {
            const float along_x = a.x[i + 1] - a.x[i];
            const float along_z = a.z[i + 1] - a.z[i];
            const auto span_of = [&](const Shape& shape) {
                std::array<float, Shape::lanes> across;
                for (std::size_t k = 0; k < Shape::lanes; ++k)
                    across[k] = along_z * shape.x[k] - along_x * shape.z[k];
                std::pair span{across[0], across[0]};
                for (std::size_t k = 1; k < Shape::max_corners; ++k)
                    span = {std::min(span.first, across[k]), std::max(span.second, across[k])};
                return span;
            };
            const auto [a_low, a_high] = span_of(a);
            const auto [b_low, b_high] = span_of(b);
            const float needed = gap * std::max(std::abs(along_x), std::abs(along_z)) + absolute_error;
            if (std::max(b_low - a_high, a_low - b_high) > needed) return true;
        }
        return false;
    }

    /// The lanes whose box shares some area with `box`.
    static unsigned boxes_meeting(const BoxGroup& group, const Box& box) noexcept {
        unsigned meeting = 0;
        for (std::size_t i = 0; i < BoxGroup::lanes; ++i) {
            const bool along_x = std::max(group.min_x[i], box.min_x) < std::min(group.max_x[i], box.max_x);
            const bool along_z = std::max(group.min_z[i], box.min_z) < std::min(group.max_z[i], box.max_z);
            meeting |= (unsigned{along_x} & unsigned{along_z}) << i;
        }
        return meeting;
    }

    /// The lanes whose portal is within reach of the point (x, z).
    static Reach portals_in_reach(const PortalGroup& group, float x, float z, Band band) noexcept {
        std::array<float, PortalGroup::lanes> squared{};
        for (std::size_t i = 0; i < PortalGroup::lanes; ++i) {
            const float to_x = x - group.x[i];
            const float to_z = z - group.z[i];
            const float across = to_x * group.direction_z[i] - to_z * group.direction_x[i];
            const float along = to_x * group.direction_x[i] + to_z * group.direction_z[i];
            const float beyond = std::max(std::abs(along) - group.half_length[i], 0.0F);
            squared[i] = across * across + beyond * beyond;
        }
        Reach reach{0, 0};
        for (std::size_t i = 0; i < PortalGroup::lanes; ++i) {
            reach.surely |= unsigned{squared[i] < band.inside} << i;
            reach.perhaps |= unsigned{!(squared[i] > band.outside)} << i;
        }
        return reach;
    }

    /// The edges, by the corner that they start at, that are within reach of the shape's origin.
    static Reach edges_in_reach(const Shape& shape, Band band) noexcept {
        Reach reach{0, 0};
        for (std::size_t i = 0; i < Shape::max_corners; ++i) {
            const float span_x = shape.x[i + 1] - shape.x[i];
            const float span_z = shape.z[i + 1] - shape.z[i];
            const float length_squared = span_x * span_x + span_z * span_z + least_length_squared;
            const float along = -(shape.x[i] * span_x + shape.z[i] * span_z) / length_squared;
            const float nearest = std::min(1.0F, std::max(0.0F, along));
            const float gap_x = shape.x[i] + nearest * span_x;
            const float gap_z = shape.z[i] + nearest * span_z;
            const float squared = gap_x * gap_x + gap_z * gap_z;
            const Band wide = band.widened(length_squared * relative_squared_error);
            reach.surely |= unsigned{squared < wide.inside} << i;
            reach.perhaps |= unsigned{!(squared > wide.outside)} << i;
        }
        return reach;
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
