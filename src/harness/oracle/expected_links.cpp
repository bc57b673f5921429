#include "harness/oracle/expected_links.hpp"

namespace vicinity::oracle {
namespace {

using model::no_side;

World::Cell cell_beside(const model::Tile& tile, std::uint8_t side) {
    if (side == no_side) return {tile.x, tile.y};
    constexpr std::array<World::Cell, 8> moves{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    return {tile.x + moves[side].first, tile.y + moves[side].second};
}

std::optional<Landing> claimed_landing(const model::Node* connection, std::uint8_t edge,
                                       const PlacedTile& ground) {
    if (connection == nullptr) return std::nullopt;
    for (const model::Link& link : connection->links) {
        if (link.edge == edge && link.target >= ground.ref && link.target - ground.ref < ground.size()) {
            return Landing{static_cast<std::uint32_t>(link.target - ground.ref), link.landing};
        }
    }
    return std::nullopt;
}

/// When the owner's links have run out, Detour still links the ground to the connection.
std::optional<Landing> landing_by_link_back(const model::Graph& claimed, model::Ref connection,
                                            const PlacedTile& ground) {
    for (std::uint32_t i = 0; i < ground.tile.polygons.size(); ++i) {
        const model::Node* const node = claimed.find(ground.ref + i);
        if (node != nullptr && std::ranges::count(node->links, connection, &model::Link::target) != 0)
            return Landing{i};
    }
    return std::nullopt;
}

}  // namespace

ExpectedLinks::ExpectedLinks(const World& world, const model::Graph& claimed, Precision precision)
    : world_(world), claimed_(claimed), precision_(precision) {
    std::vector<const PlacedTile*> arrivals;
    arrivals.reserve(world.tiles.size());
    first_polygons_.reserve(world.tiles.size());
    std::size_t polygons = 0;
    std::size_t likely_links = 0;
    for (const auto& [ref, placed] : world.tiles) {
        arrivals.push_back(&placed);
        first_polygons_.emplace_back(ref, polygons);
        polygons += placed.size();
        likely_links += placed.borders.size() + 4 * placed.tile.connections.size();
    }
    newest_.assign(polygons, none);
    entries_.reserve(likely_links);
    std::sort(arrivals.begin(), arrivals.end(), [](auto* a, auto* b) { return a->arrival < b->arrival; });
    for (const PlacedTile* placed : arrivals) add(*placed);
}

void ExpectedLinks::links_of(const PlacedTile& placed, std::size_t polygon,
                             std::vector<ExpectedLink>& expected) const {
    expected.clear();
    for (std::size_t i = newest_[first_polygon(placed) + polygon]; i != none; i = entries_[i].next) {
        expected.push_back(entries_[i].due);
    }
    if (polygon >= placed.tile.polygons.size()) return;
    std::uint8_t index = 0;
    for (const model::Edge& edge : placed.tile.polygons[polygon].edges) {
        if (edge.kind == model::Edge::Kind::inner) expected.push_back({{placed.ref + edge.to, index}});
        ++index;
    }
}

std::size_t ExpectedLinks::first_polygon(const PlacedTile& placed) const {
    return std::lower_bound(first_polygons_.begin(), first_polygons_.end(),
                            std::pair{placed.ref, std::size_t{0}})
        ->second;
}

void ExpectedLinks::push_front(const PlacedTile& placed, std::size_t polygon, const ExpectedLink& due) {
    std::size_t& newest = newest_[first_polygon(placed) + polygon];
    entries_.push_back({due, newest});
    newest = entries_.size() - 1;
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
    for (const BorderEdge& edge : source.borders) {
        if (side != no_side && edge.side != side) continue;
        const std::uint8_t facing_side = opposite(edge.side);
        for (const BorderEdge& facing : target.borders) {
            if (facing.side != facing_side) continue;
            Crossing crossing = weigh_crossing(edge, facing, target.tile.climb, precision_);
            abstentions_ += static_cast<std::size_t>(crossing.too_close_to_call);
            if (!crossing.due) continue;
            crossing.due->link.target = target.ref + facing.polygon;
            push_front(source, edge.polygon, *crossing.due);
        }
    }
}

void ExpectedLinks::land_ends(const PlacedTile& owner, const PlacedTile& ground, std::uint8_t side) {
    for (std::size_t i = 0; i < owner.tile.connections.size(); ++i) {
        if (owner.tile.connections[i].side != side) continue;
        const bool start_has_landed = newest_[first_polygon(owner) + owner.tile.polygons.size() + i] != none;
        if (start_has_landed) land(owner, i, false, ground);
    }
}

void ExpectedLinks::land(const PlacedTile& owner, std::size_t connection, bool at_start,
                         const PlacedTile& ground) {
    const model::Connection& given = owner.tile.connections[connection];
    const std::size_t polygon = owner.tile.polygons.size() + connection;
    const std::uint8_t edge = at_start ? 0 : 1;
    const model::Node* const theirs = claimed_.find(owner.ref + polygon);
    const bool in_floats = precision_ == Precision::single;
    std::optional<Landing> claimed = claimed_landing(theirs, edge, ground);
    if (in_floats && !claimed && &ground != &owner)
        claimed = landing_by_link_back(claimed_, owner.ref + polygon, ground);
    const ConnectionEnd end{at_start ? given.start : given.end, given.radius, owner.tile.climb};
    const LandingRuling ruling = in_floats ? rule_on_float_landing(ground.tile, end, claimed)
                                           : rule_on_landing(ground.tile, end, claimed);
    abstentions_ += static_cast<std::size_t>(ruling.too_close_to_call);
    const std::optional<Landing>& landing = ruling.landing;
    if (!landing) return;

    // A Detour that lacks the start's link has that fault alone, and not another for each end.
    const bool lacks_start = in_floats && !at_start && theirs != nullptr && theirs->links.empty();
    const std::uint8_t side = at_start ? no_side : given.side;
    const auto link_to = [&](model::Ref target, std::uint8_t by_edge, std::uint8_t by_side) {
        return ExpectedLink{.link = {target, by_edge, by_side, 0, 255, landing->point},
                            .any_landing = in_floats,
                            .is_marginal = ruling.is_marginal || lacks_start};
    };
    push_front(owner, polygon, link_to(ground.ref + landing->polygon, edge, side));
    if (at_start || given.two_way)
        push_front(ground, landing->polygon, link_to(owner.ref + polygon, no_edge, opposite(side)));
}

}  // namespace vicinity::oracle
