#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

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
        shape.error = projection_error(count <= Shape::max_corners ? extent : longest_filtered);

        // A wrong guess at the winding gives useless axes, never a wrong answer.
        const auto& x = shape.x;
        const auto& z = shape.z;
        const float winding = (x[2] - x[0]) * (z[3] - z[1]) > (z[2] - z[0]) * (x[3] - x[1]) ? 1.0F : -1.0F;
        for (std::size_t i = 0; i < Shape::lanes; ++i) {
            const float along_x = x[(i + 1) % Shape::lanes] - x[i];
            const float along_z = z[(i + 1) % Shape::lanes] - z[i];
            const float longer = std::max(std::abs(along_x), std::abs(along_z));
            const float scale = winding / std::max(longer, absolute_error);
            shape.axis_x[i] = along_z * scale;
            shape.axis_z[i] = -along_x * scale;
            shape.limit[i] = longer > absolute_error ? -0x1p127F : 0x1p127F;
        }
        for (std::size_t corner = 0; corner < Shape::max_corners; ++corner) {
            for (std::size_t i = 0; i < Shape::lanes; ++i) {
                shape.limit[i] =
                    std::max(shape.limit[i], shape.axis_x[i] * x[corner] + shape.axis_z[i] * z[corner]);
            }
        }
        return box;
    }

    /// Whether, along one of `a`'s axes, `b` starts more than `gap` past `a`'s end.
    static bool clears(const Shape& a, const Shape& b, float gap) noexcept {
        std::array<float, Shape::lanes> least{};
        least.fill(0x1p127F);
        for (std::size_t corner = 0; corner < Shape::max_corners; ++corner) {
            for (std::size_t i = 0; i < Shape::lanes; ++i) {
                least[i] = std::min(least[i], a.axis_x[i] * b.x[corner] + a.axis_z[i] * b.z[corner]);
            }
        }
        unsigned cleared = 0;
        for (std::size_t i = 0; i < Shape::lanes; ++i) cleared |= least[i] > a.limit[i] + gap ? 1U : 0U;
        return cleared != 0;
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
            const float along =
                (to_x * group.span_x[i] + to_z * group.span_z[i]) * group.inverse_length_squared[i];
            const float nearest = std::min(1.0F, std::max(0.0F, along));
            const float gap_x = to_x - nearest * group.span_x[i];
            const float gap_z = to_z - nearest * group.span_z[i];
            squared[i] = gap_x * gap_x + gap_z * gap_z;
        }
        Reach reach{0, 0};
        for (std::size_t i = 0; i < PortalGroup::lanes; ++i) {
            reach.surely |= unsigned{squared[i] < band.inside} << i;
            reach.perhaps |= unsigned{!(squared[i] > band.outside)} << i;
        }
        return reach;
    }
};

}  // namespace vicinity::detail
