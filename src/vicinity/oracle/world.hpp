#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "vicinity/model/tile.hpp"
#include "vicinity/oracle/border.hpp"

namespace vicinity::oracle {

struct PlacedTile {
    model::Ref ref = 0;  ///< polygon i has the ref `ref + i`
    std::uint64_t arrival = 0;
    model::Tile tile;
    std::vector<BorderEdge> borders;

    std::size_t size() const { return tile.polygons.size() + tile.connections.size(); }
};

/// The tiles now present.
struct World {
    /// Wider than a tile's x and y, so that every tile has eight cells around it.
    using Cell = std::pair<std::int64_t, std::int64_t>;

    std::map<model::Ref, PlacedTile> tiles;
    std::multimap<Cell, const PlacedTile*> cells;  ///< within a cell, in order of arrival
    bool has_lost_tiles = false;
};

}  // namespace vicinity::oracle
