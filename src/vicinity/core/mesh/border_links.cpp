#include <algorithm>

#include "vicinity/core/mesh/linking.hpp"

namespace vicinity::detail {
namespace {

BorderProfile profile_of(const TileState& tile, const BorderEdge& edge) noexcept {
    return detail::profile_of(tile.polygons[edge.polygon], edge.edge, edge.side);
}

/// Most pairs of floors fail this.
bool may_meet(const TileState& from, const TileState& to, std::uint8_t side) noexcept {
    const Range& ours = from.border_heights[side / 2];
    const Range& theirs = to.border_heights[opposite(side) / 2];
    return std::max(double{theirs.low} - ours.high, double{ours.low} - theirs.high) <= 2.0 * to.climb;
}

/// Every edge that this one links to meets it.
Space space_facing(const BorderProfile& edge, double climb) noexcept {
    const Range along = Range::over(edge.along[0], edge.along[1]);
    const Range across = Range::over(edge.across, edge.across, border_slack);
    const Range y = Range::over(edge.height[0], edge.height[1], 2 * climb);
    return edge.runs_along_z ? Space{across, y, along} : Space{along, y, across};
}

class EdgeLinker {
public:
    EdgeLinker(TileState& from, const TileState& to, LinkRoom& room) noexcept
        : from_(from), to_(to), room_(room) {}

    void link(const BorderEdge& source) {
        if (room_.is_overdrawn()) return;
        const BorderProfile edge = profile_of(from_, source);
        const std::span<const BorderEdge> facing = to_.border(opposite(source.side));
        if (facing.size() <= 16) {
            for (const BorderEdge& target : facing) link_if_due(source, edge, target);
            return;
        }
        near_.clear();
        to_.border_index.all_meeting(space_facing(edge, to_.climb), [&](std::uint32_t index) {
            if (to_.border_edges[index].side == opposite(source.side)) near_.push_back(index);
            return true;
        });
        std::sort(near_.begin(), near_.end());
        for (const std::uint32_t index : near_) link_if_due(source, edge, to_.border_edges[index]);
    }

private:
    void link_if_due(const BorderEdge& source, const BorderProfile& edge, const BorderEdge& target) {
        const SharedStretch shared(edge, profile_of(to_, target));
        if (!shared.is_to_be_linked(to_.climb)) return;
        const auto [first, last] = shared.steps();
        from_.add_border_link(from_.polygons[source.polygon],
                              {&to_.polygons[target.polygon], source.edge, source.side, first, last},
                              target.edge);
        --room_.left;
    }

    TileState& from_;
    const TileState& to_;
    LinkRoom& room_;
    std::vector<std::uint32_t> near_;
};

}  // namespace

void link_borders(TileState& from, const TileState& to, std::uint8_t side, LinkRoom& room) {
    EdgeLinker linker(from, to, room);
    if (side != Tile::no_side) {
        if (side % 2 != 0 || !may_meet(from, to, side)) return;
        for (const BorderEdge& edge : from.border(side)) linker.link(edge);
        return;
    }

    // Layers of one cell meet on every side, and links are made in the order of polygons and edges.
    std::vector<BorderEdge> edges;
    for (std::uint8_t each = 0; each < 8; each += 2) {
        const std::span<const BorderEdge> border = from.border(each);
        if (may_meet(from, to, each)) edges.insert(edges.end(), border.begin(), border.end());
    }
    std::sort(edges.begin(), edges.end(), [](const BorderEdge& a, const BorderEdge& b) {
        return std::pair(a.polygon, a.edge) < std::pair(b.polygon, b.edge);
    });
    for (const BorderEdge& edge : edges) linker.link(edge);
}

}  // namespace vicinity::detail
