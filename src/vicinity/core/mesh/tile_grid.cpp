#include "vicinity/core/mesh/tile_grid.hpp"

namespace vicinity::detail {

std::size_t TileGrid::PlaceHash::operator()(const Place& place) const noexcept {
    // Not mixed, so that a row's cells lie together in memory.
    constexpr std::int64_t row_stride = 40503;
    return static_cast<std::size_t>(place.first + place.second * row_stride);
}

void TileGrid::insert(TileState& tile) {
    cells_[{tile.x, tile.y}].push_back(&tile);
    if (strays(tile)) strays_.push_back(&tile);
}

void TileGrid::erase(const TileState& tile) noexcept {
    const auto cell = cells_.find({tile.x, tile.y});
    if (cell == cells_.end()) return;
    std::erase(cell->second, &tile);
    if (cell->second.empty()) cells_.erase(cell);
    std::erase(strays_, &tile);
}

std::span<TileState* const> TileGrid::at(std::int64_t x, std::int64_t y) const noexcept {
    const auto cell = cells_.find({x, y});
    if (cell == cells_.end()) return {};
    return cell->second;
}

/// Two tiles that keep within a quarter of a cell of their own cannot meet unless they are neighbours.
bool TileGrid::strays(const TileState& tile) const noexcept {
    const auto leaves = [](double low, double high, double cell, double width) {
        return low < (cell - 0.25) * width || high > (cell + 1.25) * width;
    };
    const Box& box = tile.bounds;
    const Vec3& origin = options_.origin;
    return leaves(double{box.min_x} - origin.x, double{box.max_x} - origin.x, tile.x, options_.tile_width) ||
           leaves(double{box.min_z} - origin.z, double{box.max_z} - origin.z, tile.y, options_.tile_depth);
}

}  // namespace vicinity::detail
