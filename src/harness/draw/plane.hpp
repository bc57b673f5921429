#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/model/point.hpp"

// The level seen from above, for drawing only. Doubles hold the difference of any two floats.
namespace vicinity::draw {

struct Spot {
    double x = 0;
    double z = 0;

    friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.z + b.z}; }
    friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.z - b.z}; }
    friend Spot operator*(Spot a, double factor) { return {a.x * factor, a.z * factor}; }
    double length() const { return std::hypot(x, z); }
    bool finite() const { return std::isfinite(x) && std::isfinite(z); }
};

inline Spot spot_of(const model::Point& point) {
    return {point.x, point.z};
}

inline std::vector<Spot> spots_of(const model::Outline& outline) {
    std::vector<Spot> spots(outline.size());
    std::transform(outline.begin(), outline.end(), spots.begin(), spot_of);
    return spots;
}

inline Spot middle_of(const std::vector<Spot>& spots) {
    Spot sum;
    for (const Spot spot : spots) sum = sum + spot;
    return spots.empty() ? sum : sum * (1 / static_cast<double>(spots.size()));
}

/// The unit normal of an edge that points into its polygon; zero if the edge has no length.
inline Spot inward_of(const model::Outline& outline, std::size_t edge) {
    const Spot start = spot_of(outline[edge]);
    const Spot along = spot_of(outline[(edge + 1) % outline.size()]) - start;
    if (along.length() == 0) return {};
    const Spot to_middle = middle_of(spots_of(outline)) - start;
    const double side = along.x * to_middle.z - along.z * to_middle.x;
    return Spot{-along.z, along.x} * ((side < 0 ? -1 : 1) / along.length());
}

inline double height_of(const model::Outline& outline) {
    double sum = 0;
    for (const model::Point& corner : outline) sum += corner.y;
    return outline.empty() || !std::isfinite(sum) ? 0 : sum / static_cast<double>(outline.size());
}

/// Empty at first. What is not finite is left out.
struct Box {
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    Spot low{infinity, infinity};
    Spot high{-infinity, -infinity};

    void add(Spot spot) {
        if (!spot.finite()) return;
        low = {std::min(low.x, spot.x), std::min(low.z, spot.z)};
        high = {std::max(high.x, spot.x), std::max(high.z, spot.z)};
    }
    void add(const model::Outline& outline) {
        for (const model::Point& corner : outline) add(spot_of(corner));
    }
    bool empty() const { return low.x > high.x; }
    Spot middle() const { return empty() ? Spot{} : (low + high) * 0.5; }
    Spot size() const { return empty() ? Spot{} : high - low; }
    double extent() const { return std::max(size().x, size().z); }
    bool meets(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.z <= other.high.z &&
               other.low.z <= high.z;
    }
};

inline Box box_of(const model::Outline& outline) {
    Box box;
    box.add(outline);
    return box;
}

}  // namespace vicinity::draw
