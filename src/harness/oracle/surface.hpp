#pragma once

#include "harness/model/tile.hpp"
#include "harness/oracle/plane.hpp"

// The heights of a polygon's detail mesh.
namespace vicinity::oracle {

using Triangle = std::array<model::Point, 3>;

struct Heights {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(double height) {
        low = std::min(low, height);
        high = std::max(high, height);
    }
};

/// Those of its detail mesh, or else a fan from its first corner.
std::vector<Triangle> triangles_of(const model::Polygon& polygon);

/// Within `radius` of the place, or of the triangles' nearest points if they do not reach it.
Heights heights_near(const std::vector<Triangle>& triangles, Spot place, double radius);

}  // namespace vicinity::oracle
