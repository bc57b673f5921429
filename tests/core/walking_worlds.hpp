#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "harness/model/shapes.hpp"
#include "vicinity/core/vec3.hpp"

// Worlds in cells of 8, with answers that are worked out by hand. Each question starts in the first polygon.
namespace vicinity::samples {

using Tiles = std::vector<model::Tile>;

/// East of a square: a ledge 2 deep at its height, and a deeper floor below, a step too far down.
inline Tiles ledge_over_floor(bool is_floor_first) {
    using namespace model::shapes;
    model::Tile ledge = east_strip(0, 8, 1);
    ledge.polygons[0].corners[2].x = ledge.polygons[0].corners[3].x = 10;
    model::Tile floor = east_strip(0, 8);
    for (model::Point& corner : floor.polygons[0].corners) corner.y = -0.75F;
    // The last that is added has the first link.
    return {grid(1, 1, {}, 8), is_floor_first ? ledge : floor, is_floor_first ? floor : ledge};
}

/// Four squares of 4, with a wall between the first two.
inline model::Tile hairpin() {
    using namespace model::shapes;
    model::Tile tile = grid(2, 2, {}, 4);
    tile.polygons[0].edges[high_x] = tile.polygons[1].edges[low_x] = {};
    return tile;
}

struct KnownWalls {
    std::string name;
    Tiles tiles;
    std::vector<Vec3> ends;
};

inline std::vector<KnownWalls> known_walls() {
    using namespace model::shapes;
    const model::Tile square = grid(1, 1, {}, 8);
    const std::vector<Vec3> three{{8, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 8}, {0, 0, 8}, {8, 0, 8}};
    std::vector<Vec3> four = three;
    four.insert(four.end(), {{8, 0, 8}, {8, 0, 3.027F}});
    model::Tile split = east_strip(0, 8);
    split.polygons[0].corners.insert(split.polygons[0].corners.begin() + 1, {8, 0, 4});
    split.polygons[0].edges.insert(split.polygons[0].edges.begin(), border(low_x));
    return {{"a floor and a ramp behind one edge",
             {square, east_strip(0, 8), sloped(east_strip(0, 8, 1), 8, 0.5F)},
             three},
            {"a neighbour whose side is two edges", {square, split}, three},
            {"a remnant shorter than the tolerance", {square, east_strip(0.004F, 7.996F)}, three},
            {"an opening that 8 bits would misplace", {square, east_strip(0, 3.027F)}, four}};
}

struct KnownDistance {
    std::string name;
    Tiles tiles;
    Vec3 centre;
    float distance;
    Vec3 position;
    Vec3 normal;
};

inline std::vector<KnownDistance> known_distances() {
    using namespace model::shapes;
    const model::Tile square = grid(1, 1, {}, 8);
    const model::Tile ramp = sloped(square, 0, 0.75F);
    model::Tile half_shut = east_strip(0, 3);
    half_shut.polygons.push_back(east_strip(3, 8).polygons[0]);
    half_shut.polygons[1].flags = 0;
    return {
        {"the wall beside an opening", {square, east_strip(0, 2)}, {7.5F, 0, 5}, 0.5F, {8, 0, 5}, {-1, 0, 0}},
        {"an opening beside one that is filtered",
         {square, half_shut},
         {7.9F, 0, 1.25F},
         1.25F,
         {7.9F, 0, 0},
         {0, 0, 1}},
        {"up a ramp", {ramp}, {1, 0.75F, 4}, 1, {0, 0, 4}, {0.8F, 0.6F, 0}},
        {"on the wall", {ramp}, {0, 0.5F, 4}, 0, {0, 0, 4}, {1, 0, 0}},
        {"just past the wall", {ramp}, {-0.003F, 0, 4}, 0, {0, 0, 4}, {1, 0, 0}},
        {"from beside the mesh", {square}, {-0.5F, 0, 4}, 0.5F, {0, 0, 4}, {-1, 0, 0}},
        {"from beside a neighbour's wall", {grid(2, 1, {}, 4)}, {5, 0, -0.5F}, 0.5F, {5, 0, 0}, {0, 0, -1}}};
}

struct KnownMove {
    std::string name;
    Tiles tiles;
    Vec3 from;
    Vec3 to;
    Vec3 result;
    std::size_t visited;
};

inline std::vector<KnownMove> known_moves() {
    using namespace model::shapes;
    const model::Tile square = grid(1, 1, {}, 8);
    const auto apart = [](int x, int z) {
        return placed(grid(1, 1, {8.008F * static_cast<float>(x), 0, 8.008F * static_cast<float>(z)}, 8), x,
                      z);
    };
    model::Tile gap = east_strip(0, 2);
    gap.polygons[0].corners = {{8, 0, 0}, {8, 0, 2}, {9, 0, 8}, {16, 0, 0}};
    return {
        {"into a seam", {square, apart(1, 0)}, {7.9F, 0, 4}, {8.004F, 1, 4}, {8.004F, 1, 4}, 1},
        {"to where seams cross",
         {square, apart(1, 0), apart(0, 1), apart(1, 1)},
         {7.9F, 0, 7.9F},
         {8.003F, 0, 8.003F},
         {8.003F, 0, 8.003F},
         1},
        {"along a wall, past a seam", {square, apart(1, 0)}, {8, 0, 0}, {8.002F, 0, -1}, {8.002F, 0, 0}, 1},
        {"straight off an opening", {square, east_strip(0, 8)}, {8, 0, 4}, {9, 0, 4}, {9, 0, 4}, 2},
        {"into the wall beside an opening",
         {square, east_strip(0, 2)},
         {7.95F, 0, 5},
         {8.05F, 0, 5},
         {8, 0, 5},
         1},
        {"over a gap", {square, gap}, {7.9F, 0, 7}, {9, 0, 7}, {8, 0, 7}, 1},
        {"past 64 polygons", {grid(11, 11)}, {0.5F, 0, 0.5F}, {7.5F, 0, 7.5F}, {7.5F, 0, 7.5F}, 15},
        {"off a ramp's side",
         {sloped(square, 0, 0.75F)},
         {4, 0, 7.9F},
         {4.5F, 0, 8.1F},
         {4.5F, 3.375F, 8},
         1},
        {"not round a wall's end that is outside the disc", {hairpin()}, {3, 0, 1}, {5, 0, 1}, {4, 0, 1}, 1},
        {"round it, to a goal above", {hairpin()}, {3, 0, 1}, {5, 9, 1}, {5, 9, 1}, 4},
        {"round it, from a start beside the mesh", {hairpin()}, {-6, 0, 1}, {5, 0, 1}, {5, 0, 1}, 4},
        {"down a steep step under a ledge, where findPath may lead",
         ledge_over_floor(false),
         {7, 0, 4},
         {11, 0, 4},
         {11, 0, 4},
         2},
        {"towards the end of the floats", {square}, {4, 0, 4}, {3, 0, 3e38F}, {3, 0, 8}, 1}};
}

struct KnownHeight {
    std::string name;
    Tiles tiles;
    Vec3 point;
    std::optional<float> height;
};

inline std::vector<KnownHeight> known_heights() {
    using namespace model::shapes;
    const model::Tile ramp = sloped(grid(1, 1, {}, 8), 0, 0.75F);
    model::Tile hollow = grid(1, 1, {}, 8);
    hollow.polygons[0].detail_points = {{4, -2, 4}};
    hollow.polygons[0].detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    model::Tile folded = grid(1, 1, {}, 8);
    folded.polygons[0].corners[0].y = 4;
    folded.polygons[0].detail_triangles = {{0, 1, 3}, {1, 2, 3}};
    model::Tile sliver{.polygons = {{{{4.5F, 18.875F, -4984.7F},
                                      {4.499634F, 18.878021F, -4984.6885F},
                                      {4.4995117F, 18.879028F, -4984.6846F},
                                      {4.25F, 20.9375F, -4976.7F}},
                                     {{}, {}, {}, {}}}}};
    return {{"on the rim", {ramp}, {4.5F, 0, 8}, 3.375F},
            {"within the tolerance", {ramp}, {8.009F, 0, 4}, 6},
            {"past the tolerance", {ramp}, {8.011F, 0, 4}, std::nullopt},
            {"in a hollow", {hollow}, {2, 0, 4}, -1},
            {"on the detail mesh's own diagonal", {folded}, {4, 0, 4}, 0},
            {"in line with a triangle of no area", {sliver}, {4.254498F, 0, -4976.7F}, 20.937464F}};
}

struct KnownPath {
    std::string name;
    Tiles tiles;
    std::vector<std::size_t> corridor;  ///< polygons, counted through all the tiles
    std::vector<Vec3> points;           ///< from the start to the end
};

inline std::vector<KnownPath> known_paths() {
    using namespace model::shapes;
    const auto far = [](int x, int z) {
        return placed(grid(1, 1, {x == 0 ? 4999.9995F : 5008, 0, 5000 + 8 * static_cast<float>(z)}, 8), x, z);
    };
    model::Tile two_strips = east_strip(0, 2);
    two_strips.polygons.push_back(east_strip(3, 8).polygons[0]);
    model::Tile mirrored = grid(2, 2, {}, 4);
    for (model::Polygon& polygon : mirrored.polygons) {
        std::reverse(polygon.corners.begin() + 1, polygon.corners.end());
        std::reverse(polygon.edges.begin(), polygon.edges.end());
    }
    return {{"round a wall that lies on a border",
             {grid(1, 1, {}, 8), two_strips},
             {1, 0, 2},
             {{10, 0, 1}, {8, 0, 2}, {8, 0, 3}, {14, 0, 4}}},
            {"round a corner that tiles round apart",
             {far(0, 0), far(1, 0), far(0, 1), far(1, 1)},
             {1, 0, 2, 3},
             {{5012, 0, 5005}, {5007.9995F, 0, 5008}, {5011, 0, 5012}}},
            {"round an end that 8 bits would misplace",
             {grid(1, 1, {}, 8), east_strip(0, 3.027F)},
             {0, 1},
             {{7, 0, 7}, {8, 0, 3.027F}, {15, 0, 3}}},
            {"straight through a corner", {grid(2, 2, {}, 4)}, {0, 1, 3}, {{1, 0, 1}, {7, 0, 7}}},
            {"in the other winding", {mirrored}, {0, 1, 3, 2}, {{3, 0, 1}, {4, 0, 4}, {3, 0, 7}}},
            {"on along an edge, from a corridor that winds round its corner",
             {grid(2, 2, {}, 4)},
             {0, 2, 3, 1},
             {{4, 0, 3}, {4, 0, 1}}},
            {"to nowhere", {grid(1, 1)}, {0}, {{0.5F, 0, 0.5F}}}};
}

struct KnownRay {
    std::string name;
    Tiles tiles;
    Vec3 from;
    Vec3 to;
    std::optional<float> t;
    Vec3 normal;
};

inline std::vector<KnownRay> known_rays() {
    using namespace model::shapes;
    const model::Tile square = grid(1, 1, {}, 8);
    const auto apart = [](int x, int z) {
        return placed(grid(1, 1, {8.008F * static_cast<float>(x), 0, 8.008F * static_cast<float>(z)}, 8), x,
                      z);
    };
    model::Tile two_strips = east_strip(0, 3);
    two_strips.polygons.push_back(east_strip(3, 8).polygons[0]);
    model::Tile ledge = east_strip(0, 8, 1);
    ledge.polygons[0].corners[2].x = ledge.polygons[0].corners[3].x = 10;
    return {
        {"into a wall", {grid(2, 1, {}, 4)}, {2, 0, 2}, {14, 9, 2}, 0.5F, {-1, 0, 0}},
        {"into the wall beside an opening",
         {square, east_strip(0, 3)},
         {4, 0, 3.005F},
         {12, 0, 3.005F},
         0.5F,
         {-1, 0, 0}},
        {"out of the wall that it starts on", {square}, {4, 0, 0}, {5, 0, -1}, 0, {0, 0, 1}},
        {"past a junction that 8 bits misplace", {square, two_strips}, {4, 0, 3.005F}, {12, 0, 3.005F}},
        {"through vertices", {grid(4, 4, {}, 2)}, {1, 0, 1}, {7, 0, 7}},
        {"from an opening", {grid(2, 1, {}, 4)}, {4, 0, 1}, {7, 0, 3}},
        {"along a wall", {grid(4, 1, {}, 2)}, {1, 0, 0}, {7, 0, 0}},
        {"into a seam", {square, apart(1, 0)}, {4, 0, 4}, {8.004F, 0, 4}},
        {"along a seam", {square, apart(1, 0), apart(0, 1), apart(1, 1)}, {7.9995F, 0, 1}, {8.007F, 0, 15}},
        {"from beside the mesh", {square}, {-1, 0, 0.5F}, {15, 0, 4.5F}, 0.5625F, {-1, 0, 0}},
        {"from beside the mesh, and never onto it", {square}, {-1, 0, 4}, {-1, 0, 7}, 0},
        {"from the end of the floats, and never onto it", {square}, {4, 0, 3e38F}, {4, 0, 9}, 0},
        {"along a ledge over a floor", ledge_over_floor(false), {4, 0, 4}, {12, 0, 4}, 0.75F, {-1, 0, 0}},
        {"along it, though the floor's link is first",
         ledge_over_floor(true),
         {4, 0, 4},
         {12, 0, 4},
         0.75F,
         {-1, 0, 0}},
        {"onto the longer of two floors", {square, east_strip(0, 8), ledge}, {4, 0, 4}, {12, 0, 4}},
        {"onto it, whichever comes first", {square, ledge, east_strip(0, 8)}, {4, 0, 4}, {12, 0, 4}}};
}

}  // namespace vicinity::samples
