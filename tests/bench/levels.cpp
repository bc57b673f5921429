#include "tests/bench/levels.hpp"

#include <algorithm>
#include <cmath>

namespace vicinity::bench {
namespace {

constexpr float square = 2;

Tile grid_tile(int x, int y, int floor, int side) {
    Tile tile{x, y, floor, 0.9F};
    const auto place = [side](int cell, int line, int pattern) {
        const float crook = line % side == 0 ? 0 : 0.1F * static_cast<float>(pattern % 5 - 2);
        return (static_cast<float>(cell * side + line) + crook) * square;
    };
    for (int row = 0; row <= side; ++row) {
        for (int column = 0; column <= side; ++column) {
            tile.vertices.push_back({place(x, column, 7 * column + 3 * row), 4 * static_cast<float>(floor),
                                     place(y, row, 3 * column + 11 * row)});
        }
    }
    const auto narrow = [](auto... values) {
        return std::array<std::uint16_t, max_corners>{static_cast<std::uint16_t>(values)...};
    };
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const int corner = row * (side + 1) + column;
            const int number = row * side + column + 1;
            tile.polygons.push_back({narrow(corner, corner + side + 1, corner + side + 2, corner + 1),
                                     narrow(column > 0 ? number - 1 : Tile::border | 4,
                                            row + 1 < side ? number + side : Tile::border | 2,
                                            column + 1 < side ? number + 1 : Tile::border,
                                            row > 0 ? number - side : Tile::border | 6),
                                     1, 4});
        }
    }
    tile.max_link_count = 4 * side * side + 8 * side;  // as Recast's builder counts them
    return tile;
}

io::Level empty_level(std::string name, float tile_width, float tile_depth) {
    io::Level level{std::move(name)};
    level.options.tile_width = tile_width;
    level.options.tile_depth = tile_depth;
    return level;
}

}  // namespace

io::Level grid_level(int tiles_across, int floors, int side) {
    const float width = static_cast<float>(side) * square;
    io::Level level = empty_level("grid", width, width);
    for (int i = 0; i < floors * tiles_across * tiles_across; ++i) {
        level.tiles.push_back({grid_tile(i % tiles_across, i / tiles_across % tiles_across,
                                         i / tiles_across / tiles_across, side)});
    }
    return level;
}

io::Level repeated(const io::Level& level, std::size_t polygons) {
    int cells = 0;
    for (const io::StoredTile& stored : level.tiles)
        cells = std::max({cells, stored.tile.x + 1, stored.tile.y + 1});
    const auto across = static_cast<int>(
        std::ceil(std::sqrt(static_cast<double>(polygons) / static_cast<double>(polygon_count(level)))));

    io::Level many = empty_level(level.name, level.options.tile_width, level.options.tile_depth);
    many.options.origin = level.options.origin;
    for (int copy = 0; copy < across * across; ++copy) {
        const int x = copy % across * cells;
        const int y = copy / across * cells;
        for (const io::StoredTile& stored : level.tiles) {
            Tile& tile = many.tiles.emplace_back(io::StoredTile{stored.tile}).tile;
            tile.x += x;
            tile.y += y;
            for (Vec3& vertex : tile.vertices) {
                vertex.x += static_cast<float>(x) * level.options.tile_width;
                vertex.z += static_cast<float>(y) * level.options.tile_depth;
            }
        }
    }
    return many;
}

std::size_t polygon_count(const io::Level& level) {
    std::size_t count = 0;
    for (const io::StoredTile& stored : level.tiles) count += stored.tile.polygons.size();
    return count;
}

}  // namespace vicinity::bench
