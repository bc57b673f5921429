#pragma once

#include <span>

#include "harness/model/tile.hpp"
#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/tile.hpp"

// Between the library's types and the cases', which know nothing of each other.
namespace vicinity::subjects {

inline Vec3 to_library(const model::Point& point) {
    return {point.x, point.y, point.z};
}

inline model::Point to_model(const Vec3& point) {
    return {point.x, point.y, point.z};
}

std::vector<Vec3> to_library(const model::Outline& outline);
model::Outline to_model(std::span<const Vec3> corners);

/// Throws `Unsupported` if the tile has more distinct corners than 16 bits can count.
Tile to_library(const model::Tile& tile);
model::Tile to_model(const Tile& tile);

MeshOptions to_library(const model::Settings& settings);
model::Settings to_model(const MeshOptions& options);

}  // namespace vicinity::subjects
