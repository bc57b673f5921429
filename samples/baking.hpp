#pragma once

#include <DetourNavMesh.h>
#include <Recast.h>

#include <memory>
#include <stdexcept>

#include "levels.hpp"

// What baking with Recast alone and baking through a tile cache share.
namespace vicinity::samples {

// The settings that Recast's demo starts with, and that many games keep.
inline constexpr float cell_size = 0.3F;
inline constexpr float cell_height = 0.2F;
inline constexpr float agent_height = 2;
inline constexpr float agent_radius = 0.6F;
inline constexpr float agent_climb = 0.9F;
inline constexpr float steepest_degrees = 45;
inline constexpr float edge_error = 1.3F;
inline constexpr float detail_spacing = 6 * cell_size;
inline constexpr float detail_error = cell_height;
// The same, where Recast wants them in cells.
inline constexpr int height_cells = 10;
inline constexpr int radius_cells = 2;
inline constexpr int climb_cells = 4;
inline constexpr int longest_edge_cells = 40;
inline constexpr int smallest_region = 8 * 8;
inline constexpr int merged_region = 20 * 20;
inline constexpr int tile_cells = 32;

inline constexpr unsigned short walkable_flag = 1;

inline void require(bool done, const std::string& step) {
    if (!done) throw std::runtime_error("could not " + step);
}

template <class Object>
auto owned(Object* object, void (*release)(Object*)) {
    require(object != nullptr, "allocate");
    return std::unique_ptr<Object, void (*)(Object*)>(object, release);
}

/// The cells that one tile is baked from, with a border so that it meets its neighbours.
struct Patch {
    int column = 0;
    int row = 0;
    int width = 0;
    int depth = 0;
    int border = 0;
    Vertex low{};
    Vertex high{};
};

/// Where an agent can stand.
void find_open_ground(rcContext& context, const Level& level, const Patch& patch, rcCompactHeightfield& open);

/// The tiles that DetourTileCache makes of the patches, once the level's cylinders are added as obstacles.
std::vector<std::string> bake_through_cache(const Level& level, const std::vector<Patch>& patches,
                                            dtNavMeshParams grid);

}  // namespace vicinity::samples
