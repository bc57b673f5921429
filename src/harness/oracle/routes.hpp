#pragma once

#include <functional>
#include <memory>

#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"

// Where links lead, and how far it is.
namespace vicinity::oracle {

/// Of a unit of length in a polygon; at least 1.
using CostOf = std::function<double(const model::Node&)>;

/// A corridor's straight path. Its length is along the ground: it has the height of each opening it crosses.
struct Line {
    std::vector<model::Waypoint> points;  ///< where it turns
    double length = 0;
    double cost = 0;
};

/// The points are first moved onto the first and the last polygon. None if the corridor is broken.
std::optional<Line> line_through(const model::Graph& graph, std::span<const model::Ref> corridor,
                                 const model::Question& question, const CostOf& cost_of);

/// The links of a graph, which must outlive it.
class Routes {
public:
    explicit Routes(const model::Graph& graph);

    /// For each of the graph's nodes, whether it can be reached from one through what the filter passes.
    std::vector<bool> reached_from(model::Ref start, const model::Question& filter) const;

    /// For each node, a number that it shares with those that it can both reach and be reached from.
    std::vector<std::size_t> components(const model::Question& filter) const;

    /// The corridor of the cheapest line by way of a few points of each opening, if one costs less than
    /// `bound`. Its straight path is a bound on the cheapest, and a close one.
    std::vector<model::Ref> cheapest(const model::Question& question, const CostOf& cost_of,
                                     double bound) const;

private:
    struct Links;
    const model::Graph& graph_;
    std::shared_ptr<const Links> links_;
};

}  // namespace vicinity::oracle
