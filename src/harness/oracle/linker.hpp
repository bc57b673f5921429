#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/model/graph.hpp"
#include "harness/model/tile.hpp"
#include "harness/oracle/geometry.hpp"

// The contract's links, and a subject's beside them.
namespace vicinity::oracle {

/// In world units: how far apart linked borders may lie, and how much of each end does not count.
inline constexpr double slack = 0.01F;

/// The `edge` of a link from the ground to an off-mesh polygon.
inline constexpr std::uint8_t no_edge = 0xff;

constexpr std::uint8_t opposite(std::uint8_t side) {
    return side == model::no_side ? side : static_cast<std::uint8_t>((side + 4) % 8);
}

std::string describe(model::Point point);

/// How closely a subject's links are held to the contract.
enum class Precision {
    /// Only a decision that double precision could not make is left to the subject.
    full,
    /// For Detour, which links in floats on absolute coordinates and may truncate to 255ths. It may be a step
    /// off at a portal's ends. Where its arithmetic could decide otherwise than the contract and does, that
    /// is an abstention.
    single,
};

struct LinkFault {
    enum class Kind { missing, extra, through_corner, wrong_order, wrong_portal, wrong_polygon };
    Kind kind = Kind::missing;
    model::Ref from = 0;
    model::Link link;     ///< as it should be; if it should not be, as it came
    std::string message;  ///< what was expected and what came
    /// A missing landing for which ground beyond the radius scores better, or only a detail mesh is within
    /// the climb.
    bool is_marginal = false;
};

struct LinkVerdict {
    /// The contract's graph. Where a decision was left to the subject, it has the subject's.
    model::Graph right;
    std::vector<LinkFault> faults;  ///< empty just when the subject's graph is right
    /// Polygons with two links by one edge to one target, of which rounding decides one. By rising ref.
    std::vector<model::Ref> with_doubtful_twins;
    std::size_t abstentions = 0;  ///< pairs of facing edges, and landings, that were too close to call
};

/// An edge in its border's own axes.
struct BorderEdge {
    std::uint32_t polygon = 0;
    std::uint8_t edge = 0;
    std::uint8_t side = 0;
    float across = 0;
    float first = 0;  ///< where its two vertices lie along the border
    float second = 0;
    float first_height = 0;
    float second_height = 0;
};

struct PlacedTile {
    model::Ref ref = 0;  ///< polygon i has the ref `ref + i`
    std::uint64_t arrival = 0;
    model::Tile tile;
    std::vector<BorderEdge> borders;

    std::size_t size() const { return tile.polygons.size() + tile.connections.size(); }
};

/// The tiles now present.
struct PlacedTiles {
    /// Wider than a tile's x and y, so that every tile has eight cells around it.
    using Cell = std::pair<std::int64_t, std::int64_t>;

    std::map<model::Ref, PlacedTile> tiles;
    std::multimap<Cell, const PlacedTile*> cells;  ///< within a cell, in order of arrival
    bool has_lost_tiles = false;
};

inline PlacedTiles::Cell cell_beside(const model::Tile& tile, std::uint8_t side) {
    if (side == model::no_side) return {tile.x, tile.y};
    constexpr std::array<PlacedTiles::Cell, 8> moves{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
    return {tile.x + moves[side].first, tile.y + moves[side].second};
}

/// A model of a tiled mesh: it hands out refs and links tiles by brute force.
class Linker {
public:
    explicit Linker(const model::Settings& settings) : settings_(settings) {}
    Linker(Linker&&) = default;

    /// The tile's ref, or none if its place is taken, no slot is free or it has more polygons than a ref
    /// can count. A `restore` other than 0 is a ref from a file, which fixes the slot and the salt.
    std::optional<model::Ref> add(const model::Tile& tile, model::Ref restore = 0);

    /// These two give false for a ref that names nothing, and change nothing then.
    bool remove(model::Ref tile);
    bool set_flags(model::Ref polygon, std::uint16_t flags);

    const std::map<model::Ref, PlacedTile>& tiles() const { return world_.tiles; }

    /// The tile of a polygon that is present; and a ground polygon as that gave it.
    const PlacedTile& placed(model::Ref polygon) const { return world_.tiles.at(tile_of(polygon)); }
    const model::Polygon& polygon(model::Ref ref) const {
        return placed(ref).tile.polygons.at(ref - tile_of(ref));
    }

    /// How many tiles of its cell came after it.
    std::ptrdiff_t newer_in_cell(const PlacedTile& tile) const {
        const auto [first, last] = world_.cells.equal_range({tile.tile.x, tile.tile.y});
        return std::count_if(first, last,
                             [&](const auto& other) { return other.second->arrival > tile.arrival; });
    }

    /// Judges a subject's graph of the tiles now present.
    LinkVerdict judge(const model::Graph& claimed, Precision precision) const;

private:
    std::uint64_t slot_of(model::Ref ref) const {
        return (ref >> settings_.polygon_bits) % (model::Ref{1} << settings_.tile_bits);
    }
    std::optional<model::Ref> take_slot(model::Ref restore);

    /// As in Detour, a tile is named by the salt and the slot, whatever the polygon bits say.
    model::Ref tile_of(model::Ref ref) const {
        return ref >> settings_.polygon_bits << settings_.polygon_bits;
    }

    model::Settings settings_;
    PlacedTiles world_;
    std::map<std::uint64_t, std::uint64_t> salts_;  ///< of the slots that have been used
    std::vector<std::uint64_t> freed_;
    std::uint64_t fresh_ = 0;
    std::uint64_t arrivals_ = 0;
};

/// The portal that the contract gives a link of `from`.
LinkPortal portal_of(const model::Node& from, const model::Link& link);

/// What is wrong with `left` and `right` as the portal of a link from `from` to `to`, if anything:
/// what was expected and what came. Whole edges and landings must be exact, y included. An end part
/// way along an edge may be off by rounding.
std::optional<std::string> judge_portal(const model::Node& from, const model::Link& link,
                                        const model::Node& to, model::Point left, model::Point right);

/// Whether the portal of a link across a border is Boost's intersection of its edge with one that faces it,
/// to within so many 255ths of the edge. It does not read the link's limits, so it judges those too.
bool is_intersection_of_edges(const model::Node& from, const model::Link& link, const model::Node& to,
                              model::Point left, model::Point right, double steps);

}  // namespace vicinity::oracle
