#pragma once

#include <memory>

#include "vicinity/scene/graph.hpp"
#include "vicinity/scene/query.hpp"

namespace vicinity::oracle {

/// The contract's search, written plainly on exact geometry. It remembers the overlaps that it has
/// worked out, so each thread needs its own. The graph must outlive it, unchanged.
class ReferenceSearch {
public:
    ReferenceSearch(const scene::Graph& graph, float tolerance);
    ReferenceSearch(ReferenceSearch&&) noexcept;
    ReferenceSearch& operator=(ReferenceSearch&&) noexcept;
    ~ReferenceSearch();

    scene::Trace run(const scene::Query& query);

    /// Whether two of the graph's polygons overlap at the tolerance that the query gives them.
    bool overlap(const scene::Node& a, const scene::Node& b);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vicinity::oracle
