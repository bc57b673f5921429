#pragma once

#include "harness/check/stock.hpp"

// Stock's faults in the search, and how a Detour is measured for them.
namespace vicinity::neighbourhood {

inline constexpr check::Cause silent_truncation{
    "silent-truncation", "The search runs out of its 64 nodes or its queue of 48, and reports success."};
inline constexpr check::Cause unchecked_sibling{
    "unchecked-sibling", "A polygon is returned although it lies over another that its parent links to."};
inline constexpr check::Cause first_link_only{
    "first-link-only",
    "Of two links to one neighbour only the first is measured, so a near opening is missed."};

check::Checks checks();

/// As `check::explain_on_ground`. The search is judged on the subject's own links, and the links apart.
const check::Cause* explain(check::Runner& runner, check::Judgement& judged);

/// How a Detour's search behaves on the fixed worlds. The defaults are stock's.
struct SearchProfile {
    /// No more than this is measured.
    static constexpr std::uint32_t most_nodes = 2048;

    std::uint32_t nodes = 64;
    std::uint32_t queue = 48;
    bool queue_or_more = false;  ///< the nodes ran out first
    bool first_link_only = true;
    bool unchecked_sibling = true;
    bool false_overlap = true;
    std::optional<float> tolerance;  ///< if it is a length
};

/// Measured on first asking. Throws `SubjectCrash` if the subject falls over.
const SearchProfile& profile_of(const subjects::Subject& subject);

// Small worlds that each put one thing to a search. Each ends with its question.

/// Squares in a row, so that the search takes a node for each and queues one at a time.
model::WorldCase row_of(int polygons);

/// A tree of hexagons. This many wait in the queue at once, and only the last of them leads on.
model::WorldCase tree_that_queues(int polygons);

/// The second outline is reached from the first by way of a third, or else both are reached from it.
model::WorldCase pair_of_cousins(const model::Outline& first, const model::Outline& second);
model::WorldCase pair_of_siblings(const model::Outline& first, const model::Outline& second);

/// The start has two links to its neighbour, and only the second is in reach.
model::WorldCase two_links_to_one_neighbour();

/// Two squares so far out that stock takes them to overlap.
model::WorldCase far_pair();

}  // namespace vicinity::neighbourhood
