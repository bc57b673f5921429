#pragma once

#include <cstdint>

#include "vicinity/model/graph.hpp"
#include "vicinity/oracle/certainty.hpp"

namespace vicinity::oracle {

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
    bool stock_may_omit = false;

    bool has_route_of(const model::Link& other) const {
        return link.target == other.target && link.edge == other.edge;
    }

    bool admits(const model::Link& other) const {
        return has_route_of(other) && link.side == other.side && from.holds(other.from) &&
               to.holds(other.to) && other.from <= other.to && (any_landing || link.landing == other.landing);
    }
};

}  // namespace vicinity::oracle
