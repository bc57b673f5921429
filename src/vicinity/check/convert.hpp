#pragma once

#include <span>
#include <vector>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/tile.hpp"
#include "vicinity/scene/level.hpp"

// Between the library's types and the scenes', which know nothing of each other.
namespace vicinity::check {

inline Vec3 to_library(const scene::Point& point) {
    return {point.x, point.y, point.z};
}

inline scene::Point to_scene(const Vec3& point) {
    return {point.x, point.y, point.z};
}

std::vector<Vec3> to_library(const scene::Outline& outline);
scene::Outline to_scene(std::span<const Vec3> corners);

/// Throws a std::runtime_error if the tile has more distinct corners than 16 bits can count.
Tile to_library(const scene::Tile& tile);
scene::Tile to_scene(const Tile& tile);

MeshOptions to_library(const scene::Settings& settings);
scene::Settings to_scene(const MeshOptions& options);

}  // namespace vicinity::check
