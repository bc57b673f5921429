#pragma once

#include <cstdint>
#include <vector>

// Cases have types of their own, so that the oracles can be built without the library.
namespace vicinity::model {

struct Point {
    float x = 0;
    float y = 0;
    float z = 0;
    friend bool operator==(const Point&, const Point&) = default;
};

/// A polygon's corners in order, in either winding.
using Outline = std::vector<Point>;

/// A polygon's or a tile's ref of either width; 0 is none.
using Ref = std::uint64_t;

/// The side of whatever stays within one grid cell. The others are 0 to 7, turning from +x towards +z.
inline constexpr std::uint8_t no_side = 0xff;

}  // namespace vicinity::model
