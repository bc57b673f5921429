#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "vicinity/core/mesh/tile_state.hpp"
#include "vicinity/core/mesh_options.hpp"

namespace vicinity::detail {

/// Finds tiles by their cell of the grid.
class TileGrid {
public:
    explicit TileGrid(const MeshOptions& options) noexcept : options_(options) {}

    void insert(TileState& tile);
    /// Also undoes an `insert` that could not allocate.
    void erase(const TileState& tile) noexcept;

    /// The layers of a cell, oldest first.
    std::span<TileState* const> at(std::int64_t x, std::int64_t y) const noexcept;

    /// Calls `visit(other, side)` for each other tile in this one's cell and the eight around it, in the
    /// order of linking: by side, this cell first, and the newest layer first.
    template <class Visit>
    void for_each_neighbour(const TileState& tile, Visit visit) const {
        for (const auto& [side, x, y] : cell_steps) {
            const std::span<TileState* const> layers = at(std::int64_t{tile.x} + x, std::int64_t{tile.y} + y);
            for (std::size_t i = layers.size(); i-- > 0;) {
                if (layers[i] != &tile) visit(*layers[i], side);
            }
        }
    }

    /// Calls `visit(other)` for each tile that is no neighbour of this one, yet may lie over it because one
    /// of the two strays from its cell.
    template <class Visit>
    void for_each_stray_meeting(const TileState& tile, Visit visit) const {
        const auto visit_distant = [&](std::span<TileState* const> others) {
            for (TileState* other : others) {
                const std::int64_t cells_apart = std::max(std::abs(std::int64_t{other->x} - tile.x),
                                                          std::abs(std::int64_t{other->y} - tile.y));
                if (cells_apart > 1) visit(*other);
            }
        };
        if (!strays(tile)) return visit_distant(strays_);
        for (const auto& cell : cells_) visit_distant(cell.second);
    }

    /// Calls `visit(tile)` once for each tile whose ground may meet the box, until that gives false. The cell
    /// of the box's middle comes first.
    template <class Visit>
    void all_meeting(const Space& space, Visit visit) const {
        const auto meets = [&space](const Box& box) {
            return space.x.meets({box.min_x, box.max_x}) && space.z.meets({box.min_z, box.max_z});
        };
        const auto visit_all = [&](std::span<TileState* const> tiles, bool of_strays) {
            return std::all_of(tiles.begin(), tiles.end(), [&](const TileState* tile) {
                return !meets(tile->bounds) || (!strays_.empty() && strays(*tile) != of_strays) ||
                       visit(*tile);
            });
        };
        const auto cell = [](double place, double origin, double size, double shift) {
            return static_cast<std::int64_t>(std::clamp((place - origin) / size + shift, -0x1p32, 0x1p32) +
                                             0x1p32) -
                   (std::int64_t{1} << 32);
        };
        const auto place = [&](double x, double z, double shift) {
            return Place(cell(x, options_.origin.x, options_.tile_width, shift),
                         cell(z, options_.origin.z, options_.tile_depth, shift));
        };
        const auto middle = [](const Range& range) {
            return (std::max(range.low, -3e38F) * 0.5) + (std::min(range.high, 3e38F) * 0.5);
        };
        const Place home = place(middle(space.x), middle(space.z), 0);
        if (!visit_all(at(home.first, home.second), false)) return;

        // A tile that does not stray keeps within a quarter of a cell of its own.
        const Place low = place(space.x.low, space.z.low, -0.26);
        const Place high = place(space.x.high, space.z.high, 0.26);
        for (Place next = low; next.second <= high.second;) {
            if (next != home && !visit_all(at(next.first, next.second), false)) return;
            if (++next.first > high.first) next = {low.first, next.second + 1};
        }
        visit_all(strays_, true);
    }

    /// Whether `all_meeting` would look at more cells than there are, or the cells have no size to count by.
    bool is_vast(const Space& space) const noexcept {
        const double columns = (double{space.x.high} - space.x.low) / options_.tile_width + 2;
        const double rows = (double{space.z.high} - space.z.low) / options_.tile_depth + 2;
        return !(columns * rows <= static_cast<double>(cells_.size() + 16));
    }

    /// Calls `visit(tile)` for the tiles around a point, the nearer cells first, until none that is left can
    /// be within the square root of `reach_squared`. The visits may lower that, and may repeat.
    template <class Visit>
    void for_each_near(const Vec3& point, const double& reach_squared, Visit visit) const {
        const double x = (double{point.x} - options_.origin.x) / options_.tile_width;
        const double y = (double{point.z} - options_.origin.z) / options_.tile_depth;
        // From a place along one axis to where a tile of that cell may reach, with room for rounding.
        const auto gap = [](double place, std::int64_t cell, double size) {
            return size * std::max(0.0, std::abs(place - (static_cast<double>(cell) + 0.5)) - 0.76);
        };
        const auto visit_all = [&visit](std::span<TileState* const> tiles) {
            for (const TileState* tile : tiles) visit(*tile);
        };

        // Rings are no use off the grid, or once they have more cells than the mesh.
        const bool is_on_grid = std::abs(x) < 0x1p32 && std::abs(y) < 0x1p32;
        for (std::int64_t ring = 0; is_on_grid && static_cast<std::size_t>(ring * ring) <= cells_.size() + 4;
             ++ring) {
            const auto home_x = static_cast<std::int64_t>(std::floor(x));
            const auto home_y = static_cast<std::int64_t>(std::floor(y));
            bool is_in_reach = false;
            for (std::int64_t row = home_y - ring; row <= home_y + ring; ++row) {
                const std::int64_t stride = std::abs(row - home_y) == ring ? 1 : 2 * ring;
                for (std::int64_t column = home_x - ring; column <= home_x + ring; column += stride) {
                    const double across = gap(x, column, options_.tile_width);
                    const double along = gap(y, row, options_.tile_depth);
                    if (across * across + along * along > reach_squared) continue;
                    is_in_reach = true;
                    visit_all(at(column, row));
                }
            }
            if (!is_in_reach) return visit_all(strays_);
        }
        for (const auto& cell : cells_) visit_all(cell.second);
    }

private:
    using Place = std::pair<std::int64_t, std::int64_t>;
    struct PlaceHash {
        std::size_t operator()(const Place& place) const noexcept;
    };

    bool strays(const TileState& tile) const noexcept;

    MeshOptions options_;
    std::unordered_map<Place, std::vector<TileState*>, PlaceHash> cells_;
    std::vector<TileState*> strays_;
};

}  // namespace vicinity::detail
