#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <map>
#include <vector>

#include "vicinity/core/mesh/tile_state.hpp"
#include "vicinity/core/mesh_options.hpp"

namespace vicinity::detail {

/// Finds tiles by their cell of the grid.
class TileGrid {
public:
    explicit TileGrid(const MeshOptions& options) : options_(options) {}

    void insert(TileState& tile);
    /// Also undoes an `insert` that could not allocate.
    void erase(const TileState& tile) noexcept;

    /// The first of a cell's layers that passes, the newest first; or null.
    template <class Test>
    TileState* find_at(std::int64_t x, std::int64_t y, Test test) const {
        TileState* tile = buckets_[bucket_of(x, y)];
        while (tile != nullptr && !(tile->x == x && tile->y == y && test(*tile))) tile = tile->next_in_bucket;
        return tile;
    }

    template <class Visit>
    void for_each_at(std::int64_t x, std::int64_t y, Visit visit) const {
        find_at(x, y, [&visit](TileState& tile) {
            visit(tile);
            return false;
        });
    }

    /// Calls `visit(other, side)` for each other tile in this one's cell and the eight around it, in the
    /// order of linking: by side, this cell first, and the newest layer first.
    template <class Visit>
    void for_each_neighbour(const TileState& tile, Visit visit) const {
        for (const auto& [side, x, y] : cell_steps) {
            for_each_at(std::int64_t{tile.x} + x, std::int64_t{tile.y} + y,
                        [&, towards = side](TileState& other) {
                            if (&other != &tile) visit(other, towards);
                        });
        }
    }

    /// Calls `visit(other)` for each tile that is no neighbour of this one, yet may lie over it because one
    /// of the two strays from its cell.
    template <class Visit>
    void for_each_stray_meeting(const TileState& tile, Visit visit) const {
        const auto visit_if_distant = [&](TileState& other) {
            const std::int64_t cells_apart =
                std::max(std::abs(std::int64_t{other.x} - tile.x), std::abs(std::int64_t{other.y} - tile.y));
            if (cells_apart > 1) visit(other);
        };
        const Space ground{
            {tile.bounds.min_x, tile.bounds.max_x}, {}, {tile.bounds.min_z, tile.bounds.max_z}};
        if (tile.boxes.empty()) return;
        if (is_wide(tile)) return for_each(visit_if_distant);
        if (!strays(tile) && displaced_.empty() && wide_.empty()) return;
        all_meeting(ground, [&](TileState& other) {
            visit_if_distant(other);
            return true;
        });
    }

    /// Calls `visit(tile)` once for each tile whose ground may meet the box, until that gives false.
    template <class Visit>
    void all_meeting(const Space& space, Visit visit) const {
        const auto ends_it = [&](TileState& tile) {
            const Box& box = tile.bounds;
            return space.x.meets({box.min_x, box.max_x}) && space.z.meets({box.min_z, box.max_z}) &&
                   !visit(tile);
        };
        const bool has_strays = !displaced_.empty() || !wide_.empty();
        const double margin = overhang_ + 0x1p-16;
        const std::int64_t left = cell(column_of(space.x.low) - margin);
        const std::int64_t right = cell(column_of(space.x.high) + margin);
        const std::int64_t last_row = cell(row_of(space.z.high) + margin);
        for (std::int64_t row = cell(row_of(space.z.low) - margin); row <= last_row; ++row) {
            for (std::int64_t column = left; column <= right; ++column) {
                if (find_at(column, row, [&](TileState& tile) {
                        return (!has_strays || !strays(tile)) && ends_it(tile);
                    }) != nullptr)
                    return;
            }
        }
        for (std::int64_t row = cell(row_of(space.z.low) - 2.01); !displaced_.empty() && row <= last_row;
             ++row) {
            for (auto next = displaced_.lower_bound({row, left - 3});
                 next != displaced_.end() && next->first <= Place(row, right); ++next)
                if (ends_it(*next->second)) return;
        }
        for (TileState* tile : wide_)
            if (ends_it(*tile)) return;
    }

