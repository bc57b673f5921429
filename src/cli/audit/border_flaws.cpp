#include "cli/audit/flaws.hpp"
#include "harness/oracle/ground.hpp"

namespace vicinity::audit {
namespace {

using model::Node;
using model::Point;
using oracle::slack;

struct Border {
    const Node* node;
    std::uint8_t edge;
    std::uint8_t side;

    const Point& first() const { return node->corners[edge]; }
    const Point& last() const { return node->corners[(edge + 1U) % node->corners.size()]; }
    double across() const { return side % 4 == 0 ? first().x : first().z; }
    double along(const Point& point) const { return side % 4 == 0 ? point.z : point.x; }
    double share_at(double at) const { return (at - along(first())) / (along(last()) - along(first())); }

    Point point_at(double at) const {
        const auto mix = [share = share_at(at)](double a, double b) {
            return static_cast<float>(std::lerp(a, b, share));
        };
        return {mix(first().x, last().x), mix(first().y, last().y), mix(first().z, last().z)};
    }

    bool is_open_at(double step) const {
        return std::ranges::any_of(node->links, [&](const model::Link& link) {
            return link.edge == edge && link.from - 1 <= step && step <= link.to + 1;
        });
    }

    bool is_all_open() const {
        return is_open_at(0) && std::ranges::all_of(node->links, [this](const model::Link& link) {
                   return link.edge != edge || link.to >= 254 || is_open_at(link.to + 1.5);
               });
    }
};

std::vector<Border> borders_of(const LoadedBlock& block, const Node& node) {
    std::vector<Border> borders;
    for (std::size_t edge = 0; !node.off_mesh && edge < node.corners.size(); ++edge) {
        const auto [kind, side] = block.links.linker->polygon(node.ref).edges[edge];
        if (kind == model::Edge::Kind::border)
            borders.push_back({&node, static_cast<std::uint8_t>(edge), static_cast<std::uint8_t>(side)});
    }
    return borders;
}

/// The ends of the stretch that they have in common, if it is long enough to link.
std::optional<std::array<double, 2>> shared_by(const Border& one, const Border& other) {
    const auto [low, high] = std::minmax({one.along(one.first()), one.along(one.last())});
    const auto [other_low, other_high] = std::minmax({other.along(other.first()), other.along(other.last())});
    const std::array ends{std::max(low, other_low), std::min(high, other_high)};
    if (other.side != (one.side + 4) % 8 || ends[1] - ends[0] <= 2 * slack) return std::nullopt;
    return ends;
}

/// Whether they come within `reach` of each other in height, anywhere between these ends.
bool meet_in_height(const Border& one, const Border& other, const std::array<double, 2>& ends, double reach) {
    const auto rise_at = [&](double at) { return double{one.point_at(at).y} - other.point_at(at).y; };
    const auto [least, most] = std::minmax({rise_at(ends[0]), rise_at(ends[1])});
    return least <= reach && most >= -reach;
}

}  // namespace

std::vector<BorderFlaw> find_seam_gaps(const LoadedBlock& block) {
    using Place = std::array<std::int64_t, 3>;  // a cell, and a side of it
    std::map<Place, std::vector<Border>> unlinked;
    for (const Node& node : block.graph().nodes) {
        for (const Border& border : borders_of(block, node)) {
            const Tile& tile = block.level.tiles[block.tile_of(node.ref)].tile;
            if (!border.is_all_open()) unlinked[{tile.x, tile.y, border.side}].push_back(border);
        }
    }

    std::vector<BorderFlaw> gaps;
    for (const auto& [place, borders] : unlinked) {
        const auto [x, y, side] = place;
        const std::int64_t onwards = side < 4 ? 1 : -1;
        const auto facing = unlinked.find(
            {x + (side % 4 == 0 ? onwards : 0), y + (side % 4 == 0 ? 0 : onwards), (side + 4) % 8});
        if (facing == unlinked.end() || !block.owns(borders[0].node->ref)) continue;
        // A tile cache's layers also have borders in the middle of their cell.
        const double widest =
            (side % 4 == 0 ? block.level.options.tile_width : block.level.options.tile_depth) / 2;
        for (const Border& one : borders) {
            const double climb = block.level.tiles[block.tile_of(one.node->ref)].tile.walkable_climb;
            for (const Border& other : facing->second) {
                const double gap = std::abs(one.across() - other.across());
                const auto ends = gap > slack && gap < widest ? shared_by(one, other) : std::nullopt;
                if (!ends) continue;
                const double middle = std::midpoint((*ends)[0], (*ends)[1]);
                if (!meet_in_height(one, other, *ends, 2 * climb) ||
                    one.is_open_at(255 * one.share_at(middle)) ||
                    other.is_open_at(255 * other.share_at(middle)))
                    continue;
                gaps.push_back({one.node->ref, one.point_at(middle), gap});
                break;
            }
        }
    }
    return gaps;
}

std::vector<BorderFlaw> find_steep_links(const LoadedBlock& block) {
    const oracle::Linker& linker = *block.links.linker;
    const auto source = [&linker](model::Ref ref) -> const model::Polygon& { return linker.polygon(ref); };
    std::vector<BorderFlaw> steps;
    for (const Node& node : block.graph().nodes) {
        if (!block.owns(node.ref)) continue;
        oracle::Ground ground(block.graph(), source, {}, 0);
        for (const oracle::Opening& opening : ground.openings_of(node)) {
            const auto step_at = [&](double rise, double share) {
                return BorderFlaw{node.ref, oracle::point_on(node, opening.edge, share), std::abs(rise)};
            };
            const auto rank = [](const BorderFlaw& end) {
                return std::pair(end.length, -end.place.x - end.place.z);
            };
            const BorderFlaw step = std::ranges::max(step_at(opening.rise[0], opening.from),
                                                     step_at(opening.rise[1], opening.to), {}, rank);
            // A step of just the climb comes out a rounding over it.
            if (step.length > linker.placed(node.ref).tile.climb * 1.001 + 0x1p-20 * std::abs(step.place.y))
                steps.push_back(step);
        }
    }
    return steps;
}

}  // namespace vicinity::audit
