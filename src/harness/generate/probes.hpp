#pragma once

#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"

// Places of a level to ask from.
namespace vicinity::generate {

struct Probe {
    std::size_t node;  ///< its index in the graph
    model::Point centre;
    model::Point end;  ///< for a query that takes one
};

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

/// The middle of every opening, and of every wall. Random probes meet a seam or a part-open edge once in
/// thousands.
std::vector<RimSpot> rim_spots(const model::Graph& graph);

/// Each at a random point of a random ground polygon, with an end up to `step` from it along x and along z. A
/// seed gives the same ones on every platform.
std::vector<Probe> probe_at_random(const model::Graph& graph, std::uint64_t count, std::uint64_t seed,
                                   float step = 0);

}  // namespace vicinity::generate
