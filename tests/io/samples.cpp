#include "tests/io/samples.hpp"

namespace vicinity::io::writers {

Tile sample_tile(std::int32_t x) {
    const float left = 8 * static_cast<float>(x);
    const Vec3 start{left + 1, 0, 1};
    const Vec3 end{left + 7, 0, 6};
    constexpr std::uint16_t east = Tile::border | 0;
    constexpr std::uint16_t west = Tile::border | 4;

    return {
        .x = x,
        .walkable_climb = 0.5F,
        .vertices = {{left, 0, 0},
                     {left, 0, 8},
                     {left + 4, 0, 8},
                     {left + 4, 0, 0},
                     {left + 8, 0, 8},
                     {left + 8, 0, 0},
                     start,
                     end},
        .polygons = {{{0, 1, 2, 3}, {west, 0, 2, 0}, 1, 4, 63},
                     {{3, 2, 4}, {1, 0, 3}, 0x102, 3, 5},
                     {{3, 4, 5}, {2, east, 0}, 1, 3, 0},
                     {{6, 7}, {}, 8, 2, 7, true}},
        .connections = {{start, end, 0.5F, 3, true, Tile::no_side, 1000}},
        .detail_meshes = {{0, 0, 1, 4}, {1, 4, 0, 1}, {1, 5, 0, 1}},
        .detail_vertices = {{left + 2, 0.25F, 4}},
        .detail_triangles = {{{0, 1, 4}, 1},
                             {{1, 2, 4}, 1},
                             {{2, 3, 4}, 1},
                             {{3, 0, 4}, 1},
                             {{0, 1, 2}, 0x15},
                             {{0, 1, 2}, 0x15}},
        // Recast leaves the last node zeroed.
        .bv_nodes = {{{0, 0, 0}, {16, 2, 16}, -5},
                     {{0, 0, 0}, {8, 2, 16}, 0},
                     {{8, 0, 0}, {16, 2, 16}, -3},
                     {{8, 0, 0}, {16, 2, 16}, 1},
                     {{8, 0, 0}, {16, 2, 16}, 2},
                     {}},
        .bv_quant_factor = 2,
        .bounds_min = {left, 0, 0},
        .bounds_max = {left + 8, 1, 8},
        .walkable_height = 2,
        .walkable_radius = 0.25F,
        .user_id = 77,
        .max_link_count = 18,
    };
}

Level sample_level(std::int32_t tile_count) {
    Level level{.options = {.origin = {0, -1, 0},
                            .tile_width = 8,
                            .tile_depth = 8,
                            .max_tiles = 4,
                            .refs = RefLayout::narrow(4, 16)}};
    for (std::int32_t x = 0; x < tile_count; ++x) level.tiles.push_back({sample_tile(x)});
    return level;
}

}  // namespace vicinity::io::writers
