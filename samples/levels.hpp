#pragma once

#include <array>
#include <string>
#include <vector>

// The sample levels as triangles, before baking. Lengths are in metres, and y is up.
namespace vicinity::samples {

using Vertex = std::array<float, 3>;

/// A one-way off-mesh connection.
struct Jump {
    Vertex from;
    Vertex to;
};

/// An obstacle that a tile cache cuts out of the baked ground.
struct Cylinder {
    Vertex base;
    float radius;
};

struct Level {
    std::string name;
    bool tiled = true;
    /// Partitioned into layers, since a watershed region would wind over itself and lose most of the ramp.
    bool spiral = false;
    std::vector<float> ground;     ///< nine floats a triangle, walkable unless steep
    std::vector<float> obstacles;  ///< the same, never walkable
    std::vector<Jump> jumps;
    std::vector<Cylinder> cylinders;
};

std::vector<Level> all_levels();

/// For the benchmark of paths. They are too large to keep baked.
std::vector<Level> large_levels();

}  // namespace vicinity::samples
