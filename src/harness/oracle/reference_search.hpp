#pragma once

#include <memory>

#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"

namespace vicinity::oracle {

/// The contract's search, written plainly on exact geometry. It remembers the overlaps that it has
/// worked out, so each thread needs its own. The graph must outlive it, unchanged.
class ReferenceSearch {
public:
    ReferenceSearch(const model::Graph& graph, float tolerance);
    ReferenceSearch(ReferenceSearch&&) noexcept;
    ~ReferenceSearch();

    model::Trace run(const model::Question& question);

    /// Whether two of the graph's polygons overlap at the tolerance that the query gives them.
    bool overlap(const model::Node& a, const model::Node& b);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vicinity::oracle
