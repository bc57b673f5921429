// Bakes the sample levels with Recast, and saves each as a navmesh set (MSET).

#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "baking.hpp"

namespace vicinity::samples {
namespace {

void rasterise(rcContext& context, const std::vector<float>& triangles, bool walkable, rcHeightfield& field) {
    const float flattest_normal = std::cos(steepest_degrees * RC_PI / 180);
    for (std::size_t i = 0; i < triangles.size(); i += 9) {
        const float* corner = &triangles[i];
        Vertex first{};
        Vertex second{};
        Vertex normal{};
        rcVsub(first.data(), corner + 3, corner);
        rcVsub(second.data(), corner + 6, corner);
        rcVcross(normal.data(), first.data(), second.data());
        rcVnormalize(normal.data());
        const unsigned char area = walkable && normal[1] > flattest_normal ? RC_WALKABLE_AREA : RC_NULL_AREA;
        require(rcRasterizeTriangle(&context, corner, corner + 3, corner + 6, area, field, climb_cells),
                "rasterise");
    }
}

}  // namespace

void find_open_ground(rcContext& context, const Level& level, const Patch& patch,
                      rcCompactHeightfield& open) {
    const auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(&context, *solid, patch.width, patch.depth, patch.low.data(),
                                patch.high.data(), cell_size, cell_height),
            "make a heightfield");
    rasterise(context, level.ground, true, *solid);
    rasterise(context, level.obstacles, false, *solid);
    rcFilterLowHangingWalkableObstacles(&context, climb_cells, *solid);
    rcFilterLedgeSpans(&context, height_cells, climb_cells, *solid);
    rcFilterWalkableLowHeightSpans(&context, height_cells, *solid);
    require(rcBuildCompactHeightfield(&context, height_cells, climb_cells, *solid, open) &&
                rcErodeWalkableArea(&context, radius_cells, open),
            "find open ground");
}

namespace {

void find_regions(rcContext& context, const Level& level, const Patch& patch, rcCompactHeightfield& open) {
    find_open_ground(context, level, patch, open);
    require(level.spiral ? rcBuildLayerRegions(&context, open, patch.border, smallest_region)
                         : rcBuildDistanceField(&context, open) &&
                               rcBuildRegions(&context, open, patch.border, smallest_region, merged_region),
            "find regions");
}

std::string encode_tile(const Level& level, const Patch& patch, const rcPolyMesh& mesh,
                        const rcPolyMeshDetail& detail) {
    const std::vector<unsigned short> flags(mesh.npolys + level.jumps.size(), walkable_flag);
    dtNavMeshCreateParams tile{};
    tile.tileX = patch.column;
    tile.tileY = patch.row;
    rcVcopy(tile.bmin, mesh.bmin);
    rcVcopy(tile.bmax, mesh.bmax);
    tile.cs = cell_size;
    tile.ch = cell_height;
    tile.walkableHeight = agent_height;
    tile.walkableRadius = agent_radius;
    tile.walkableClimb = agent_climb;
    tile.buildBvTree = true;

    tile.nvp = mesh.nvp;
    tile.polyCount = mesh.npolys;
    tile.polys = mesh.polys;
    tile.polyAreas = mesh.areas;
    tile.polyFlags = flags.data();
    tile.vertCount = mesh.nverts;
    tile.verts = mesh.verts;
    tile.detailMeshes = detail.meshes;
    tile.detailTriCount = detail.ntris;
    tile.detailTris = detail.tris;
    tile.detailVertsCount = detail.nverts;
    tile.detailVerts = detail.verts;

    // Every tile is offered every jump, and keeps those that start in it.
    std::vector<float> ends;
    for (const Jump& jump : level.jumps) {
        for (const Vertex& end : {jump.from, jump.to}) ends.insert(ends.end(), end.begin(), end.end());
    }
    const std::vector<float> radii(level.jumps.size(), agent_radius);
    const std::vector<unsigned char> areas(level.jumps.size(), RC_WALKABLE_AREA);
    const std::vector<unsigned char> one_way(level.jumps.size(), 0);
    tile.offMeshConCount = static_cast<int>(level.jumps.size());
    tile.offMeshConVerts = ends.data();
    tile.offMeshConRad = radii.data();
    tile.offMeshConAreas = areas.data();
    tile.offMeshConDir = one_way.data();
    tile.offMeshConFlags = flags.data();

    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&tile, &data, &size), "encode a tile");
    const auto release = owned<void>(data, dtFree);
    return {data, data + size};
}

