#include <string>

#include "vicinity/core/mesh/mesh_state.hpp"

// Every pair of layers is linked, and every edge may face every other. Real worlds stay far below these.
namespace vicinity::detail {
namespace {

constexpr std::size_t max_layers = 1024;
constexpr std::size_t max_edges_on_side = 4096;
constexpr std::size_t spare_links = std::size_t{1} << 20;
constexpr std::size_t links_per_polygon = 64;

}  // namespace

std::optional<Error> MeshState::find_excess(const TileState& tile) const {
    using std::to_string;
    std::size_t layers = 0;
    grid.for_each_at(tile.x, tile.y, [&layers](const TileState& /*other*/) { ++layers; });
    if (layers == max_layers) {
        return Error{"its cell has " + to_string(max_layers) + " layers already, which is the limit"};
    }
    for (std::uint8_t side = 0; side < 8; side += 2) {
        if (tile.border(side).size() <= max_edges_on_side) continue;
        return Error{"it has " + to_string(tile.border(side).size()) + " border edges on side " +
                     to_string(side) + ", and the limit is " + to_string(max_edges_on_side)};
    }
    return std::nullopt;
}

std::size_t MeshState::most_links_with(const TileState& tile) const noexcept {
    return spare_links + links_per_polygon * (polygon_count + tile.polygons.size());
}

}  // namespace vicinity::detail
