// What a mesh prepares for the query. A fault here shows in an answer only by chance, as freed memory is
// reused or a rounding falls the wrong way.

#include <gtest/gtest.h>

#include <vector>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/core/samples.hpp"
#include "vicinity/core/mesh/mesh_state.hpp"

namespace vicinity::prepared_test {
namespace {

using samples::must;
using namespace model::shapes;

class Prepared : public testing::Test {
protected:
    TileRef add(const model::Tile& tile) { return must(mesh.add_tile(subjects::to_library(tile))); }

    const detail::StoredPolygon& first_polygon(TileRef tile) const {
        return *detail::MeshState::of(mesh).slots.find(mesh.polygon_ref(tile, 0));
    }

    Mesh mesh = must(Mesh::create({.tile_width = 8, .tile_depth = 8}));
};

TEST_F(Prepared, OverlapListsForgetARemovedTile) {
    const detail::StoredPolygon& ground = first_polygon(add(grid(1, 1, {}, 8)));
    // A layer, a neighbour, and a tile that is far from its cell.
    for (const int x : {0, 1, 5}) {
        SCOPED_TRACE(x);
        const TileRef above = add(placed(grid(1, 1, {7.96875F, 4, 0}, 8), x, 0, 1));
        ASSERT_EQ(ground.overlaps().size(), 1U);
        EXPECT_EQ(ground.overlaps()[0], &first_polygon(above));
        ASSERT_TRUE(mesh.remove_tile(above));
        ASSERT_TRUE(ground.overlaps().empty());
    }
}

TEST_F(Prepared, OverlapListsHoldAStrayThatCameFirst) {
    const detail::StoredPolygon& stray = first_polygon(add(placed(grid(1, 1, {0, 4, 0}, 8), 5, 0)));
    const TileRef at_home = add(grid(1, 1, {}, 8));
    ASSERT_EQ(stray.overlaps().size(), 1U);
    EXPECT_EQ(stray.overlaps()[0], &first_polygon(at_home));
    ASSERT_TRUE(mesh.remove_tile(at_home));
    EXPECT_TRUE(stray.overlaps().empty());
}

TEST_F(Prepared, ErrorBoundFollowsAPolygonsSizeAndNotItsPlace) {
    int layer = 0;
    for (const float low : {0.0F, -4.0F, 1000.0F}) {
        const TileRef tile = add(placed(grid(1, 1, {low, 0, low}, 8), 0, 0, layer++));
        EXPECT_EQ(first_polygon(tile).reach_error, detail::squared_error(8 + 8)) << low;
    }
}

}  // namespace
}  // namespace vicinity::prepared_test
