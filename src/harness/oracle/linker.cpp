#include "harness/oracle/linker.hpp"

#include <fmt/core.h>

#include "harness/oracle/expected_links.hpp"

namespace vicinity::oracle {
namespace {

using model::Node;
using model::Ref;

constexpr std::uint64_t count_of(unsigned bits) {
    return std::uint64_t{1} << bits;
}

/// Hands out tiles' refs. Only slots that have been used are stored.
class Slots {
public:
    explicit Slots(const model::Settings& settings) : settings_(settings) {}

    std::optional<Ref> take() {
        if (!freed_.empty()) return restore(ref_of(freed_.back(), salts_[freed_.back()]));
        while (salts_.contains(fresh_)) ++fresh_;
        if (fresh_ >= count_of(settings_.tile_bits)) return std::nullopt;
        return restore(ref_of(fresh_, 1));
    }

    std::optional<Ref> restore(Ref ref) {
        const std::uint64_t slot = slot_of(ref);
        if (salts_.contains(slot) && std::erase(freed_, slot) == 0) return std::nullopt;
        salts_[slot] =
            (ref >> (settings_.tile_bits + settings_.polygon_bits)) % count_of(settings_.salt_bits);
        return ref_of(slot, salts_[slot]);
    }

    void release(Ref ref) {
        std::uint64_t& salt = salts_[slot_of(ref)];
        salt = std::max<std::uint64_t>(1, (salt + 1) % count_of(settings_.salt_bits));
        freed_.push_back(slot_of(ref));
    }

private:
    std::uint64_t slot_of(Ref ref) const {
        return (ref >> settings_.polygon_bits) % count_of(settings_.tile_bits);
    }
    Ref ref_of(std::uint64_t slot, std::uint64_t salt) const {
        return ((salt << settings_.tile_bits) | slot) << settings_.polygon_bits;
    }

    model::Settings settings_;
    std::map<std::uint64_t, std::uint64_t> salts_;
    std::vector<std::uint64_t> freed_;
    std::uint64_t fresh_ = 0;
};

Node unlinked_node(const PlacedTile& placed, std::size_t polygon) {
    const model::Tile& tile = placed.tile;
    if (polygon < tile.polygons.size()) {
        return {placed.ref + polygon, tile.polygons[polygon].corners, tile.polygons[polygon].flags, false};
    }
    const model::Connection& connection = tile.connections[polygon - tile.polygons.size()];
    return {placed.ref + polygon, {connection.start, connection.end}, connection.flags, true};
}

std::string describe_node(const Node* node) {
    if (node == nullptr) return "none";
    std::string text =
        fmt::format("{} with flags {:#x} at", node->off_mesh ? "off-mesh" : "ground", node->flags);
    for (const model::Point& corner : node->corners) text += " " + describe(corner);
    return text;
}

LinkFault polygon_fault(Ref ref, const Node* right, const Node* claimed) {
    return {
        LinkFault::Kind::wrong_polygon,
        ref,
        {},
        fmt::format("polygon {}: expected {}, got {}", ref, describe_node(right), describe_node(claimed))};
}

/// Detour moves each end of a connection onto the ground that it last landed on, and leaves it there.
bool may_have_moved(const World& world, const PlacedTile& owner, std::size_t polygon, const Node& claimed) {
    const model::Connection& given = owner.tile.connections[polygon - owner.tile.polygons.size()];
    if (claimed.corners.size() != 2 || !may_move_to(given.start, claimed.corners[0], given.radius) ||
        !may_move_to(given.end, claimed.corners[1], given.radius)) {
        return false;
    }
    return std::ranges::all_of(claimed.links, [&](const model::Link& link) {
        const auto after = world.tiles.upper_bound(link.target);
        if (after == world.tiles.begin() || link.edge > 1) return true;  // the link itself is then a fault
        const PlacedTile& ground = std::prev(after)->second;
        const bool may_lie_elsewhere =
            link.edge == 1 && (world.has_lost_tiles || world.cells.count({ground.tile.x, ground.tile.y}) > 1);
        return may_lie_elsewhere || link.target - ground.ref >= ground.tile.polygons.size() ||
               may_lie_on(ground.tile.polygons[link.target - ground.ref], claimed.corners[link.edge]);
    });
}

void report_stray_nodes(const model::Graph& claimed, LinkVerdict& verdict) {
    Ref previous = 0;
    for (const Node& node : claimed.nodes) {
        if (verdict.right.find(node.ref) == nullptr) {
            verdict.faults.push_back(polygon_fault(node.ref, nullptr, &node));
        } else if (node.ref <= previous) {
            verdict.faults.push_back(
                {LinkFault::Kind::wrong_polygon,
                 node.ref,
                 {},
                 fmt::format("expected rising refs, got {} after {}", node.ref, previous)});
        }
        previous = node.ref;
    }
}

}  // namespace

struct Linker::State {
    std::uint64_t polygons_per_tile;
    Slots slots;
    World world;
    std::uint64_t arrivals = 0;
    std::size_t polygons = 0;

