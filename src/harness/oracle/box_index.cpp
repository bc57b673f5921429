#include "harness/oracle/box_index.hpp"

#include <boost/geometry/algorithms/intersects.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>

namespace vicinity::oracle {
namespace {

namespace bg = boost::geometry;

using Corner = bg::model::point<double, 3, bg::cs::cartesian>;
using Entry = std::pair<bg::model::box<Corner>, std::size_t>;

bg::model::box<Corner> for_boost(const Space& space) {
    return {{space.low[0], space.low[1], space.low[2]}, {space.high[0], space.high[1], space.high[2]}};
}

}  // namespace

Space box_of(const model::Polygon& polygon) {
    Box box(polygon.corners);
    for (const model::Point& point : polygon.detail_points) box.include(point);
    return Space::of(box);
}

struct BoxIndex::Tree : bg::index::rtree<Entry, bg::index::linear<16>> {
    using rtree::rtree;
};

BoxIndex::BoxIndex(const Ground& ground) {
    std::vector<Entry> entries;
    for (const model::Node& node : ground.graph().nodes)
        if (!node.off_mesh)
            entries.emplace_back(for_boost(box_of(ground.source(node.ref))),
                                 &node - ground.graph().nodes.data());
    tree_ = std::make_shared<const Tree>(entries.begin(), entries.end());
}

BoxIndex::BoxIndex(const model::Tile& tile) {
    std::vector<Entry> entries(tile.polygons.size());
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = {for_boost(box_of(tile.polygons[i])), i};
    tree_ = std::make_shared<const Tree>(entries.begin(), entries.end());
}

std::vector<std::size_t> BoxIndex::meeting(const Space& space) const {
    std::vector<Entry> entries;
    tree_->query(bg::index::intersects(for_boost(space)), std::back_inserter(entries));
    std::vector<std::size_t> numbers(entries.size());
    std::ranges::transform(entries, numbers.begin(), &Entry::second);
    std::ranges::sort(numbers);
    return numbers;
}

}  // namespace vicinity::oracle
