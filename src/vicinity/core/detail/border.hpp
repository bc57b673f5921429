#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "vicinity/core/detail/portal.hpp"
#include "vicinity/core/tile.hpp"

// Which edges are linked across a tile's border, and how much of them.
namespace vicinity::detail {

/// In world units: how far apart facing edges may lie, and how much of each end of an edge does not count.
inline constexpr double border_slack = 0.01F;

constexpr std::uint8_t opposite(std::uint8_t side) noexcept {
    return side == Tile::no_side ? side : static_cast<std::uint8_t>((side + 4) % 8);
}

/// The way from a cell to itself and to the eight around it, in the order of linking.
struct CellStep {
    std::uint8_t side;
    std::int32_t x;
    std::int32_t y;
};
inline constexpr std::array<CellStep, 9> cell_steps{{{Tile::no_side, 0, 0},
                                                     {0, 1, 0},
                                                     {1, 1, 1},
                                                     {2, 0, 1},
                                                     {3, -1, 1},
                                                     {4, -1, 0},
                                                     {5, -1, -1},
                                                     {6, 0, -1},
                                                     {7, 1, -1}}};

/// The edge of a link from the ground to an off-mesh connection.
inline constexpr std::uint8_t no_edge = 0xff;

/// Shares of an edge.
struct Shares {
    double from;
    double to;

    bool empty() const noexcept { return from > to; }
};

/// The part of an edge that a link opens, in shares of it from its first corner.
struct Stretch {
    double from;
    double to;
    /// The width of the seam: from this edge to the one that faces it, along x or z as the border's side
    /// says.
    double seam_x;
    double seam_z;
    double apart;  ///< how far the two edges lie from each other, in a gap or an overlap
    /// The step up to the facing edge, at `from` and at `to`.
    double rise_from = 0;
    double rise_to = 0;
};

inline constexpr Stretch whole_edge{0, 1, 0, 0, 0};

/// A border edge as seen from across the border, from its first corner to its second.
struct BorderProfile {
    BorderProfile(const Vec3& a, const Vec3& b, std::uint8_t side) noexcept {
        runs_along_z = side % 4 == 0;
        faces_up_axis = side < 4;
        // Members are chosen, since a compiler would branch on a choice of floats.
        is_straight = a.*axes[runs_along_z] == b.*axes[runs_along_z];
        across = a.*axes[runs_along_z];
        along = {a.*axes[!runs_along_z], b.*axes[!runs_along_z]};
        height = {a.y, b.y};
    }

    double signed_length() const noexcept { return double{along[1]} - along[0]; }

    static constexpr std::array axes{&Vec3::z, &Vec3::x};

    bool runs_along_z;
    bool faces_up_axis;
    bool is_straight;  ///< as every baked one is
    float across;
    std::array<float, 2> along;
    std::array<float, 2> height;
};

/// The stretch of the border that two edges have in common. Its length is negative if they have none.
class SharedStretch {
public:
    SharedStretch(const BorderProfile& edge, const BorderProfile& other) noexcept
        : edge_(edge),
          other_(other),
          low_(std::max(std::min(edge.along[0], edge.along[1]), std::min(other.along[0], other.along[1]))),
          high_(std::min(std::max(edge.along[0], edge.along[1]), std::max(other.along[0], other.along[1]))) {}

    double length() const noexcept { return high_ - low_; }

    bool is_all_of_edge() const noexcept {
        return low_ == std::min(edge_.along[0], edge_.along[1]) &&
               high_ == std::max(edge_.along[0], edge_.along[1]);
    }

    /// `climb` is that of the other edge's tile.
    bool is_to_be_linked(double climb) const noexcept {
        if (length() <= 2 * border_slack || std::abs(double{edge_.across} - other_.across) > border_slack)
            return false;
        return meets_in_height(2.0 * climb);
    }

    /// These two need the first edge to have a length.
    Stretch stretch() const noexcept {
        const double at_low = (low_ - edge_.along[0]) / edge_.signed_length();
        const double at_high = (high_ - edge_.along[0]) / edge_.signed_length();
        const unsigned has_gap = unsigned{edge_.is_straight} & unsigned{other_.is_straight} &
                                 unsigned{(other_.across > edge_.across) == edge_.faces_up_axis};
        const double offset = double{other_.across} - edge_.across;
        const unsigned along_z = edge_.runs_along_z;
        const bool is_reversed = at_high < at_low;
        return {std::min(at_low, at_high),
                std::max(at_low, at_high),
                offset * (has_gap & along_z),
                offset * (has_gap & ~along_z),
                std::abs(offset),
                rise_at(is_reversed ? high_ : low_, 0),
                rise_at(is_reversed ? low_ : high_, 0)};
    }

    std::array<std::uint8_t, 2> steps() const noexcept {
        const std::uint8_t at_low = step_at(low_);
        const std::uint8_t at_high = step_at(high_);
        return {std::min(at_low, at_high), std::max(at_low, at_high)};
    }

private:
    static double height_at(const BorderProfile& edge, double along) noexcept {
        const double rise = double{edge.height[1]} - edge.height[0];
        return rise * along / edge.signed_length();
    }

    /// The inset is added to differences, since a far coordinate would swallow it.
    double rise_at(double end, double inset) const noexcept {
        return (double{other_.height[0]} - edge_.height[0]) +
               (height_at(other_, end - other_.along[0] + inset) -
                height_at(edge_, end - edge_.along[0] + inset));
    }

    /// Whether the edges cross in height, or come within `gap`.
    bool meets_in_height(double gap) const noexcept {
        const double first = rise_at(low_, border_slack);
        const double last = rise_at(high_, -border_slack);
        return std::min(first, last) <= gap && std::max(first, last) >= -gap;
    }

    std::uint8_t step_at(double along) const noexcept {
        const double steps = (along - edge_.along[0]) * edge_steps / edge_.signed_length();
        return static_cast<std::uint8_t>(std::lround(steps));
    }

    BorderProfile edge_;
    BorderProfile other_;
    double low_;
    double high_;
};

}  // namespace vicinity::detail
