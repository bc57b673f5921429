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

/// Calls `visit(link, facing_edge)` for each edge of `to` that this one is to be linked to.
template <class Visit>
void for_each_facing(const TileState& from, const BorderEdge& source, const TileState& to, Visit visit) {
    const BorderProfile edge = profile_of(from, source);
    for (const BorderEdge& target : to.border(opposite(source.side))) {
        const SharedStretch shared(edge, profile_of(to, target));
        if (!shared.is_to_be_linked(to.climb)) continue;
        const auto [first, last] = shared.steps();
        visit(StoredLink{&to.polygons[target.polygon], source.edge, source.side, first, last}, target.edge);
    }
}

void link_edge(TileState& from, const BorderEdge& source, const TileState& to) {
    StoredPolygon& polygon = from.polygons[source.polygon];
    const std::uint32_t first_link = polygon.first_link;
    for_each_facing(from, source, to, [&](const StoredLink& link, std::uint8_t facing_edge) {
        from.add_link(polygon, link);
        from.facing_edges.resize(from.links.capacity());
        from.facing_edges[polygon.first_link] = facing_edge;
    });
    if (polygon.first_link != first_link) from.prepare_link_groups(polygon);
}

}  // namespace

std::size_t count_border_links(const TileState& from, const TileState& to, std::uint8_t side,
                               std::size_t enough) noexcept {
    std::size_t count = 0;
    for (const BorderEdge& edge : from.border_edges) {
        if (count > enough) break;
        if (side == Tile::no_side || side == edge.side)
            for_each_facing(from, edge, to, [&count](const StoredLink&, std::uint8_t) { ++count; });
    }
    return count;
}

void link_borders(TileState& from, const TileState& to, std::uint8_t side) {
    if (side != Tile::no_side) {
        if (side % 2 != 0 || !may_meet(from, to, side)) return;
        for (const BorderEdge& edge : from.border(side)) link_edge(from, edge, to);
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
    for (const BorderEdge& edge : edges) link_edge(from, edge, to);
}

}  // namespace vicinity::detail
