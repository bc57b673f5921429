#pragma once

#include <algorithm>
#include <array>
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
    void erase(const TileState& tile) noexcept;

    /// The layers of a cell, oldest first.
    std::span<TileState* const> at(std::int64_t x, std::int64_t y) const noexcept;

    /// Calls `visit(other, side)` for each other tile in this one's cell and the eight around it, in the
    /// order of linking: by side, this cell first, and the newest layer first.
    template <class Visit>
    void for_each_neighbour(const TileState& tile, Visit visit) const {
        for (const Side& side : sides) {
            const std::span<TileState* const> layers = at(tile.x + side.x, tile.y + side.y);
            for (std::size_t i = layers.size(); i-- > 0;) {
                if (layers[i] != &tile) visit(*layers[i], side.number);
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

private:
    struct Side {
        std::uint8_t number;
        std::int64_t x;
        std::int64_t y;
    };
    static constexpr std::array<Side, 9> sides{{{Tile::no_side, 0, 0},
                                                {0, 1, 0},
                                                {1, 1, 1},
                                                {2, 0, 1},
                                                {3, -1, 1},
                                                {4, -1, 0},
                                                {5, -1, -1},
                                                {6, 0, -1},
                                                {7, 1, -1}}};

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
