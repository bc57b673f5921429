#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "vicinity/core/detail/border.hpp"
#include "vicinity/core/detail/plane.hpp"

namespace vicinity::detail {

/// A segment with a little width, so that what rounding has moved off it still touches it.
class RayBand {
public:
    RayBand(Spot from, Spot to) noexcept : from_(from), length_(std::sqrt(dot(to - from, to - from))) {
        if (length_ > 0) heading_ = {(to.x - from.x) / length_, (to.z - from.z) / length_};
        rough_ = {static_cast<float>(from.x), static_cast<float>(from.z), static_cast<float>(heading_.x),
                  static_cast<float>(heading_.z),
                  static_cast<float>(std::max(std::abs(from.x), std::abs(from.z)))};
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

    /// The part of an edge's line that is within `blur` of the segment's, and a little more.
    Shares shares_within(const Edge& edge, double blur) const noexcept {
        const double first = across(spot_of(edge.a));
        const double change = across(spot_of(edge.b)) - first;
        if (std::abs(change) <= blur) return {0, 1};
        const double reach = blur / std::abs(change) + 0x1p-20;
        return {-first / change - reach, -first / change + reach};
    }

    struct Crossing {
        std::size_t edge;
        double share;  ///< of the edge
        double along;
        Spot span;  ///< the edge's, along the ray and across it

        /// Whether the ray is within `margin` of the edge's line, when it has gone so far.
        bool is_near(double gone, double margin) const noexcept {
            const double area = (along - gone) * span.z;
            return area * area <= margin * margin * dot(span, span);
        }
    };

    /// The two edges that the segment's line crosses, if there are two and it passes no corner within
    /// `margin`. In Detour's winding, it enters by the first.
    template <class Ring>
    VICINITY_INLINE std::optional<std::pair<std::size_t, std::size_t>> clean_cut(
        const Ring& corners, double margin) const noexcept {
        const Rim world = rim_of(corners);
        const Rim rim = world.seen_from(rough_.from_x, rough_.from_z);
        const Floats8 offsets = rough_.heading_x * rim.z - rough_.heading_z * rim.x;
        const float clearance = static_cast<float>(margin) * (1 + relative_error) +
                                (world.extent() + rough_.extent) * relative_error;
        const unsigned all = (1U << corners.size()) - 1;
        unsigned left = less(0, offsets) & all;
        if (less(clearance, size_of(offsets)) != 0xff || !Rim::fits(corners.size()) ||
            !(clearance < longest_filtered * relative_error)) [[unlikely]]
            left = corners_to_the_left(corners, margin);

        const unsigned next_is_left = left >> 1 | (left & 1) << (corners.size() - 1);
        const unsigned rightward = left & ~next_is_left;
        if (!is_one_bit(rightward)) return std::nullopt;
        return std::pair{static_cast<std::size_t>(std::countr_zero(next_is_left & ~left)),
                         static_cast<std::size_t>(std::countr_zero(rightward))};
    }

    template <class Ring>
    VICINITY_INLINE Crossing crossing(const Ring& corners, std::size_t index) const noexcept {
        const Edge edge = edge_of(corners, index);
        const Spot first{along(spot_of(edge.a)), across(spot_of(edge.a))};
        const Spot span = Spot{along(spot_of(edge.b)), across(spot_of(edge.b))} - first;
        const double share = -first.z / span.z;
        return {index, share, first.x + span.x * share, span};
    }

private:
    /// None if any is within `margin`.
    template <class Ring>
    VICINITY_APART unsigned corners_to_the_left(Ring corners, double margin) const noexcept {
        unsigned left = 0;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const double offset = across(spot_of(corners[i]));
            if (std::abs(offset) <= margin) return 0;
            left |= unsigned{offset > 0} << i;
        }
        return left;
    }

    Spot from_;
    double length_;
    Spot heading_{1, 0};
    struct {
        float from_x, from_z, heading_x, heading_z, extent;
    } rough_;
};

/// Where a ray first meets a polygon that it starts outside of.
template <class Ring>
std::optional<Spot> entry_into(const Ring& corners, Spot from, Spot to) noexcept {
    // From very far away even doubles miss an edge, so it is measured from the ray's nearer end.
    const Spot back = from - spot_of(corners[0]);
    const Spot ahead = to - spot_of(corners[0]);
    const bool is_reversed = dot(ahead, ahead) < dot(back, back);
    const RayBand band = is_reversed ? RayBand(to, from) : RayBand(from, to);
    const double blur = rounding_among(corners) / 2;
    double first = std::numeric_limits<double>::infinity();
    std::optional<Spot> entry;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Edge edge = edge_of(corners, i);
        const std::optional<double> along = band.meeting(spot_of(edge.a), spot_of(edge.b), blur);
        if (!along || (is_reversed ? -*along : *along) >= first) continue;
        first = is_reversed ? -*along : *along;
        const EdgePoint nearest = edge.nearest_to(band.spot_at(*along));
        entry =
            nearest.distance_squared <= 3 * blur * blur ? band.spot_at(*along) : edge.spot_at(nearest.share);
    }
    return entry;
}

}  // namespace vicinity::detail
