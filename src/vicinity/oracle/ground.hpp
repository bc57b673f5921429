#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vicinity/model/graph.hpp"
#include "vicinity/model/question.hpp"
#include "vicinity/model/tile.hpp"
#include "vicinity/model/walk_answer.hpp"

// Openings, seams, walls and floods, as docs/walking.md defines them, by Boost.Geometry. Everything is in the
// xz plane, and polygons are closed.
namespace vicinity::oracle {

/// A point in doubles, which hold the difference of any two floats.
struct Spot {
    double x = 0;
    double z = 0;
};

/// Of a segment.
using Ends = std::array<Spot, 2>;

/// A part of a polygon's edge, in shares of it from its first corner: 0 <= `from` <= `to` <= 1.
struct Stretch {
    std::uint8_t edge = 0;
    double from = 0;
    double to = 1;
};

/// The opening of one link to the ground.
struct Passage : Stretch {
    model::Ref target = 0;
    /// The strip between the two linked edges. Empty if they meet or overlap.
    std::vector<Spot> seam;
    Ends own;          ///< at `from` and `to`; an end that is a corner of either polygon has no rounding
    Ends facing;       ///< the same on the target's edge, if openings are shared; otherwise `own`
    double apart = 0;  ///< the widest gap or overlap between the two linked edges
};

/// The first is the contract's. The others are how stock Detour's queries read a link across a border.
enum class Openings : std::uint8_t {
    shared,       ///< the stretch that the two linked edges really share
    stepped,      ///< from `from`/255 to `to`/255, with no seam
    whole_edges,  ///< all of the edge, with no seam
};

/// A ground polygon as its tile gave it: for the kinds of its edges, and its detail mesh.
using PolygonSource = std::function<const model::Polygon&(model::Ref)>;

/// A linked mesh, for one thread. It works out a polygon's parts when they are first asked for, so it is
/// cheap to make, however large the graph. What it is given must outlive it.
class Ground {
public:
    Ground(const model::Graph& graph, PolygonSource source, float tolerance,
           Openings openings = Openings::shared);
    Ground(Ground&&) noexcept;
    ~Ground();

    const model::Graph& graph() const;
    const model::Polygon& source(model::Ref ref) const;

    /// The mesh's tolerance, or 4 float steps at the polygon's largest |x| or |z|.
    double tolerance(const model::Node& node) const;

    /// By edge, the last edge first and then from edge 0, and within an edge in link order. An off-mesh
    /// connection has none.
    const std::vector<Passage>& passages(const model::Node& node);

    /// Those that the question's filter leaves open.
    std::vector<Passage> open_passages(const model::Node& node, const model::Question& question);

    /// The longest stretches that no open passage covers, however short, in the same order of edges.
    std::vector<Stretch> walls(const model::Node& node, const model::Question& question);

    /// In breadth-first order, from the question's start, through open passages within `radius` of `centre`.
    std::vector<const model::Node*> flood(const model::Question& question, Spot centre, double radius);

    /// Whether that flood has more polygons than the question has nodes. It looks no farther than it must.
    bool outgrows_nodes(const model::Question& question, Spot centre, double radius);

private:
    struct State;
    std::unique_ptr<State> state_;
};

inline Spot spot_of(const model::Point& point) {
    return {point.x, point.z};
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

/// How closely a subject is held to the contract.
struct Strictness {
    /// An error up to this long is passed over, if that is more than the tolerance.
    double noticeable = 0;
    /// Our subjects keep the fine print, which stock Detour does not and no player would miss. Each ruling
    /// says what.
    bool fine_print = true;
    /// Whether a start outside its polygon is first moved to the nearest point of it.
    bool moves_start = true;
};

/// What an oracle makes of one answer.
struct Ruling {
    std::optional<std::string> complaint;  ///< one line; none if the answer is right
    double error = 0;                      ///< with a complaint: roughly, the length by which it is off
    bool abstained = false;                ///< some rule was too close to call, and was not applied
    model::WalkAnswer expected;            ///< one right answer, to print and to draw
    std::vector<model::Ref> involved;      ///< the polygons that the right answer depends on, the start first
};

// What the oracles of the queries that walk have in common.

using Nodes = std::span<const model::Node* const>;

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

/// How far off an answer on these polygons may be: the tolerance or what is noticeable, and its own rounding.
double slack_on(const Ground& ground, Nodes nodes, const Strictness& strictness);

/// The least slack of whatever is measured from a point of the question.
inline double slack_at(const model::Point& point) {
    return 6 * float_step_at(point);
}

/// A stretch that an answer may give as a wall.
struct Wall : Stretch {
    const model::Node* node = nullptr;
    bool whole = false;     ///< all of an edge that has a length
    bool real = false;      ///< the contract lists it
    bool required = false;  ///< no answer may overlook it
};

/// One longer than `leeway` is required. Without fine print there are also walls with `from` == `to`, at the
/// ends of openings across a border, where rounded limits may leave a sliver.
std::vector<Wall> possible_walls(Ground& ground, const model::Node& node, const model::Question& question,
                                 const Strictness& strictness, double leeway);

/// Their refs, and then those of the polygons that they link to.
std::vector<model::Ref> with_neighbours(Nodes nodes);

struct Fault {
    std::string complaint;
    double error = 0;
};

/// Of an answer to valid arguments: a refusal, or a number that is not finite.
std::optional<Fault> malformed(const model::WalkAnswer& answer);

Ruling with_fault(Ruling ruling, std::optional<Fault> fault);

/// For arguments that must be refused. `start` is null if it is stale.
Ruling rule_on_refusal(const model::Node* start, const model::WalkAnswer& answer);

}  // namespace vicinity::oracle
