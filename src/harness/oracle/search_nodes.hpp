#pragma once

#include "harness/oracle/ruling.hpp"

// The node pool is public after a search, and shows whether costs were obeyed.
namespace vicinity::oracle {

double span_of(const model::Point& a, const model::Point& b);

/// By the question's costs. A connection has area 0.
double unit_cost(const Inquiry& inquiry, const model::Node& node);

class SearchNodes {
public:
    /// `goal` is the polygon whose nodes' costs include the way on to the question's end, or 0.
    SearchNodes(const Inquiry& inquiry, const model::Answer& answer, model::Ref goal);

    /// Whether the first is the start's, and each of these has one. If not, a fork keeps its nodes elsewhere.
    bool explain(std::span<const model::Ref> polygons) const;

    /// Whether they lie at the middles of portals and stay there, so that their costs can be worked out.
    bool are_at_middles() const { return are_at_middles_; }

    /// One that lies neither there nor in its polygon.
    Broken misplaced() const;

    /// The nodes that these polygons lead to, where none costs less than the one before it and the step.
    std::vector<const model::SearchNode*> ends_of(std::span<const model::Ref> chain) const;

    /// A link of a closed node that would make its target cheaper, of those that `must_follow`.
    Broken cheaper_way(const LinkTest& must_follow) const;

    std::span<const model::SearchNode* const> of(model::Ref polygon) const;

    /// What floats lose of a sum of this size.
    static double rounding(const model::SearchNode& node) { return 4e-6 * std::abs(node.total) + 1e-18; }

    /// The subject's polygons.
    const model::Graph& graph;

private:
    double cost_by(const model::SearchNode& from, const model::SearchNode& to) const;

    const Inquiry& inquiry_;
    const std::vector<model::SearchNode>& all_;
    model::Ref goal_;
    std::unordered_map<model::Ref, std::vector<const model::SearchNode*>> by_polygon_;
    std::vector<bool> is_at_middle_;
    bool are_at_middles_ = false;
};

/// Whether one of them has a link onto a connection that has none back. Detour then finds no portal, and goes
/// on with whatever its memory held.
bool meets_half_linked_connection(const model::Graph& graph, std::span<const model::Ref> polygons);

/// What is wrong with `out_of_nodes`, if anything.
Broken false_lack_of_nodes(const model::Question& question, const model::Answer& answer);

/// What is wrong with a list that was given this much room, as the start of the whole one, and with its flag.
Broken bad_beginning(const Inquiry& inquiry, const auto& whole, const auto& given, bool is_flagged) {
    const std::size_t room = inquiry.question.max_results;
    if (!std::ranges::equal(given, std::span(whole).first(std::min(room, whole.size()))))
        return Violation{Rule::polygons, "it is not the start of the answer with room for all, in one slice"};
    if (is_flagged && whole.size() == room)
        return inquiry.keeps(Rule::just_full)
                   ? Broken({Rule::just_full, "a buffer that holds it all is flagged as too small"})
                   : Broken();
    if (is_flagged != (whole.size() > room))
        return Violation{Rule::status, "buffer_too_small is not set just when some is left out"};
    return {};
}

}  // namespace vicinity::oracle
