#pragma once

#include <memory>

#include "harness/oracle/ground.hpp"

namespace vicinity::oracle {

/// Bounds in doubles, by x, y and z.
struct Space {
    std::array<double, 3> low;
    std::array<double, 3> high;

    static Space of(const Box& box) {
        return {{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
    }

    Space grown(double by) const {
        return {{low[0] - by, low[1] - by, low[2] - by}, {high[0] + by, high[1] + by, high[2] + by}};
    }

    /// Touching counts.
    bool meets(const Space& other) const {
        return std::ranges::all_of(std::array{0, 1, 2},
                                   [&](int i) { return low[i] <= other.high[i] && other.low[i] <= high[i]; });
    }
};

/// With its detail mesh.
Space box_of(const model::Polygon& polygon);

/// Boxes in Boost.Geometry's R-tree.
class BoxIndex {
public:
    /// Of the ground polygons, numbered as the graph's nodes are.
    explicit BoxIndex(const Ground& ground);
    explicit BoxIndex(const model::Tile& tile);

    /// Rising.
    std::vector<std::size_t> meeting(const Space& space) const;

private:
    struct Tree;
    std::shared_ptr<const Tree> tree_;
};

}  // namespace vicinity::oracle
