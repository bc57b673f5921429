#pragma once

#include <unordered_map>

#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"
#include "harness/oracle/geometry.hpp"

namespace vicinity::oracle {

/// The contract's search, written plainly on exact geometry. It remembers what it has worked out, so each
/// thread needs its own. The graph must outlive it, unchanged.
class ReferenceSearch {
public:
    ReferenceSearch(const model::Graph& graph, float tolerance) : graph_(graph), tolerance_(tolerance) {}

    model::Trace run(const model::Question& question);

    /// Whether two of the graph's polygons overlap at the tolerance that the query gives them.
    bool overlap(const model::Node& a, const model::Node& b);

private:
    /// What is kept of a polygon once a search has come there: each thread of an audit sees few.
    struct Note {
        const model::Node* node = nullptr;
        Box box;
        std::vector<Note*> targets;  ///< of its links, each looked up when first walked
        std::uint64_t closed_in_search = 0;
    };

    Note& note_of(model::Ref ref);
    model::Outcome walk(const model::Question& question, Note& from, model::Visit& visit);
    model::Outcome admit(const model::Question& question, Note& note, model::Visit& visit);

    const model::Graph& graph_;
    float tolerance_;
    std::unordered_map<model::Ref, Note> notes_;
    std::unordered_map<std::size_t, bool> known_pairs_;
    std::uint64_t search_ = 0;
    std::size_t closed_ = 0;
    std::vector<Note*> accepted_;
    std::vector<Box> run_boxes_;
};

}  // namespace vicinity::oracle
