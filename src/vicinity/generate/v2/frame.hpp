#pragma once

#include <array>

#include "vicinity/generate/v1/tile_ground.hpp"
#include "vicinity/model/tile.hpp"

namespace vicinity::generate::v2 {

using v1::cell_units;
using v1::CellPoint;

/// Each is on for a whole world or not at all, and each is drawn by itself, so that rare ones meet.
struct Features {
    bool far;
    bool flags;
    bool connections;
    bool detail;
    bool seams;
    bool part_open;
    bool strays;
    bool ties;
    bool layers;
    bool long_life;
    bool large;
};

/// What all of a world's tiles share.
struct Frame {
    Features with{};
    model::Settings settings;
    double scale = 1;  ///< world units in a cell's unit, along x and y
    double climb = 0;  ///< in a cell's units

    float scaled(double units) const { return static_cast<float>(units * scale); }

    /// A baker rounds a tile's corner to floats first, which is why neighbours disagree about their border.
    model::Point corner_of(const model::Tile& tile) const {
        return {settings.origin.x + static_cast<float>(tile.x) * settings.tile_width, settings.origin.y,
                settings.origin.z + static_cast<float>(tile.y) * settings.tile_depth};
    }

    model::Point moved(const model::Point& point, const CellPoint& by) const {
        return {point.x + scaled(by.x), point.y + scaled(by.y),
                point.z + static_cast<float>(by.z * settings.tile_depth / cell_units)};
    }

    std::uint16_t choose_flags(Choices& choices) const {
        return with.flags ? choices.pick<std::uint16_t>({1, 1, 1, 1, 1, 1, 2, 3, 0x8000, 0}) : 1;
    }
};

/// A step to the next cell, by side / 2: +x, +z, -x and -z.
inline constexpr std::array<std::array<int, 2>, 4> directions{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

}  // namespace vicinity::generate::v2
