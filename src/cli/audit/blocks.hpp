#pragma once

#include "harness/check/judged_links.hpp"

// A large level is audited a block at a time. A block holds all that its own tiles' answers depend on, so
// they are what the whole level would give.
namespace vicinity::audit {

/// Its least x and z.
std::array<double, 2> corner_of_cell(const Tile& tile, const io::Level& level);

/// Indices of the level's tiles, rising.
struct Block {
    std::vector<std::size_t> own;
    std::vector<std::size_t> all;
    std::size_t own_polygons = 0;
    std::size_t polygons = 0;       ///< in all
    std::size_t most_polygons = 1;  ///< in one tile
};

/// Knows which tiles lie where. No query goes farther than a `reach` from the polygon that it starts in.
class BlockCutter {
public:
    using Place = std::array<std::int64_t, 2>;

    void add(std::size_t index, const Tile& tile);
    void remove(std::size_t index, const Tile& tile);

    /// Blocks that own each tile once. They fit the subject's refs, and have up to about `most_polygons`, as
    /// far as cutting can bring that about.
    std::vector<Block> cut(double reach, const subjects::Subject& subject, const MeshOptions& options,
                           std::size_t most_polygons) const;

    /// The least that owns these cells, which must have tiles.
    Block around(std::span<const Place> own, double reach) const;
    Block whole() const { return around(places(), 0); }

private:
    struct Cell {
        std::map<std::size_t, std::size_t> tiles;  ///< how many polygons each has
        oracle::Box box;
    };

    std::vector<Place> places() const;

    std::map<Place, Cell> cells_;
};

/// A block in a subject, with its links judged. Refs are the subject's.
class LoadedBlock {
public:
    LoadedBlock(const io::Level& whole, Block cut, const subjects::Subject& subject);
    LoadedBlock(const LoadedBlock&) = delete;

    const model::Graph& graph() const { return links.verdict.right; }

    /// The index in `level` of a polygon's tile.
    std::size_t tile_of(model::Ref polygon) const;
    bool owns_tile(std::size_t tile) const { return std::ranges::binary_search(block.own, block.all[tile]); }
    bool owns(model::Ref polygon) const { return owns_tile(tile_of(polygon)); }

    const Block block;

private:
    std::optional<io::Level> part_;
    std::map<model::Ref, std::size_t> tiles_;

public:
    const io::Level& level;  ///< the block's tiles alone
    const subjects::LoadedLevel loaded;
    check::JudgedLinks links;
};

}  // namespace vicinity::audit
