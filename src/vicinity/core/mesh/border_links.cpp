#include <algorithm>
#include <cmath>

#include "vicinity/core/mesh/linking.hpp"

namespace vicinity::detail {
namespace {

/// In world units: how far apart facing edges may lie, and how much of each end of an edge does not count.
constexpr double slack = 0.01F;

/// A border edge as seen from across the border, from its first corner to its second.
struct Profile {
    Profile(const TileState& tile, const BorderEdge& edge) noexcept {
        const StoredPolygon& polygon = tile.polygons[edge.polygon];
        const Vec3& a = polygon.corners()[edge.edge];
        const Vec3& b = polygon.corner_after(edge.edge);
        const bool runs_along_z = edge.side % 4 == 0;
        across = runs_along_z ? a.x : a.z;
        along = {runs_along_z ? a.z : a.x, runs_along_z ? b.z : b.x};
        height = {a.y, b.y};
    }

    float across;
    std::array<float, 2> along;
    std::array<float, 2> height;
};

double height_at(const Profile& edge, double along) noexcept {
    const double rise = double{edge.height[1]} - edge.height[0];
    return rise * along / (double{edge.along[1]} - edge.along[0]);
}

/// Whether the edges cross in height, or come within `gap`, on the stretch from `low` to `high`.
bool meet_in_height(const Profile& a, const Profile& b, double low, double high, double gap) noexcept {
    // The slack is added to differences, since a far coordinate would swallow it.
    const auto gap_at = [&](double end, double inset) {
        return (double{b.height[0]} - a.height[0]) +
               (height_at(b, end - b.along[0] + inset) - height_at(a, end - a.along[0] + inset));
    };
    const double first = gap_at(low, slack);
    const double last = gap_at(high, -slack);
    return std::min(first, last) <= gap && std::max(first, last) >= -gap;
}

std::uint8_t step_at(const Profile& edge, double along) noexcept {
    const double steps = (along - edge.along[0]) * edge_steps / (double{edge.along[1]} - edge.along[0]);
    return static_cast<std::uint8_t>(std::lround(steps));
}

/// Most pairs of floors fail this.
bool may_meet(const TileState& from, const TileState& to, std::uint8_t side) noexcept {
    const Range& ours = from.border_heights[side / 2];
    const Range& theirs = to.border_heights[opposite(side) / 2];
    return std::max(double{theirs.low} - ours.high, double{ours.low} - theirs.high) <= 2.0 * to.climb;
}

/// Calls `visit(link)` for each edge of `to` that this one is to be linked to.
template <class Visit>
void for_each_facing(const TileState& from, const BorderEdge& source, const TileState& to, Visit visit) {
    const Profile edge(from, source);
    const auto [edge_low, edge_high] = std::minmax(edge.along[0], edge.along[1]);
    for (const BorderEdge& target : to.border(opposite(source.side))) {
        const Profile other(to, target);
        const double low = std::max(edge_low, std::min(other.along[0], other.along[1]));
        const double high = std::min(edge_high, std::max(other.along[0], other.along[1]));
        if (high - low <= 2 * slack || std::abs(double{edge.across} - other.across) > slack) continue;
        if (!meet_in_height(edge, other, low, high, 2.0 * to.climb)) continue;

        const std::uint8_t at_low = step_at(edge, low);
        const std::uint8_t at_high = step_at(edge, high);
        visit(StoredLink{&to.polygons[target.polygon], source.edge, source.side, std::min(at_low, at_high),
                         std::max(at_low, at_high)});
    }
}

void link_edge(TileState& from, const BorderEdge& source, const TileState& to) {
    StoredPolygon& polygon = from.polygons[source.polygon];
    const std::uint32_t first_link = polygon.first_link;
    for_each_facing(from, source, to, [&](const StoredLink& link) { from.add_link(polygon, link); });
    if (polygon.first_link != first_link) from.prepare_link_groups(polygon);
}

}  // namespace

std::size_t count_border_links(const TileState& from, const TileState& to, std::uint8_t side,
                               std::size_t enough) noexcept {
    std::size_t count = 0;
    for (const BorderEdge& edge : from.border_edges) {
        if (count > enough) break;
        if (side == Tile::no_side || side == edge.side)
            for_each_facing(from, edge, to, [&count](const StoredLink&) { ++count; });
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
