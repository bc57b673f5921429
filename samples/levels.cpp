#include "levels.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace vicinity::samples {
namespace {

struct Area {
    float west;   ///< the lowest x
    float north;  ///< the lowest z
    float east;
    float south;
};

/// It faces up if its corners run anticlockwise as seen from above.
void add_quad(std::vector<float>& triangles, const Vertex& a, const Vertex& b, const Vertex& c,
              const Vertex& d) {
    for (const Vertex& vertex : {a, b, c, a, c, d}) {
        for (const float coordinate : vertex) triangles.push_back(coordinate);
    }
}

void add_ramp_along_x(Level& level, Area area, float west_height, float east_height) {
    add_quad(level.ground, {area.west, west_height, area.north}, {area.west, west_height, area.south},
             {area.east, east_height, area.south}, {area.east, east_height, area.north});
}

void add_ramp_along_z(Level& level, Area area, float north_height, float south_height) {
    add_quad(level.ground, {area.west, north_height, area.north}, {area.west, south_height, area.south},
             {area.east, south_height, area.south}, {area.east, north_height, area.north});
}

void add_floor(Level& level, Area area, float height) {
    add_ramp_along_x(level, area, height, height);
}

/// Recast sees only surfaces, so a block is a stack of slabs with no headroom between them.
void add_block(Level& level, Area area, float base, float height) {
    constexpr int slabs = 3;
    for (int slab = 1; slab <= slabs; ++slab) {
        const float y = base + height * static_cast<float>(slab) / slabs;
        add_quad(level.obstacles, {area.west, y, area.north}, {area.west, y, area.south},
                 {area.east, y, area.south}, {area.east, y, area.north});
    }
}

void add_pillar(Level& level, float x, float z) {
    add_block(level, {x - 0.5F, z - 0.5F, x + 0.5F, z + 0.5F}, 0, 3.5F);
}

Vertex on_circle(float radius, double turns, float height) {
    const double angle = 2 * std::numbers::pi * turns;
    return {radius * static_cast<float>(std::cos(angle)), height,
            radius * static_cast<float>(std::sin(angle))};
}

/// With a platform at its top.
void add_spiral(Level& level, float x, float z, int turns) {
    constexpr int steps_in_turn = 32;
    constexpr float rise_in_turn = 4.5F;
    constexpr float inner = 2.5F;
    constexpr float outer = 8;
    const auto edge = [x, z](float radius, int step) {
        const double turned = static_cast<double>(step) / steps_in_turn;
        const Vertex around = on_circle(radius, turned, rise_in_turn * static_cast<float>(turned));
        return Vertex{x + around[0], around[1], z + around[2]};
    };
    for (int step = 0; step < turns * steps_in_turn; ++step) {
        add_quad(level.ground, edge(inner, step), edge(inner, step + 1), edge(outer, step + 1),
                 edge(outer, step));
    }
    add_floor(level, {x, z, x + 10, z + 7}, static_cast<float>(turns) * rise_in_turn);
}

void move_out(Level& level, float offset) {
    for (std::vector<float>* triangles : {&level.ground, &level.obstacles}) {
        for (std::size_t i = 0; i < triangles->size(); i += 3) {
            (*triangles)[i] += offset;
            (*triangles)[i + 2] += offset;
        }
    }
}

Level keep() {
    Level level{.name = "keep"};
    constexpr float storey = 4.5F;
    add_floor(level, {-19.2F, -14.4F, 19.2F, 14.4F}, 0);

    // Two rooms on the west side, each with a door to the courtyard and one to the other.
    for (const Area wall : {Area{-8.4F, -14.4F, -7.8F, -11},
                            {-8.4F, -7.4F, -7.8F, 3},
                            {-8.4F, 6.6F, -7.8F, 14.4F},
                            {-19.2F, -2.4F, -15.4F, -1.8F},
                            {-11.8F, -2.4F, -8.4F, -1.8F}}) {
        add_block(level, wall, 0, 3.5F);
    }
    // A hall of pillars on the east side.
    for (const float z : {-10.0F, 0.0F, 10.0F}) add_pillar(level, 13.5F, z);

    // A terrace over each, a bridge between them, and a ramp up to each from the courtyard.
    add_floor(level, {-19.2F, -14.4F, -7.8F, 14.4F}, storey);
    add_floor(level, {7.8F, -14.4F, 19.2F, 14.4F}, storey);
    add_floor(level, {-7.8F, -2, 7.8F, 2}, storey);
    add_ramp_along_x(level, {-7.8F, 10.4F, 3, 14.4F}, storey, 0);
    add_ramp_along_x(level, {-3, -14.4F, 7.8F, -10.4F}, 0, storey);
    level.jumps.push_back({{3, storey, 1}, {3, 0, 5}});
    return level;
}

Level harbour_far() {
    Level level{.name = "harbour_far"};
    constexpr float quay = 1;
    constexpr float town = 4;
    add_floor(level, {-45, -14, 45, 6}, quay);
    add_floor(level, {-45, -36, 45, -22}, town);
    for (const float x : {-38.0F, -4.0F, 30.0F}) add_ramp_along_z(level, {x, -22, x + 7, -14}, town, quay);

    // Three piers with wide heads, and a moored barge with a gangway.
    for (const float x : {-34.0F, -6.0F, 22.0F}) {
        add_floor(level, {x, 6, x + 6, 27}, quay);
        add_floor(level, {x - 5, 27, x + 11, 33}, quay);
    }
    add_ramp_along_x(level, {0, 14, 6, 17.5F}, quay, 2);
    add_floor(level, {6, 9, 14, 24}, 2);

    for (const Area house :
         {Area{-30, -36, -18, -29}, {-12, -36, -2, -30}, {8, -32, 16, -26}, {24, -36, 40, -30}}) {
        add_block(level, house, town, 4);
    }
    for (const Area stack : {Area{-27, -11, -13, -4},
                             {9, -14, 24, -7},
                             {-40, -3, -37, 0},
                             {-8, -3, -5, -1},
                             {3, -2, 6, 1},
                             {32, -5, 38, -2}}) {
        add_block(level, stack, quay, 3);
    }

    move_out(level, 5000);
    return level;
}

Level tower() {
    Level level{.name = "tower", .tiled = false, .spiral = true};
    add_floor(level, {-13, -13, 13, 13}, 0);
    add_spiral(level, 0, 0, 4);
    return level;
}

/// Five by five plots between streets: houses, squares of pillars, and spiral ramps. For the benchmarks.
Level town() {
    Level level{.name = "town"};
    add_floor(level, {-60, -60, 60, 60}, 0);
    for (int plot = 0; plot < 25; ++plot) {
        const auto x = static_cast<float>(plot % 5 * 24 - 48);
        const int row = plot / 5;
        const auto z = static_cast<float>(row * 24 - 48);
        if (plot % 5 < 4 && row < 4) add_pillar(level, x + 12, z + 12);
        if (plot % 8 == 4) {
            add_spiral(level, x, z, 2);
        } else if (plot % 3 == 0) {
            for (int i = 1; i <= 12; ++i) {
                const Vertex foot = on_circle(3 * std::sqrt(static_cast<float>(i)), (plot + i) * 0.381966, 0);
                add_pillar(level, x + foot[0], z + foot[2]);
            }
        } else {
            const auto alley = static_cast<float>(plot * 5 % 7 - 3);
            const auto yard = static_cast<float>(plot * 3 % 5);
            add_block(level, {x - 9, z - 8 + yard, x + alley - 2, z + 8}, 0, 4);
            add_block(level, {x + alley + 2, z - 9, x + 8, z - 2}, 0, 4);
            add_block(level, {x + alley + 2, z + 2, x + 10 - yard, z + 9}, 0, 4);
        }
    }
    return level;
}

/// A square whose stalls and barrels come and go. Where one meets a tile's border, an edge is only partly
/// open.
Level market() {
    Level level{.name = "market"};
    add_floor(level, {-24, -24, 24, 24}, 0);
    for (const Area house : {Area{-24, -24, -13, -15}, {12, 14, 24, 24}, {-3, -2, 2, 3}})
        add_block(level, house, 0, 4);
    // Like the seeds of a sunflower, so that they meet the borders in every way.
    for (int i = 4; i < 64; ++i) {
        const Vertex base = on_circle(2.9F * std::sqrt(static_cast<float>(i)), i * 0.381966, -0.5F);
        level.cylinders.push_back({base, 0.7F + 0.15F * static_cast<float>(i % 5)});
    }
    return level;
}

/// Rolling ground with a few rocks, so far out that its tiles round their borders apart.
Level downs_far() {
    Level level{.name = "downs_far"};
    const auto at = [](int column, int row) {
        const auto x = static_cast<float>(3 * column - 36);
        const auto z = static_cast<float>(3 * row - 36);
        return Vertex{x, 1.2F * std::sin(x / 7) * std::cos(z / 9), z};
    };
    for (int i = 0; i < 24 * 24; ++i) {
        const int column = i % 24;
        const int row = i / 24;
        add_quad(level.ground, at(column, row), at(column, row + 1), at(column + 1, row + 1),
                 at(column + 1, row));
    }
    for (int i = 1; i <= 14; ++i) {
        const auto [x, y, z] = on_circle(8.5F * std::sqrt(static_cast<float>(i)), i * 0.381966, 0);
        add_block(level, {x - 1.5F, z - 1.2F, x + 1.5F, z + 1.2F}, -1, 4);
    }
    move_out(level, 10000);
    return level;
}

/// Houses of many sizes between streets and alleys, and canals with a few bridges.
Level city() {
    Level level{.name = "city"};
    std::mt19937 random(1);
    const auto up_to = [&random](unsigned most) {
        return static_cast<float>(random() % (10 * most + 1)) / 10;
    };
    add_floor(level, {0, 0, 672, 672}, 0);
    for (int plot = 0; plot < 42 * 42; ++plot) {
        const int row = plot / 42;
        const auto x = static_cast<float>(plot % 42 * 16);
        const auto z = static_cast<float>(row * 16);
        if (plot % 42 % 8 == 5 || row % 7 == 4) {
            if (random() % 6 != 0) add_block(level, {x, z, x + 16, z + 16}, 0, 4);
        } else if (random() % 5 == 0) {
            for (int i = 0; i < 4; ++i) {
                const Vertex foot{x + up_to(16), 0, z + up_to(16)};
                add_pillar(level, foot[0], foot[2]);
            }
        } else {
            add_block(level, {x + 1 + up_to(4), z + 1 + up_to(4), x + 15 - up_to(4), z + 15 - up_to(4)}, 0,
                      4);
        }
    }
    return level;
}

/// Open hills with scattered rocks, and long winding ridges that must be gone round.
Level highlands() {
    Level level{.name = "highlands"};
    const auto ground = [](float x, float z) {
        return Vertex{x, 3 * std::sin(x / 23) * std::cos(z / 31), z};
    };
    for (int i = 0; i < 75 * 75; ++i) {
        const int row = i / 75;
        const auto x = static_cast<float>(i % 75 * 8);
        const auto z = static_cast<float>(row * 8);
        add_quad(level.ground, ground(x, z), ground(x, z + 8), ground(x + 8, z + 8), ground(x + 8, z));
    }
    std::mt19937 random(1);
    for (int ridge = 0; ridge < 1200; ++ridge) {
        Vertex at{static_cast<float>(random() % 600), 0, static_cast<float>(random() % 600)};
        double heading = static_cast<double>(random() % 100) / 100;
        for (auto rocks = ridge % 30 == 0 ? 20 + random() % 60 : 1; rocks > 0; --rocks) {
            add_block(level, {at[0] - 1.5F, at[2] - 1.5F, at[0] + 1.5F, at[2] + 1.5F},
                      ground(at[0], at[2])[1] - 1, 4);
            heading += static_cast<double>(random() % 11) / 150 - 5.0 / 150;
            const Vertex step = on_circle(2.5F, heading, 0);
            at = {at[0] + step[0], 0, at[2] + step[2]};
        }
    }
    return level;
}

}  // namespace

std::vector<Level> large_levels() {
    return {city(), highlands()};
}

std::vector<Level> all_levels() {
    return {keep(), harbour_far(), tower(), market(), downs_far(), town()};
}

}  // namespace vicinity::samples
