#pragma once

#include "harness/oracle/box_index.hpp"
#include "harness/oracle/linker.hpp"

// What the linker's files share. Their comparisons know when rounding could have turned them.
namespace vicinity::oracle {

/// Ordered so that std::min is "and" and std::max is "or".
enum class Certainty : std::uint8_t { no, unsure, yes };

/// Relative errors that cover a few dozen roundings in doubles, and a handful in floats.
inline constexpr double double_noise = 0x1p-47;
inline constexpr double float_noise = 0x1p-21;

constexpr Certainty negate(Certainty certainty) {
    if (certainty == Certainty::unsure) return certainty;
    return certainty == Certainty::yes ? Certainty::no : Certainty::yes;
}

/// With a margin of 0 it is never unsure.
inline Certainty at_most(double value, double limit, double margin) {
    if (std::abs(value - limit) < margin) return Certainty::unsure;
    return value <= limit ? Certainty::yes : Certainty::no;
}

/// Taking the larger term back out of a rounded sum is itself exact, so it shows what was lost.
inline bool sum_is_exact(double a, double b) {
    const double sum = a + b;
    return sum - a == b && sum - b == a;
}

inline bool product_is_exact(double a, double b) {
    return std::fma(a, b, -(a * b)) == 0;
}

/// Whether a - b <= limit.
inline Certainty gap_at_most(double a, double b, double limit) {
    return at_most(a - b, limit, sum_is_exact(a, -b) ? 0 : double_noise * std::abs(a - b));
}

/// The values that one end of a portal may take, in 255ths.
struct Steps {
    std::uint8_t least = 0;
    std::uint8_t most = 0;
    bool holds(std::uint8_t step) const { return least <= step && step <= most; }
};

/// A link of the contract, and the freedom that rounding leaves a subject.
struct ExpectedLink {
    model::Link link;
    Steps from{0, 0};
    Steps to{255, 255};
    bool required = true;                 ///< no rounding could lose it
    Certainty contract = Certainty::yes;  ///< whether it is there with no rounding
    bool through_corner = false;          ///< it is not, and is far from a close call
    bool any_landing = false;
    bool is_marginal = false;

    bool has_route_of(const model::Link& other) const {
        return link.target == other.target && link.edge == other.edge;
    }

    bool admits(const model::Link& other) const {
        return has_route_of(other) && link.side == other.side && from.holds(other.from) &&
               to.holds(other.to) && other.from <= other.to && (any_landing || link.landing == other.landing);
    }
};

/// By polygon, then by edge.
std::vector<BorderEdge> border_edges(const model::Tile& tile);

struct Crossing {
    std::optional<ExpectedLink> due;  ///< its target is left for the caller
    bool too_close_to_call = false;
};

/// The edges are of opposite sides, and `climb` is that of the target's tile.
Crossing weigh_crossing(const BorderEdge& source, const BorderEdge& target, float climb, Precision precision);

struct ConnectionEnd {
    model::Point point;
    float radius = 0;
    float climb = 0;  ///< of its own tile
};

struct Landing {
    std::uint32_t polygon = 0;
    model::Point point;
};

struct LandingRuling {
    std::optional<Landing> landing;
    bool too_close_to_call = false;
    bool is_marginal = false;  ///< as in `LinkFault`
};

/// Gives `claimed` back if the contract allows it, ties and rounding included, and else the best landing.
/// With `any_point`, only the claim's polygon counts.
LandingRuling rule_on_landing(const model::Tile& ground, const BoxIndex& boxes, const ConnectionEnd& end,
                              const std::optional<Landing>& claimed, bool any_point = false);

/// For a subject that works in floats, takes heights from the detail mesh, and finds its candidates by coarse
/// boxes. It is the contract's ruling, unless one of those explains another claim, which then stands as too
/// close to call.
LandingRuling rule_on_float_landing(const model::Tile& ground, const BoxIndex& boxes,
                                    const ConnectionEnd& end, const std::optional<Landing>& claimed);

/// These two allow for rounding.
bool may_move_to(model::Point end, model::Point moved, float radius);
bool may_lie_on(const model::Polygon& polygon, model::Point point);

/// Every link that the contract gives a world. A removal only takes links away, so these are the links
/// made by adding the tiles now present in their order of arrival.
class ExpectedLinks {
public:
    /// `claimed` only picks among the landings that are allowed.
    ExpectedLinks(const PlacedTiles& world, const model::Graph& claimed, Precision precision);

    /// Replaces `expected` with one polygon's, in link order.
    void links_of(const PlacedTile& placed, std::size_t polygon, std::vector<ExpectedLink>& expected) const;

    std::size_t abstentions() const { return abstentions_; }

private:
    void add(const PlacedTile& placed);
    void join_cell(const PlacedTile& placed, std::uint8_t side);
    void link_borders(const PlacedTile& source, const PlacedTile& target, std::uint8_t side);
    void land_ends(const PlacedTile& owner, const PlacedTile& ground, std::uint8_t side);
    void land(const PlacedTile& owner, std::size_t connection, bool at_start, const PlacedTile& ground);

    const PlacedTiles& world_;
    const model::Graph& claimed_;
    Precision precision_;
    std::multimap<model::Ref, ExpectedLink>
        made_;                              ///< by polygon, the oldest first; inner links are not here
    std::map<model::Ref, BoxIndex> boxes_;  ///< of the tiles that a connection has come to
    std::size_t abstentions_ = 0;
};

/// Holds the links that a subject claims for `node` to the expected ones. Fills in the node's right links,
/// and adds each difference to the verdict: as a fault or, if rounding could have made it, as an abstention.
void compare_links(std::span<const ExpectedLink> expected, std::span<const model::Link> claimed,
                   model::Node& node, LinkVerdict& verdict);

}  // namespace vicinity::oracle
