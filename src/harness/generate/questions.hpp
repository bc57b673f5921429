#pragma once

#include "harness/generate/choices.hpp"
#include "harness/model/case.hpp"
#include "harness/model/graph.hpp"

// What the queries' generators share. What it makes of given bytes is frozen, for saved inputs.
namespace vicinity::generate {

/// A point, and how far from it something of the mesh lies, to within a float step.
struct NearTie {
    model::Point centre;
    float distance = 0;
};

/// Where a world's generator wants a question asked. The query makes the question.
struct QuestionSite {
    Choices& choices;
    const model::Tile& tile;
    std::uint32_t polygon;  ///< the start: ground, a connection, or past both
    double scale;           ///< a cell of the tile grid is 8 times this wide
    bool with_flags;
    bool with_ties = true;       ///< whether to look for values at which rounding would decide
    std::optional<NearTie> tie;  ///< to ask from, if the world has made one; never in version 1
};

using QuestionGenerator = model::Question (*)(const QuestionSite& site);

/// `share` of the way from `a` to `b`, or beyond it.
model::Point between(const model::Point& a, const model::Point& b, double share);

model::Point point_inside(const model::Outline& corners);

/// The filter and the sizes of the buffer and the pool. Now and then it also spoils an argument.
void choose_limits(const QuestionSite& site, model::Question& question);

/// Mostly in the start polygon, or on its rim; seldom outside it.
model::Point choose_footing(const QuestionSite& site);

/// On an edge of the start polygon, mostly one with ground beyond it: in its seam, a hair off it, or past it.
model::Point choose_near_edge(const QuestionSite& site);

/// A polygon with walls all round, and a question from it.
struct Island {
    model::Outline corners;
    model::Question question;
};

/// Now and then adds to a tile what `make` makes of one of its polygons, and asks its question.
void add_island(Choices& choices, model::WorldCase& world, Island (*make)(Choices&, const model::Outline&));

/// Gives the polygons areas. Worlds are made to try the overlap test, so some have openings to a polygon that
/// lies elsewhere, or back over the first. The contract of a line is silent there, so in most it walls those
/// off. Most also get Detour's winding, since stock's failure on a mirrored polygon hides any other.
void fit_for_lines(Choices& choices, model::WorldCase& world);

/// A place of a level to ask from. Unlike all above, probes may change.
struct Probe {
    std::size_t node;  ///< its index in the graph
    model::Point centre;
    model::Point end;      ///< for a query that takes one
    unsigned variety = 0;  ///< of a query that is asked in several ways
    model::Ref goal = 0;
};

/// At the middle of each ground polygon, with the varieties 1, 2, 3 and so on.
std::vector<Probe> probe_each_polygon(const model::Graph& graph, const model::Question& question);

/// For each ground polygon: its middle, a point just inside each corner, and one just inside each edge that
/// crosses a tile border.
std::vector<Probe> probe_everywhere(const model::Graph& graph, const model::Question& question);

/// A point on a ground polygon's outline.
struct RimSpot {
    std::size_t node;
    model::Point at;
    model::Point middle;  ///< of the polygon
    bool is_open;
    bool is_on_border;  ///< some link of its edge crosses one
    double out_x;       ///< across the edge, 1 long
    double out_z;

    /// So far towards the middle, or else halfway.
    model::Point inside(double length) const;
    /// So far outside, and then so many floats farther.
    model::Point outside(double length, int steps = 0) const;
};

/// The middle of every opening, and of every wall. Random probes seldom meet a seam or a part-open edge.
std::vector<RimSpot> rim_spots(const model::Graph& graph);

/// Each at a random point of a random ground polygon, with an end up to `step` from it along x and along z. A
/// seed gives the same ones on every platform.
std::vector<Probe> probe_at_random(const model::Graph& graph, std::uint64_t count, std::uint64_t seed,
                                   float step = 0);

}  // namespace vicinity::generate
