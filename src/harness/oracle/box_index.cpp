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
using Entry = std::pair<bg::model::box<Corner>, const model::Node*>;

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
        if (!node.off_mesh) entries.emplace_back(for_boost(box_of(ground.source(node.ref))), &node);
    tree_ = std::make_shared<const Tree>(entries.begin(), entries.end());
}

std::vector<const model::Node*> BoxIndex::meeting(const Space& space) const {
    std::vector<Entry> entries;
    tree_->query(bg::index::intersects(for_boost(space)), std::back_inserter(entries));
    std::vector<const model::Node*> nodes(entries.size());
    std::ranges::transform(entries, nodes.begin(), &Entry::second);
    std::ranges::sort(nodes);
    return nodes;
}

}  // namespace vicinity::oracle
