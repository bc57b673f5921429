#include <string>

#include "vicinity/core/mesh/linking.hpp"
#include "vicinity/core/mesh/mesh_state.hpp"

// Linking compares every pair of facing edges, in every pair of layers. Real worlds stay far below these.
namespace vicinity::detail {
namespace {

constexpr std::size_t max_layers = 1024;
constexpr std::size_t max_edges_on_side = 4096;
constexpr std::size_t spare_links = std::size_t{1} << 20;
constexpr std::size_t links_per_polygon = 64;

}  // namespace

std::optional<Error> MeshState::find_excess(const TileState& tile) const {
    using std::to_string;
    if (grid.at(tile.x, tile.y).size() == max_layers) {
        return Error{"its cell has " + to_string(max_layers) + " layers already, which is the limit"};
    }
    for (std::uint8_t side = 0; side < 8; side += 2) {
        if (tile.border(side).size() <= max_edges_on_side) continue;
        return Error{"it has " + to_string(tile.border(side).size()) + " border edges on side " +
                     to_string(side) + ", and the limit is " + to_string(max_edges_on_side)};
    }

    const std::size_t allowed = spare_links + links_per_polygon * (polygon_count + tile.polygons.size());
    const std::size_t room = allowed - std::min(allowed, link_count);
    std::size_t facing = 0;
    grid.for_each_neighbour(
        tile, [&](const TileState& other, std::uint8_t /*side*/) { facing += other.border_edges.size(); });
    if (2 * facing * tile.border_edges.size() <= room) return std::nullopt;

    std::size_t links = 0;
    grid.for_each_neighbour(tile, [&](const TileState& other, std::uint8_t side) {
        if (links > room) return;
        links += count_border_links(tile, other, side, room) +
                 count_border_links(other, tile, opposite(side), room);
    });
    if (links <= room) return std::nullopt;
    return Error{"so many border edges lie over one another that the mesh would pass its limit of " +
                 to_string(allowed) + " links"};
}

}  // namespace vicinity::detail
