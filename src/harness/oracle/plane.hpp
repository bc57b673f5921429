#pragma once

#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/oracle/geometry.hpp"

// Measuring on closed polygons and their edges in the xz plane, by Boost.Geometry.
namespace vicinity::oracle {

using model::Spot;
using model::spot_of;

/// Of a segment.
using Ends = std::array<Spot, 2>;

/// A part of a polygon's edge, in shares of it from its first corner: 0 <= `from` <= `to` <= 1.
struct Stretch {
    std::uint8_t edge = 0;
    double from = 0;
    double to = 1;
};

inline const model::Point& second_corner(const model::Node& node, std::uint8_t edge) {
    return node.corners[(edge + 1U) % node.corners.size()];
}

/// The point at a share of one of the polygon's edges, and its height.
Spot spot_on(const model::Node& node, std::uint8_t edge, double share);
double height_on(const model::Node& node, std::uint8_t edge, double share);

double distance(Spot a, Spot b);
double distance(Spot spot, const model::Node& node, const Stretch& stretch);

/// 0 inside.
double distance(Spot spot, const model::Node& node);
double distance(Spot spot, std::span<const Spot> ring);

Spot nearest(Spot spot, const model::Node& node, const Stretch& stretch);
Spot nearest(Spot spot, const model::Node& node);

/// Exact, for a ring of any winding and any number of corners.
bool covers(std::span<const Spot> ring, Spot spot);
Spot nearest(Spot spot, std::span<const Spot> ring);
std::vector<Spot> ring_of(const model::Node& node);

double length(const model::Node& node, const Stretch& stretch);
Ends ends_of(const model::Node& node, std::uint8_t edge);

/// Exact: 0 if `spot` is in line with the ends, and otherwise 1 or -1.
int side_of(Spot spot, const Ends& line);

/// Exact, for segments of no length too.
bool touch(const Ends& a, const Ends& b);

/// Of two edges on one border, each given by where it starts and ends along that: the ends of their
/// intersection, in the order of the first. None if they do not touch.
std::optional<std::array<double, 2>> intersection_on_border(std::array<double, 2> edge,
                                                            std::array<double, 2> facing);

/// The part of a segment that lies near a line.
struct Meeting {
    double first = 0;  ///< the least distance along the line
    double last = 0;   ///< and the greatest
    double from = 0;   ///< in shares of the segment
    double to = 1;
};

/// A segment as a frame to measure in. One of no length points along x.
class Course {
public:
    Course(Spot from, Spot to);

    double length() const { return length_; }
    Spot direction() const { return direction_; }
    Spot at(double along) const { return {from_.x + along * direction_.x, from_.z + along * direction_.z}; }
    double along(Spot spot) const {
        return (spot.x - from_.x) * direction_.x + (spot.z - from_.z) * direction_.z;
    }
    double aside(Spot spot) const {
        return (spot.z - from_.z) * direction_.x - (spot.x - from_.x) * direction_.z;
    }

    /// The part of `ends` within `radius` of the endless line that runs `offset` aside.
    std::optional<Meeting> meeting(const Ends& ends, double radius, double offset = 0) const;

private:
    Spot from_;
    double length_;
    Spot direction_{1, 0};
};

/// The first of those that tie.
std::uint8_t nearest_edge(Spot spot, const model::Node& node);

/// The share of the edge at which it is nearest to the spot.
double share_at(Spot spot, const model::Node& node, std::uint8_t edge);

/// None if the polygon has no area, or the edge no length.
std::optional<Spot> inward_normal(const model::Node& node, std::uint8_t edge);

/// Rounded to floats. Corners come back bit for bit.
model::Point point_on(const model::Node& node, std::uint8_t edge, double share);
model::Segment segment_on(const model::Node& node, const Stretch& stretch);

/// Whether the point's y is that of the edge within `leeway` of its nearest point, give or take `leeway`.
bool at_edge_height(const model::Point& point, const model::Node& node, std::uint8_t edge, double leeway);

/// Whether both ends are within `leeway` of the stretch's, and at the edge's height.
bool lies_along(const model::Segment& segment, const model::Node& node, const Stretch& stretch,
                double leeway);

bool is_finite(const model::Point& point);
bool is_radius(float radius);
bool same_bits(const model::Point& a, const model::Point& b);

/// The float step at the largest |x| or |z|.
double float_step_at(const model::Point& point);
double float_step_at(const model::Node& node);

}  // namespace vicinity::oracle