/// Empty if the patch has nowhere to stand.
std::string bake_tile(const Level& level, const Patch& patch) {
    rcContext context(false);
    const auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    find_regions(context, level, patch, *open);
    const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildContours(&context, *open, edge_error, longest_edge_cells, *contours), "trace contours");
    if (contours->nconts == 0) return {};
    const auto mesh = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    require(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *mesh) &&
                rcBuildPolyMeshDetail(&context, *mesh, *open, detail_spacing, detail_error, *detail),
            "make polygons");
    return mesh->npolys == 0 ? std::string() : encode_tile(level, patch, *mesh, *detail);
}

template <class... Values>
void put(std::ostream& file, const Values&... values) {
    (file.write(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

void save_set(const std::filesystem::path& path, dtNavMeshParams grid,
              const std::vector<std::string>& tiles) {
    constexpr std::int32_t magic = 'M' << 24 | 'S' << 16 | 'E' << 8 | 'T';
    constexpr std::int32_t version = 1;
    constexpr int bits_below_salt = 22;
    grid.maxTiles = static_cast<int>(std::bit_ceil(tiles.size()));
    grid.maxPolys = std::min(1 << 12, (1 << bits_below_salt) / grid.maxTiles);
    // Detour spells the refs, so that they suit the width it was built with.
    const auto mesh = owned(dtAllocNavMesh(), dtFreeNavMesh);
    require(dtStatusSucceed(mesh->init(&grid)), "lay out refs");

    std::ofstream file(path, std::ios::binary);
    put(file, magic, version, static_cast<std::int32_t>(tiles.size()), grid);
    for (unsigned slot = 0; slot < tiles.size(); ++slot) {
        put(file, mesh->encodePolyId(1, slot, 0), static_cast<std::int32_t>(tiles[slot].size()));
        if constexpr (sizeof(dtPolyRef) == 8) put(file, std::int32_t{0});
        file << tiles[slot];
    }
    require(file.flush().good(), "write " + path.string());
}

void bake(const Level& level, const std::filesystem::path& path) {
    Vertex low{};
    Vertex high{};
    rcCalcBounds(level.ground.data(), static_cast<int>(level.ground.size() / 3), low.data(), high.data());
    high[1] += 2 * agent_height;  // for obstacles on the highest ground
    int width = 0;
    int depth = 0;
    rcCalcGridSize(low.data(), high.data(), cell_size, &width, &depth);
    const int tile_width = level.tiled ? tile_cells : width;
    const int tile_depth = level.tiled ? tile_cells : depth;
    const int border = level.tiled ? radius_cells + 3 : 0;
    const auto metres = [](int cells) { return static_cast<float>(cells) * cell_size; };

    std::vector<Patch> patches;
    for (int row = 0; row * tile_depth < depth; ++row) {
        for (int column = 0; column * tile_width < width; ++column) {
            Patch patch{column, row, tile_width + 2 * border, tile_depth + 2 * border, border};
            patch.low = {low[0] + metres(column * tile_width - border), low[1],
                         low[2] + metres(row * tile_depth - border)};
            patch.high = {patch.low[0] + metres(patch.width), high[1], patch.low[2] + metres(patch.depth)};
            patches.push_back(patch);
        }
    }
    const dtNavMeshParams grid{{low[0], low[1], low[2]}, metres(tile_width), metres(tile_depth)};
    if (!level.cylinders.empty()) return save_set(path, grid, bake_through_cache(level, patches, grid));
    std::vector<std::string> tiles;
    for (const Patch& patch : patches) {
        if (std::string tile = bake_tile(level, patch); !tile.empty()) tiles.push_back(std::move(tile));
    }
    save_set(path, grid, tiles);
}

}  // namespace
}  // namespace vicinity::samples

int main(int argc, char** argv) {
    const bool large = argc == 3 && std::string(argv[2]) == "--large";
    if ((argc != 2 && !large) || argv[1][0] == '-') {
        std::cerr << "usage: bake_samples FOLDER [--large]\n";
        return 2;
    }
    try {
        const std::filesystem::path folder = argv[1];
        std::filesystem::create_directories(folder);
        for (const vicinity::samples::Level& level :
             large ? vicinity::samples::large_levels() : vicinity::samples::all_levels()) {
            const std::filesystem::path path = folder / (level.name + ".navmesh");
            vicinity::samples::bake(level, path);
            std::cout << path.string() << '\n';
        }
    } catch (const std::exception& error) {
        std::cerr << "bake_samples: " << error.what() << '\n';
        return 1;
    }
}
