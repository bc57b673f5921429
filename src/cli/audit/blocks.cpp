#include "cli/audit/blocks.hpp"

namespace vicinity::audit {
namespace {

std::optional<io::Level> part_of(const io::Level& whole, const Block& block) {
    if (block.all.size() == whole.tiles.size()) return std::nullopt;
    io::Level part{whole.name, whole.format, whole.byte_order, whole.options};
    for (const std::size_t tile : block.all)
        part.tiles.push_back({whole.tiles[tile].tile, TileRef{subjects::file_ref(whole, tile)}});
    return part;
}

/// Along x or z.
double gap_between(const oracle::Box& a, const oracle::Box& b) {
    return std::max({double{a.low.x} - b.high.x, double{b.low.x} - a.high.x, double{a.low.z} - b.high.z,
                     double{b.low.z} - a.high.z});
}

/// The oracle links by brute force, so the library's limits hold whatever the subject.
const io::Level* within_limits(const io::Level* level) {
    subjects::mesh_of(*level);
    return level;
}

}  // namespace

std::array<double, 2> corner_of_cell(const Tile& tile, const io::Level& level) {
    // A tile on its own is given the cell that its bounds make.
    const double tiled = level.format == "tile" || level.format == "mmtile" ? 0 : 1;
    const MeshOptions& grid = level.options;
    return {grid.origin.x + tiled * grid.tile_width * tile.x,
            grid.origin.z + tiled * grid.tile_depth * tile.y};
}

BlockCutter::BlockCutter(const io::Level& level, double reach) : level_(level), reach_(reach) {
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const Tile& tile = level.tiles[i].tile;
        Cell& cell = cells_[{tile.x, tile.y}];
        cell.tiles.push_back(i);
        for (const Vec3& vertex : tile.vertices) cell.box.include({vertex.x, vertex.y, vertex.z});
    }
}

Block BlockCutter::around(std::size_t tile) const {
    const Place place{level_.tiles[tile].tile.x, level_.tiles[tile].tile.y};
    return around(std::span(&place, 1));
}

/// Links join only neighbouring cells. Those in reach can be walked, and their links need the next ones too.
Block BlockCutter::around(std::span<const Place> own) const {
    Block block;
    oracle::Box ground;
    for (const Place& place : own) {
        const Cell& cell = cells_.at(place);
        block.own.insert(block.own.end(), cell.tiles.begin(), cell.tiles.end());
        for (const model::Point& corner : {cell.box.low, cell.box.high})
            if (cell.box.low.x <= cell.box.high.x) ground.include(corner);
    }
    std::set<Place> held(own.begin(), own.end());
    for (std::vector<Place> walked(own.begin(), own.end()); !walked.empty();) {
        const auto [x, y] = walked.back();
        walked.pop_back();
        for (std::int64_t side = 0; side < 9; ++side) {
            const auto cell = cells_.find({x + side % 3 - 1, y + side / 3 - 1});
            if (cell != cells_.end() && held.insert(cell->first).second &&
                gap_between(cell->second.box, ground) <= reach_)
                walked.push_back(cell->first);
        }
    }
    for (const Place& place : held) {
        for (const std::size_t tile : cells_.at(place).tiles) {
            block.all.push_back(tile);
            block.polygons += level_.tiles[tile].tile.polygons.size();
            block.most_polygons = std::max(block.most_polygons, level_.tiles[tile].tile.polygons.size());
        }
    }
    std::ranges::sort(block.own);
    std::ranges::sort(block.all);
    return block;
}

std::vector<Block> BlockCutter::cut(const subjects::Subject& subject, std::size_t most_polygons) const {
    std::vector<Place> places;
    places.reserve(cells_.size());
    for (const auto& [place, cell] : cells_) places.push_back(place);

    std::vector<Block> blocks;
    for (std::vector<std::span<Place>> parts{places}; !parts.empty();) {
        const std::span<Place> part = parts.back();
        parts.pop_back();
        Block block = around(part);
        std::size_t own_polygons = 0;
        for (const std::size_t tile : block.own) own_polygons += level_.tiles[tile].tile.polygons.size();
        // Once a block is nearly all margin, halving it only doubles the work.
        const bool is_small = block.polygons <= most_polygons || block.polygons > 16 * own_polygons;
        if (part.size() <= 1 ||
            (is_small && can_number(subject, level_.options, block.all.size(), block.most_polygons))) {
            blocks.push_back(std::move(block));
            continue;
        }
        const auto length = [part](std::size_t axis) {
            const auto [low, high] =
                std::ranges::minmax(part, {}, [axis](const Place& place) { return place[axis]; });
            return high[axis] - low[axis];
        };
        const std::size_t axis = length(0) >= length(1) ? 0 : 1;
        std::ranges::sort(part, {},
                          [axis](const Place& place) { return std::pair(place[axis], place[1 - axis]); });
        // Between two rows, so that neither half has a ragged edge.
        const std::int64_t row = std::max(part[part.size() / 2][axis], part[0][axis] + 1);
        const auto half = static_cast<std::size_t>(
            std::ranges::count_if(part, [&](const Place& place) { return place[axis] < row; }));
        parts.insert(parts.end(), {part.subspan(half), part.first(half)});
    }
    return blocks;
}

LoadedBlock::LoadedBlock(const io::Level& whole, Block cut, const subjects::Subject& subject)
    : block(std::move(cut)),
      part_(part_of(whole, block)),
      level(*within_limits(part_ ? &*part_ : &whole)),
      loaded(level, subject),
      links(level, loaded) {
    for (std::size_t i = 0; i < level.tiles.size(); ++i) tiles_[loaded.numbering.tile_ref(i)] = i;
}

std::size_t LoadedBlock::tile_of(model::Ref polygon) const {
    const auto after = tiles_.upper_bound(polygon);
    return after == tiles_.begin() ? 0 : std::prev(after)->second;
}

}  // namespace vicinity::audit