    /// Whether `all_meeting` would look at more cells than there are tiles, or the cells have no size to
    /// count by.
    bool is_vast(const Space& space) const noexcept {
        const double columns = (double{space.x.high} - space.x.low) * per_width_ + 2;
        const double rows = (double{space.z.high} - space.z.low) * per_depth_ + 2;
        return !(columns * rows <= static_cast<double>(count_ + 16));
    }

    /// Calls `visit(tile)` for the tiles around a point, the nearer cells first, until none that is left can
    /// be within the square root of `reach_squared`. The visits may lower that, and may repeat.
    template <class Visit>
    void for_each_near(const Vec3& point, const double& reach_squared, Visit visit) const {
        const double x = column_of(point.x);
        const double y = row_of(point.z);
        // From a place along one axis to where a tile of that cell may reach, with room for rounding.
        const auto gap = [](double place, std::int64_t cell, double size) {
            return size * std::max(0.0, std::abs(place - (static_cast<double>(cell) + 0.5)) - 0.76);
        };

        // Rings are no use off the grid, or once they have more cells than the mesh.
        const bool is_on_grid = std::abs(x) < 0x1p32 && std::abs(y) < 0x1p32;
        for (std::int64_t ring = 0; is_on_grid && static_cast<std::size_t>(ring * ring) <= count_ + 4;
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
                    for_each_at(column, row, visit);
                }
            }
            if (is_in_reach) continue;
            for (const auto& [place, tile] : displaced_) visit(*tile);
            for (const TileState* tile : wide_) visit(*tile);
            return;
        }
        for_each(visit);
    }

private:
    using Place = std::pair<std::int64_t, std::int64_t>;

    static std::int64_t cell(double place) noexcept {
        return static_cast<std::int64_t>(std::min(0x1p32, std::max(-0x1p32, place)) + 0x1p32) -
               (std::int64_t{1} << 32);
    }

    /// The row and the column in which its ground really begins.
    Place place_of(const TileState& tile) const noexcept {
        return {cell(row_of(tile.bounds.min_z)), cell(column_of(tile.bounds.min_x))};
    }

    /// Whether its ground spans more than two cells.
    bool is_wide(const TileState& tile) const noexcept {
        const Box& box = tile.bounds;
        return !((double{box.max_x} - box.min_x) * per_width_ <= 2 &&
                 (double{box.max_z} - box.min_z) * per_depth_ <= 2);
    }

    std::size_t bucket_of(std::int64_t x, std::int64_t y) const noexcept {
        const std::uint64_t place = static_cast<std::uint64_t>(x) << 32 | static_cast<std::uint32_t>(y);
        return vicinity::hash_ref(place) & (buckets_.size() - 1);
    }

    template <class Visit>
    void for_each(Visit visit) const {
        for (TileState* tile : buckets_)
            for (; tile != nullptr; tile = tile->next_in_bucket) visit(*tile);
    }

    double column_of(float x) const noexcept { return (double{x} - options_.origin.x) * per_width_; }
    double row_of(float z) const noexcept { return (double{z} - options_.origin.z) * per_depth_; }

    /// How far its ground leaves its cell, in cells.
    double overhang_of(const TileState& tile) const noexcept;
    /// Two tiles that keep within a quarter of a cell of their own cannot meet unless they are neighbours.
    bool strays(const TileState& tile) const noexcept { return !(overhang_of(tile) <= 0.25); }

    MeshOptions options_;
    double per_width_ = 1 / double{options_.tile_width};
    double per_depth_ = 1 / double{options_.tile_depth};
    double overhang_ = 0;  ///< the most that any tile has had, short of straying
    std::size_t count_ = 0;
    std::vector<TileState*> buckets_ = std::vector<TileState*>(4);  ///< chains, each with the newest first
    // The strays. Under a wrong origin every tile is one.
    std::multimap<Place, TileState*> displaced_;
    std::vector<TileState*> wide_;
};

}  // namespace vicinity::detail