    /// As in Detour, a tile is named by the salt and the slot, whatever the polygon bits say.
    PlacedTile* tile_of(Ref ref) {
        const auto found = world.tiles.find(ref - ref % polygons_per_tile);
        return found == world.tiles.end() ? nullptr : &found->second;
    }
};

Linker::Linker(const model::Settings& settings)
    : state_(std::make_unique<State>(State{count_of(settings.polygon_bits), Slots(settings)})) {}
Linker::Linker(Linker&&) noexcept = default;
Linker& Linker::operator=(Linker&&) noexcept = default;
Linker::~Linker() = default;

std::optional<Ref> Linker::add(const model::Tile& tile, Ref restore) {
    World& world = state_->world;
    const World::Cell cell{tile.x, tile.y};
    const auto [first, last] = world.cells.equal_range(cell);
    if (std::any_of(first, last, [&](const auto& other) { return other.second->tile.layer == tile.layer; }) ||
        tile.polygons.size() + tile.connections.size() > state_->polygons_per_tile) {
        return std::nullopt;
    }
    const std::optional<Ref> ref = restore == 0 ? state_->slots.take() : state_->slots.restore(restore);
    if (!ref) return std::nullopt;

    const PlacedTile& placed = world.tiles[*ref] = {*ref, state_->arrivals++, tile, border_edges(tile)};
    world.cells.emplace(cell, &placed);
    state_->polygons += placed.size();
    return ref;
}

bool Linker::remove(Ref tile) {
    const PlacedTile* placed = state_->tile_of(tile);
    if (placed == nullptr) return false;
    World& world = state_->world;
    const auto [first, last] = world.cells.equal_range({placed->tile.x, placed->tile.y});
    world.cells.erase(std::find_if(first, last, [&](const auto& other) { return other.second == placed; }));
    state_->polygons -= placed->size();
    state_->slots.release(tile);
    world.has_lost_tiles = true;
    world.tiles.erase(world.tiles.find(placed->ref));
    return true;
}

const model::Polygon& Linker::polygon(Ref ref) const {
    const PlacedTile& placed = *state_->tile_of(ref);
    return placed.tile.polygons.at(ref - placed.ref);
}

float Linker::climb_of(Ref polygon) const {
    return state_->tile_of(polygon)->tile.climb;
}

bool Linker::set_flags(Ref polygon, std::uint16_t flags) {
    PlacedTile* placed = state_->tile_of(polygon);
    if (placed == nullptr || polygon - placed->ref >= placed->size()) return false;
    model::Tile& tile = placed->tile;
    const std::size_t index = polygon - placed->ref;
    if (index < tile.polygons.size()) {
        tile.polygons[index].flags = flags;
    } else {
        tile.connections[index - tile.polygons.size()].flags = flags;
    }
    return true;
}

LinkVerdict Linker::judge(const model::Graph& claimed, Precision precision) const {
    const ExpectedLinks links(state_->world, claimed, precision);
    LinkVerdict verdict{.abstentions = links.abstentions()};
    verdict.right.nodes.reserve(state_->polygons);
    std::vector<ExpectedLink> expected;
    expected.reserve(16);

    for (const auto& [ref, placed] : state_->world.tiles) {
        for (std::size_t polygon = 0; polygon < placed.size(); ++polygon) {
            Node& node = verdict.right.nodes.emplace_back(unlinked_node(placed, polygon));
            const Node* theirs = claimed.find(node.ref);
            links.links_of(placed, polygon, expected);
            const auto is_doubtful_twin = [&](const ExpectedLink& due) {
                const auto is_twin = [&](const ExpectedLink& other) { return other.has_route_of(due.link); };
                return (!due.required || due.contract != Certainty::yes) &&
                       std::ranges::count_if(expected, is_twin) > 1;
            };
            if (std::ranges::any_of(expected, is_doubtful_twin))
                verdict.with_doubtful_twins.push_back(node.ref);
            if (theirs == nullptr) {
                verdict.faults.push_back(polygon_fault(node.ref, &node, nullptr));
                for (const ExpectedLink& due : expected) {
                    if (due.required) node.links.push_back(due.link);
                }
                continue;
            }
            if (precision == Precision::single && node.off_mesh &&
                may_have_moved(state_->world, placed, polygon, *theirs))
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
