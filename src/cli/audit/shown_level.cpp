#include "cli/audit/audit.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

/// The cells that have no tile, though an edge of one beside them says that the ground goes on.
std::vector<report::MissingTile> find_missing_tiles(const io::Level& level) {
    using Cell = oracle::PlacedTiles::Cell;
    if (level.format == "tile" || level.format == "mmtile") return {};
    std::set<Cell> missing;
    for (const io::StoredTile& stored : level.tiles) {
        const model::Tile place{stored.tile.x, stored.tile.y};
        for (const Tile::Polygon& polygon : stored.tile.polygons)
            for (const std::uint16_t neighbour : std::span(polygon.neighbours).first(polygon.corner_count))
                if (neighbour >= Tile::border) missing.insert(oracle::cell_beside(place, neighbour % 8));
    }
    for (const io::StoredTile& stored : level.tiles) missing.erase({stored.tile.x, stored.tile.y});
    const MeshOptions& grid = level.options;
    std::vector<report::MissingTile> cells;
    cells.reserve(missing.size());
    for (const auto& [x, y] : missing) {
        const model::Spot low{grid.origin.x + grid.tile_width * static_cast<double>(x),
                              grid.origin.z + grid.tile_depth * static_cast<double>(y)};
        cells.push_back({low, low + model::Spot{grid.tile_width, grid.tile_depth}});
    }
    return cells;
}

}  // namespace

float noticeable_on(const io::Level& level) {
    float least = std::numeric_limits<float>::infinity();
    for (const io::StoredTile& stored : level.tiles)
        if (!stored.tile.polygons.empty()) least = std::min(least, stored.tile.walkable_radius);
    return std::isinf(least) ? 0 : least / 12;
}

void show_level(const io::Level& level, report::AuditReport& report) {
    std::vector<model::Node>& nodes = report.graph.nodes;
    nodes.reserve(subjects::polygon_count(level));
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const Tile& tile = level.tiles[i].tile;
        model::Ref ref = subjects::file_ref(level, i);
        for (const Tile::Polygon& polygon : tile.polygons) {
            model::Outline corners(polygon.corner_count);
            for (std::size_t corner = 0; corner < corners.size(); ++corner)
                corners[corner] = subjects::to_model(tile.vertices[polygon.vertices[corner]]);
            nodes.push_back({ref++, std::move(corners), polygon.flags, polygon.off_mesh});
        }
    }
    std::ranges::sort(nodes, {}, &model::Node::ref);
    report.missing_tiles = find_missing_tiles(level);
}

}  // namespace vicinity::audit
