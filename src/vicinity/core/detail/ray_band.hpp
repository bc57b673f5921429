#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "vicinity/core/detail/plane.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::detail {

/// A segment with a little width, so that what rounding has moved off it still touches it.
class RayBand {
public:
    RayBand(Spot from, Spot to) noexcept : from_(from), length_(std::sqrt(dot(to - from, to - from))) {
        if (length_ > 0) heading_ = {(to.x - from.x) / length_, (to.z - from.z) / length_};
    }

    double length() const noexcept { return length_; }
    Spot heading() const noexcept { return heading_; }
    Spot spot_at(double along) const noexcept {
        return {from_.x + along * heading_.x, from_.z + along * heading_.z};
    }

    double along(Spot spot) const noexcept { return dot(heading_, spot - from_); }
    double across(Spot spot) const noexcept { return cross(heading_, spot - from_); }

    /// If the line from `a` to `b` comes within `blur`: how far along the segment it comes nearest.
    std::optional<double> meeting(Spot a, Spot b, double blur) const noexcept {
        const double across_a = across(a);
        const double across_b = across(b);
        if (std::min(across_a, across_b) > blur || std::max(across_a, across_b) < -blur) return std::nullopt;
        const double along_a = along(a);
        const double along_b = along(b);
        const auto along_at = [&](double offset, double if_parallel) {
            if (across_a == across_b) return if_parallel;
            return along_a +
                   (along_b - along_a) * std::clamp((offset - across_a) / (across_b - across_a), 0.0, 1.0);
        };
        const double nearest = along_at(0, std::min(along_a, along_b));
        if (nearest >= 0 && nearest <= length_) return nearest;
        const double first = along_at(-blur, along_a);
        const double last = along_at(blur, along_b);
        if (std::max(first, last) < -blur || std::min(first, last) > length_ + blur) return std::nullopt;
        return std::clamp(nearest, 0.0, length_);
    }

    struct Crossing {
        std::size_t edge;
        double share;  ///< of the edge
        double along;
    };

    /// Where the segment's line enters a polygon and leaves it, if it passes no corner within `margin`.
    std::optional<std::array<Crossing, 2>> clean_cut(Corners corners, double margin) const noexcept {
        std::array<double, max_corners> offsets;
        unsigned left = 0;
        double nearest = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < corners.size(); ++i) {
            offsets[i] = across(spot_of(corners[i]));
            left |= unsigned{offsets[i] > 0} << i;
            nearest = std::min(nearest, std::abs(offsets[i]));
        }
        const unsigned next_is_left = left >> 1 | (left & 1) << (corners.size() - 1);
        const unsigned rightward = left & ~next_is_left;
        if (nearest <= margin || rightward == 0 || (rightward & (rightward - 1)) != 0) return std::nullopt;
        const auto crossing = [&](unsigned bit) {
            const auto edge = static_cast<std::size_t>(std::countr_zero(bit));
            const std::size_t next = edge + 1 == corners.size() ? 0 : edge + 1;
            const double first = along(spot_of(corners[edge]));
            const double share = offsets[edge] / (offsets[edge] - offsets[next]);
            return Crossing{edge, share, first + (along(spot_of(corners[next])) - first) * share};
        };
        const Crossing one = crossing(rightward);
        const Crossing other = crossing(next_is_left & ~left);
        return one.along < other.along ? std::array{one, other} : std::array{other, one};
    }

private:
    Spot from_;
    double length_;
    Spot heading_{1, 0};
};

}  // namespace vicinity::detail
