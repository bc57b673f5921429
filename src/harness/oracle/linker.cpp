#include "harness/oracle/linker.hpp"

#include <fmt/core.h>

#include "harness/oracle/expected_links.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

Node unlinked_node(const PlacedTile& placed, std::size_t polygon) {
    const Tile& tile = placed.tile;
    if (polygon < tile.polygons.size())
        return {placed.ref + polygon, tile.polygons[polygon].corners, tile.polygons[polygon].flags, false};
    const Connection& connection = tile.connections[polygon - tile.polygons.size()];
    return {placed.ref + polygon, {connection.start, connection.end}, connection.flags, true};
}

std::string describe_node(const Node* node) {
    if (node == nullptr) return "none";
    std::string text =
        fmt::format("{} with flags {:#x} at", node->off_mesh ? "off-mesh" : "ground", node->flags);
    for (const Point& corner : node->corners) text += " " + describe(corner);
    return text;
}

LinkFault polygon_fault(Ref ref, const Node* right, const Node* claimed) {
    const std::string message =
        fmt::format("polygon {}: expected {}, got {}", ref, describe_node(right), describe_node(claimed));
    return {LinkFault::Kind::wrong_polygon, ref, {}, message};
}

/// Detour moves each end of a connection onto the ground that it last landed on, and leaves it there.
bool may_have_moved(const PlacedTiles& world, const PlacedTile& owner, std::size_t polygon,
                    const Node& claimed) {
    const Connection& given = owner.tile.connections[polygon - owner.tile.polygons.size()];
    if (claimed.corners.size() != 2 || !may_move_to(given.start, claimed.corners[0], given.radius) ||
        !may_move_to(given.end, claimed.corners[1], given.radius)) {
        return false;
    }
    return std::ranges::all_of(claimed.links, [&](const Link& link) {
        const auto after = world.tiles.upper_bound(link.target);
        if (after == world.tiles.begin() || link.edge > 1) return true;  // the link itself is then a fault
        const PlacedTile& ground = std::prev(after)->second;
        const bool may_lie_elsewhere =
            link.edge == 1 && (world.has_lost_tiles || world.cells.count({ground.tile.x, ground.tile.y}) > 1);
        return may_lie_elsewhere || link.target - ground.ref >= ground.tile.polygons.size() ||
               may_lie_on(ground.tile.polygons[link.target - ground.ref], claimed.corners[link.edge]);
    });
}

void report_stray_nodes(const Graph& claimed, LinkVerdict& verdict) {
    Ref previous = 0;
    for (const Node& node : claimed.nodes) {
        if (verdict.right.find(node.ref) == nullptr) {
            verdict.faults.push_back(polygon_fault(node.ref, nullptr, &node));
        } else if (node.ref <= previous) {
            const std::string message =
                fmt::format("expected rising refs, got {} after {}", node.ref, previous);
            verdict.faults.push_back({LinkFault::Kind::wrong_polygon, node.ref, {}, message});
        }
        previous = node.ref;
    }
}

}  // namespace

std::optional<Ref> Linker::take_slot(Ref restore) {
    while (salts_.contains(fresh_)) ++fresh_;
    const std::uint64_t slot = restore != 0 ? slot_of(restore) : freed_.empty() ? fresh_ : freed_.back();
    if (slot >> settings_.tile_bits != 0 || (salts_.contains(slot) && std::erase(freed_, slot) == 0))
        return std::nullopt;
    std::uint64_t& salt = salts_.try_emplace(slot, 1).first->second;
    if (restore != 0)
        salt = (restore >> (settings_.tile_bits + settings_.polygon_bits)) % (Ref{1} << settings_.salt_bits);
    return (salt << settings_.tile_bits | slot) << settings_.polygon_bits;
}

std::optional<Ref> Linker::add(const Tile& tile, Ref restore) {
    const PlacedTiles::Cell cell{tile.x, tile.y};
    const auto [first, last] = world_.cells.equal_range(cell);
    if (std::any_of(first, last, [&](const auto& other) { return other.second->tile.layer == tile.layer; }) ||
        tile.polygons.size() + tile.connections.size() > Ref{1} << settings_.polygon_bits)
        return std::nullopt;
    const std::optional<Ref> ref = take_slot(restore);
    if (ref)
        world_.cells.emplace(cell, &(world_.tiles[*ref] = {*ref, arrivals_++, tile, border_edges(tile)}));
    return ref;
}

bool Linker::remove(Ref tile) {
    const auto placed = world_.tiles.find(tile_of(tile));
    if (placed == world_.tiles.end()) return false;
    const auto [first, last] = world_.cells.equal_range({placed->second.tile.x, placed->second.tile.y});
    world_.cells.erase(
        std::find_if(first, last, [&](const auto& other) { return other.second == &placed->second; }));
    world_.tiles.erase(placed);
    world_.has_lost_tiles = true;
    std::uint64_t& salt = salts_[freed_.emplace_back(slot_of(tile))];
    salt = std::max<std::uint64_t>(1, (salt + 1) % (Ref{1} << settings_.salt_bits));
    return true;
}

bool Linker::set_flags(Ref polygon, std::uint16_t flags) {
    const auto placed = world_.tiles.find(tile_of(polygon));
    const std::size_t index = polygon - tile_of(polygon);
    if (placed == world_.tiles.end() || index >= placed->second.size()) return false;
    Tile& tile = placed->second.tile;
    (index < tile.polygons.size() ? tile.polygons[index].flags
                                  : tile.connections[index - tile.polygons.size()].flags) = flags;
    return true;
}

LinkVerdict Linker::judge(const Graph& claimed, Precision precision) const {
    const ExpectedLinks links(world_, claimed, precision);
    LinkVerdict verdict{.abstentions = links.abstentions()};
    verdict.right.nodes.reserve(claimed.nodes.size());
    std::vector<ExpectedLink> expected;
    expected.reserve(16);

    for (const auto& [ref, placed] : world_.tiles) {
        for (std::size_t polygon = 0; polygon < placed.size(); ++polygon) {
            Node& node = verdict.right.nodes.emplace_back(unlinked_node(placed, polygon));
            const Node* theirs = claimed.find(node.ref);
            links.links_of(placed, polygon, expected);
            const auto is_doubtful_twin = [&](const ExpectedLink& due) {
                const auto is_twin = [&](const ExpectedLink& other) { return other.has_route_of(due.link); };
                return (!due.required || due.contract != Certainty::yes) && !due.through_corner &&
                       std::ranges::count_if(expected, is_twin) > 1;
            };
            if (std::ranges::any_of(expected, is_doubtful_twin))
                verdict.with_doubtful_twins.push_back(node.ref);
            if (theirs == nullptr) {
                verdict.faults.push_back(polygon_fault(node.ref, &node, nullptr));
                for (const ExpectedLink& due : expected)
                    if (due.required) node.links.push_back(due.link);
                continue;
            }
            if (precision == Precision::single && node.off_mesh &&
                may_have_moved(world_, placed, polygon, *theirs))
                node.corners = theirs->corners;
            if (theirs->corners != node.corners || theirs->flags != node.flags ||
                theirs->off_mesh != node.off_mesh) {
                verdict.faults.push_back(polygon_fault(node.ref, &node, theirs));
            }
            compare_links(expected, theirs->links, node, verdict);
        }
    }
    report_stray_nodes(claimed, verdict);
    return verdict;
}

}  // namespace vicinity::oracle
