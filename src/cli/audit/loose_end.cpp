#include "cli/audit/flaws.hpp"
#include "harness/oracle/plane.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

/// Where an end lies from the ground that it comes nearest to landing on.
struct NearMiss {
    double excess = std::numeric_limits<double>::infinity();  ///< beyond the radius and the climb
    double aside = 0;
    double above = 0;  ///< negative below
};

void come_nearer(NearMiss& best, const LoadedBlock& block, std::size_t tile, const model::Point& end,
                 double radius, double climb) {
    const model::Node* const first = block.graph().find(block.loaded.numbering.tile_ref(tile));
    if (first == nullptr) return;
    for (const model::Node& node : std::span(first, block.level.tiles[tile].tile.ground_count())) {
        const auto [low, high] = oracle::Box(node.corners);
        if (std::max({low.x - end.x, end.x - high.x, low.z - end.z, end.z - high.z}) - radius > best.excess)
            continue;
        const double aside = oracle::distance(oracle::spot_of(end), node);
        const double above = double{end.y} - std::clamp(end.y, low.y, high.y);
        const double excess =
            std::hypot(std::max(0.0, aside - radius), std::max(0.0, std::abs(above) - climb));
        if (excess < best.excess) best = {excess, aside, above};
    }
}

}  // namespace

LooseEnd find_loose_end(const LoadedBlock& block, const model::Node& connection) {
    const std::size_t home = block.tile_of(connection.ref);
    const Tile& owner = block.level.tiles[home].tile;
    const Tile::Connection& given =
        *std::ranges::find(owner.connections, connection.ref - block.loaded.numbering.tile_ref(home),
                           &Tile::Connection::polygon);
    const bool is_start = connection.links.empty();
    const model::Point place = subjects::to_model(is_start ? given.start : given.end);
    const auto because = [&](const std::string& reason, std::string_view remedy) {
        return LooseEnd{place, (is_start ? "its start " : "its far end ") + reason, remedy};
    };

    // A start lands only in its own tile, and a far end only in the cell on its side.
    const oracle::PlacedTiles::Cell named =
        oracle::cell_beside({owner.x, owner.y}, given.side < 8 ? given.side : model::no_side);
    NearMiss sought;
    NearMiss elsewhere;
    for (std::size_t i = 0; i < block.level.tiles.size(); ++i) {
        const Tile& tile = block.level.tiles[i].tile;
        const std::array step{std::int64_t{tile.x} - owner.x, std::int64_t{tile.y} - owner.y};
        if (std::max(std::abs(step[0]), std::abs(step[1])) > 1) continue;
        come_nearer(
            (is_start ? i == home : oracle::PlacedTiles::Cell(tile.x, tile.y) == named) ? sought : elsewhere,
            block, i, place, given.radius, owner.walkable_climb);
    }

    const auto [low_x, low_z] = corner_of_cell(owner, block.level);
    const MeshOptions& grid = block.level.options;
    const auto is_past_next = [](double offset, double size) {
        return size > 0 && (offset < -size || offset > 2 * size);
    };
    if (is_start && elsewhere.excess == 0)
        return because("is on the ground of another tile or layer",
                       "Store the connection in the tile that holds its start.");
    if (!is_start &&
        (is_past_next(place.x - low_x, grid.tile_width) || is_past_next(place.z - low_z, grid.tile_depth)))
        return because("lies beyond the next tile",
                       "A connection reaches only the next tile: split it, or bake larger tiles.");
    if (elsewhere.excess == 0)
        return because("is on ground outside the cell that the connection names",
                       "Bake the tile again with its true bounds, which settle that cell.");
    if (std::isinf(sought.excess))
        return because("lies where there is no tile with ground",
                       "Bake or load the tile there, or move that end to one that exists.");

    const std::string height =
        fmt::format("{:.3g} {} the ground, past the walkableClimb of {:.3g}", std::abs(sought.above),
                    sought.above > 0 ? "above" : "below", owner.walkable_climb);
    if (std::abs(sought.above) <= owner.walkable_climb)
        return because(fmt::format("is too far from the ground: {:.3g}, with a radius of {:.3g}",
                                   sought.aside, given.radius),
                       "Move that end onto the mesh, or widen the connection's radius.");
    if (sought.aside > given.radius)
        return because(fmt::format("is {:.3g} to the side, and {}", sought.aside, height),
                       "Move that end onto the mesh, in height too, or bake ground where it is.");
    return sought.above > 0 ? because("is too high: " + height,
                                      "Lower that end to the ground, or bake ground at its height.")
                            : because("is too low: " + height,
                                      "Raise that end to the ground, or bake ground at its height.");
}

}  // namespace vicinity::audit
