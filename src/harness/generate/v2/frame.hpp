#pragma once

#include "harness/generate/questions.hpp"
#include "harness/generate/v1/tile_ground.hpp"

// What the files of byte format 2 share.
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

/// The polygons of a tile whose cell is chosen: of any shape, with what the world's features add to it.
void fill_with_ground(Choices& choices, const Frame& frame, model::Tile& tile);

/// Strips that run from the border in `direction` to the opposite one, between `from` and `to` across it, in
/// a cell's units. They start at `height` and rise by `slope`.
struct Strips {
    unsigned direction = 0;
    double from = 0;
    double to = cell_units;
    unsigned count = 1;
    double height = 0;
    double slope = 0;
};

void add_strips(const Frame& frame, const Strips& strips, const model::Point& corner, model::Tile& tile);

using Tiles = std::span<const model::Tile* const>;

/// From this tile to ground in it or around it, or to where such ground may come to be.
model::Connection choose_connection(Choices& choices, const Frame& frame, const model::Tile& tile,
                                    Tiles present);

/// A point that is just about at some distance from one of the polygon's openings: from its side, or from an
/// end, which across a tile border lies at the 255th that a linker would round it to.
NearTie choose_tie(Choices& choices, const Frame& frame, const model::Polygon& polygon, Tiles present);

}  // namespace vicinity::generate::v2
