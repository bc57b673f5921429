#pragma once

#include <cmath>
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

/// A point seen from above, in doubles, which hold the difference of any two floats.
struct Spot {
    double x = 0;
    double z = 0;

    friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.z + b.z}; }
    friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.z - b.z}; }
    friend Spot operator*(Spot a, double factor) { return {a.x * factor, a.z * factor}; }
    double length() const { return std::hypot(x, z); }
    bool finite() const { return std::isfinite(x) && std::isfinite(z); }
};

inline Spot spot_of(const Point& point) {
    return {point.x, point.z};
}

/// A polygon's corners in order, in either winding.
using Outline = std::vector<Point>;

/// A polygon's or a tile's ref of either width; 0 is none.
using Ref = std::uint64_t;

/// The side of whatever stays within one grid cell. The others are 0 to 7, turning from +x towards +z.
inline constexpr std::uint8_t no_side = 0xff;

}  // namespace vicinity::model
