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
    // A question from near the hub of a fan meets all of it, and its oracle compares every two.
    constexpr std::size_t most_at_a_corner = 500;
    for (const io::StoredTile& stored : level->tiles) {
        const Tile& tile = stored.tile;
        std::vector<std::size_t> uses(tile.vertices.size());
        for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count())) {
            for (const auto vertex : std::span(polygon.vertices).first(polygon.corner_count)) {
                if (++uses[vertex] <= most_at_a_corner) continue;
                const auto [x, y, z] = tile.vertices[vertex];
                throw std::runtime_error(
                    fmt::format("{}: over {} polygons meet at {},{},{}, which is the limit of an audit",
                                level->name, most_at_a_corner, x, y, z));
            }
        }
    }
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

void BlockCutter::add(std::size_t index, const Tile& tile) {
    Cell& cell = cells_[{tile.x, tile.y}];
    cell.tiles[index] = tile.polygons.size();
    for (const Vec3& vertex : tile.vertices) cell.box.include({vertex.x, vertex.y, vertex.z});
}

void BlockCutter::remove(std::size_t index, const Tile& tile) {
    const auto cell = cells_.find({tile.x, tile.y});
    cell->second.tiles.erase(index);
    if (cell->second.tiles.empty()) cells_.erase(cell);
}

std::vector<BlockCutter::Place> BlockCutter::places() const {
    std::vector<Place> places;
    places.reserve(cells_.size());
    for (const auto& [place, cell] : cells_) places.push_back(place);
    return places;
}

/// Links join only neighbouring cells. Those in reach can be walked, and their links need the next ones too.
Block BlockCutter::around(std::span<const Place> own, double reach) const {
    Block block;
    std::set<Place> held;
    for (const Place& place : own) {
        for (const auto& [tile, polygons] : cells_.at(place).tiles) {
            block.own.push_back(tile);
            block.own_polygons += polygons;
        }
        held.insert(place);
    }

    for (const Place& place : own) {
        const oracle::Box& ground = cells_.at(place).box;
        std::set<Place> met;
        for (std::vector<Place> walked{place}; !walked.empty() && held.size() < cells_.size();) {
            const auto [x, y] = walked.back();
            walked.pop_back();
            for (std::int64_t side = 0; side < 9; ++side) {
                const auto cell = cells_.find({x + side % 3 - 1, y + side / 3 - 1});
                if (cell == cells_.end() || !met.insert(cell->first).second) continue;
                held.insert(cell->first);

                if (gap_between(cell->second.box, ground) <= reach) walked.push_back(cell->first);
            }
        }
    }
    for (const Place& place : held) {
        for (const auto& [tile, polygons] : cells_.at(place).tiles) {
            block.all.push_back(tile);
            block.polygons += polygons;
            block.most_polygons = std::max(block.most_polygons, polygons);
        }
    }
    std::ranges::sort(block.own);
    std::ranges::sort(block.all);
    return block;
}

std::vector<Block> BlockCutter::cut(double reach, const subjects::Subject& subject,
                                    const MeshOptions& options, std::size_t most_polygons) const {
    std::vector<Place> all = places();
    std::vector<Block> blocks;
    for (std::vector<std::span<Place>> parts{all}; !parts.empty();) {
        const std::span<Place> part = parts.back();
        parts.pop_back();
        Block block = around(part, reach);
        // Once a block is nearly all margin, halving it only doubles the work.
        const bool is_small = block.polygons <= most_polygons || block.polygons > 16 * block.own_polygons;
        if (part.size() <= 1 ||
            (is_small && can_number(subject, options, block.all.size(), block.most_polygons))) {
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
