#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "vicinity/oracle/expected_link.hpp"
#include "vicinity/oracle/world.hpp"

namespace vicinity::oracle {

/// Every link that the contract gives a world. A removal only takes links away, so these are the links
/// made by adding the tiles now present in their order of arrival.
class ExpectedLinks {
public:
    /// `claimed` only picks among the landings that are allowed.
    ExpectedLinks(const World& world, const model::Graph& claimed, Precision precision);

    /// Replaces `expected` with one polygon's, in link order.
    void links_of(const PlacedTile& placed, std::size_t polygon, std::vector<ExpectedLink>& expected) const;

    std::size_t abstentions() const { return abstentions_; }

private:
    static constexpr std::size_t none = static_cast<std::size_t>(-1);

    struct Entry {
        ExpectedLink due;
        std::size_t next;
    };

    /// Where a tile's polygons start in `newest_`.
    std::size_t first_polygon(const PlacedTile& placed) const;
    void push_front(const PlacedTile& placed, std::size_t polygon, const ExpectedLink& due);

    void add(const PlacedTile& placed);
    void join_cell(const PlacedTile& placed, std::uint8_t side);
    void link_borders(const PlacedTile& source, const PlacedTile& target, std::uint8_t side);
    void land_ends(const PlacedTile& owner, const PlacedTile& ground, std::uint8_t side);
    void land(const PlacedTile& owner, std::size_t connection, bool at_start, const PlacedTile& ground);

    const World& world_;
    const model::Graph& claimed_;
    Precision precision_;
    std::vector<std::pair<model::Ref, std::size_t>> first_polygons_;  ///< by rising ref
    std::vector<std::size_t> newest_;  ///< each polygon's newest entry; inner links have none
    std::vector<Entry> entries_;
    std::size_t abstentions_ = 0;
};

}  // namespace vicinity::oracle
