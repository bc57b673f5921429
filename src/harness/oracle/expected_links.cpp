#include "harness/oracle/expected_links.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

std::optional<Landing> claimed_landing(const Node* connection, std::uint8_t edge, const PlacedTile& ground) {
    if (connection == nullptr) return std::nullopt;
    for (const model::Link& link : connection->links)
        if (link.edge == edge && link.target >= ground.ref && link.target - ground.ref < ground.size())
            return Landing{static_cast<std::uint32_t>(link.target - ground.ref), link.landing};
    return std::nullopt;
}

/// When the owner's links have run out, Detour still links the ground to the connection.
std::optional<Landing> landing_by_link_back(const Graph& claimed, Ref connection, const PlacedTile& ground) {
    for (std::uint32_t i = 0; i < ground.tile.polygons.size(); ++i) {
        const Node* const node = claimed.find(ground.ref + i);
        if (node != nullptr && node->first_link(connection) != nullptr) return Landing{i};
    }
    return std::nullopt;
}

}  // namespace

ExpectedLinks::ExpectedLinks(const PlacedTiles& world, const Graph& claimed, Precision precision)
    : world_(world), claimed_(claimed), precision_(precision) {
    std::vector<const PlacedTile*> arrivals;
    arrivals.reserve(world.tiles.size());
    for (const auto& [ref, placed] : world.tiles) arrivals.push_back(&placed);
    std::sort(arrivals.begin(), arrivals.end(), [](auto* a, auto* b) { return a->arrival < b->arrival; });
    for (const PlacedTile* placed : arrivals) add(*placed);
}

void ExpectedLinks::links_of(const PlacedTile& placed, std::size_t polygon,
                             std::vector<ExpectedLink>& expected) const {
    expected.clear();
    for (auto [oldest, made] = made_.equal_range(placed.ref + polygon); made != oldest;)
        expected.push_back((--made)->second);
    if (polygon >= placed.tile.polygons.size()) return;
    std::uint8_t index = 0;
    for (const Edge& edge : placed.tile.polygons[polygon].edges) {
        if (edge.kind == Edge::Kind::inner) expected.push_back({{placed.ref + edge.to, index}});
        ++index;
    }
}

void ExpectedLinks::add(const PlacedTile& placed) {
    for (std::size_t i = 0; i < placed.tile.connections.size(); ++i) land(placed, i, true, placed);
    land_ends(placed, placed, no_side);
    join_cell(placed, no_side);
    for (std::uint8_t side = 0; side < 8; ++side) join_cell(placed, side);
}

void ExpectedLinks::join_cell(const PlacedTile& placed, std::uint8_t side) {
    auto [oldest, layer] = world_.cells.equal_range(cell_beside(placed.tile, side));
    while (layer != oldest) {
        const PlacedTile& other = *(--layer)->second;
        if (other.arrival >= placed.arrival) continue;
        link_borders(placed, other, side);
        link_borders(other, placed, opposite(side));
        land_ends(other, placed, opposite(side));
        land_ends(placed, other, side);
    }
}

void ExpectedLinks::link_borders(const PlacedTile& source, const PlacedTile& target, std::uint8_t side) {
    // Edges that follow each other lie together, so each run of them shares its ends along the border.
    constexpr std::size_t run = 64;
    std::vector<std::pair<float, float>> ends(target.borders.size() / run, {Box::infinity, -Box::infinity});
    for (std::size_t i = 0; i < ends.size() * run; ++i) {
        const BorderEdge& edge = target.borders[i];
        ends[i / run] = {std::min({ends[i / run].first, edge.first, edge.second}),
                         std::max({ends[i / run].second, edge.first, edge.second})};
    }
    for (const BorderEdge& edge : source.borders) {
        if (side != no_side && edge.side != side) continue;
        const std::uint8_t facing_side = opposite(edge.side);
        for (std::size_t i = 0; i < target.borders.size(); ++i) {
            if (i % run == 0 && i / run < ends.size() &&
                (std::max(edge.first, edge.second) < ends[i / run].first ||
                 std::min(edge.first, edge.second) > ends[i / run].second)) {
                i += run - 1;
                continue;
            }
            const BorderEdge& facing = target.borders[i];
            if (facing.side != facing_side) continue;
            Crossing crossing = weigh_crossing(edge, facing, target.tile.climb, precision_);
            abstentions_ += static_cast<std::size_t>(crossing.too_close_to_call);
            if (!crossing.due) continue;
            crossing.due->link.target = target.ref + facing.polygon;
            made_.emplace(source.ref + edge.polygon, *crossing.due);
        }
    }
}

void ExpectedLinks::land_ends(const PlacedTile& owner, const PlacedTile& ground, std::uint8_t side) {
    for (std::size_t i = 0; i < owner.tile.connections.size(); ++i) {
        if (owner.tile.connections[i].side != side) continue;
        const bool start_has_landed = made_.contains(owner.ref + owner.tile.polygons.size() + i);
        if (start_has_landed) land(owner, i, false, ground);
    }
}

void ExpectedLinks::land(const PlacedTile& owner, std::size_t connection, bool at_start,
                         const PlacedTile& ground) {
    const Connection& given = owner.tile.connections[connection];
    const std::size_t polygon = owner.tile.polygons.size() + connection;
    const std::uint8_t edge = at_start ? 0 : 1;
    const Node* const theirs = claimed_.find(owner.ref + polygon);
    const bool in_floats = precision_ == Precision::single;
    std::optional<Landing> claimed = claimed_landing(theirs, edge, ground);
    if (in_floats && !claimed && &ground != &owner)
        claimed = landing_by_link_back(claimed_, owner.ref + polygon, ground);
    const ConnectionEnd end{at_start ? given.start : given.end, given.radius, owner.tile.climb};
    const BoxIndex& boxes = boxes_.try_emplace(ground.ref, ground.tile).first->second;
    const LandingRuling ruling = in_floats ? rule_on_float_landing(ground.tile, boxes, end, claimed)
                                           : rule_on_landing(ground.tile, boxes, end, claimed);
    abstentions_ += static_cast<std::size_t>(ruling.too_close_to_call);
    const std::optional<Landing>& landing = ruling.landing;
    if (!landing) return;

    // A Detour that lacks the start's link has that fault alone, and not another for each end.
    const bool lacks_start = in_floats && !at_start && theirs != nullptr && theirs->links.empty();
    const std::uint8_t side = at_start ? no_side : given.side;
    const auto link_to = [&](Ref target, std::uint8_t by_edge, std::uint8_t by_side) {
        return ExpectedLink{.link = {target, by_edge, by_side, 0, 255, landing->point},
                            .any_landing = in_floats,
                            .is_marginal = ruling.is_marginal || lacks_start};
    };
    made_.emplace(owner.ref + polygon, link_to(ground.ref + landing->polygon, edge, side));
    if (at_start || given.two_way)
        made_.emplace(ground.ref + landing->polygon, link_to(owner.ref + polygon, no_edge, opposite(side)));
}

}  // namespace vicinity::oracle
