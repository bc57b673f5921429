// False and missing links on a dtNavMesh. props/portal_test.cpp holds the mending to the oracle.

#include <gtest/gtest.h>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "vicinity/detour/cure.hpp"
#include "vicinity/detour/drop_in.hpp"

namespace vicinity::mend_test {
namespace {

using namespace model::shapes;
using Refs = std::vector<dtPolyRef>;

class Mending : public testing::Test {
protected:
    dtTileRef add(const model::Tile& tile) { return nav.add(subjects::to_library(tile)).value(); }

    dtStatus mend(dtTileRef tile) {
        unmade.resize(64);
        int count = -1;
        const dtStatus status = cure::mend_links(nav.mesh(), tile, &count, unmade.data(), 64);
        unmade.resize(static_cast<std::size_t>(count));
        return status;
    }

    Refs linked_from(dtPolyRef ref) const {
        Refs targets;
        for (const dtLink& link : detail::DetourPolygon::find(nav.mesh(), ref).links())
            targets.push_back(link.ref);
        return targets;
    }

    Refs path(dtPolyRef from, dtPolyRef to) const {
        const auto corner_of = [this](dtPolyRef ref) {
            return detail::DetourPolygon::find(nav.mesh(), ref).corner(0);
        };
        const Vec3 start = corner_of(from);
        const Vec3 end = corner_of(to);
        Refs refs(16);
        int count = 0;
        subjects::make_query(nav)->findPath(from, to, &start.x, &end.x, &filter, refs.data(), &count, 16);
        refs.resize(static_cast<std::size_t>(count));
        return refs;
    }

    /// Eight small squares that face the east or the west edge of the large one.
    static model::Tile column(int side) {
        return placed(grid(1, 8, {side > 0 ? 8.0F : -1.0F, 0, 0}), side, 0);
    }

    dtTileRef add_square(std::int32_t room_for_links) {
        Tile tile = subjects::to_library(grid(1, 1, {}, 8));
        tile.max_link_count = room_for_links;
        return nav.add(tile).value();
    }

    subjects::DetourMesh nav{subjects::DetourMesh::fit({.tile_width = 8, .tile_depth = 8, .max_tiles = 64})};
    dtQueryFilter filter;
    std::vector<cure::UnmadeLink> unmade;
};

TEST_F(Mending, GivesFindPathTheLinksPastTheFourthInDetoursOrder) {
    const dtTileRef square = add_square(8);
    const dtTileRef east = add(column(1));
    EXPECT_EQ(linked_from(square), (Refs{east + 3, east + 2, east + 1, east}));
    EXPECT_GT(path(square, east + 7).size(), 2U);

    EXPECT_EQ(mend(east), DT_SUCCESS);
    EXPECT_TRUE(unmade.empty());
    EXPECT_EQ(linked_from(square),
              (Refs{east + 7, east + 6, east + 5, east + 4, east + 3, east + 2, east + 1, east}));
    EXPECT_EQ(path(square, east + 7), (Refs{square, east + 7}));
}

TEST_F(Mending, LandsBothEndsOfAConnectionThatStockDrops) {
    // At each end the level square is the nearest, but out of reach. The one below is within it.
    model::Tile tile{.climb = 2};
    for (const float x : {1.0F, 5.0F}) {
        tile.polygons.push_back(rectangle(x + 0.8F, 1.8F, x + 2, 3));
        tile.polygons.push_back(rectangle(x + 0.5F, 0, x + 2, 1.5F, -1.5F));
    }
    tile.connections = {{.start = {1, 0, 1}, .end = {5, 0, 1}, .radius = 1}};
    const dtTileRef first = add(tile);
    const dtPolyRef connection = first + 4;
    ASSERT_EQ(linked_from(connection), Refs{});

    EXPECT_EQ(mend(first), DT_SUCCESS);
    EXPECT_EQ(path(first + 1, first + 3), (Refs{first + 1, connection, first + 3}));
    EXPECT_EQ(path(first + 3, first + 1), (Refs{first + 3, connection, first + 1}));
}

TEST_F(Mending, SaysWhatDidNotFit) {
    const dtTileRef square = add_square(6);
    const dtTileRef east = add(column(1));
    EXPECT_EQ(mend(east), DT_SUCCESS | DT_PARTIAL_RESULT);
    EXPECT_EQ(linked_from(square).size(), 6U);
    ASSERT_EQ(unmade.size(), 2U);
    EXPECT_EQ((Refs{unmade[0].from, unmade[0].to, unmade[1].from, unmade[1].to}),
              (Refs{square, east + 6, square, east + 7}));

    // The count is whole, however short the buffer.
    int count = 0;
    unmade.assign(2, {});
    EXPECT_EQ(cure::mend_links(nav.mesh(), east, &count, unmade.data(), 1), DT_SUCCESS | DT_PARTIAL_RESULT);
    EXPECT_EQ((Refs{static_cast<dtPolyRef>(count), unmade[0].to, unmade[1].to}), (Refs{2, east + 6, 0}));
    EXPECT_EQ(cure::mend_links(nav.mesh(), east), DT_SUCCESS | DT_PARTIAL_RESULT);
}

TEST_F(Mending, DoesNotStarveALaterNeighbourOfTheLinksThatStockWouldGiveIt) {
    const dtTileRef square = add_square(8);
    const dtTileRef east = add(column(1));
    EXPECT_EQ(mend(east), DT_SUCCESS);
    const dtTileRef west = add(column(-1));
    EXPECT_EQ(mend(west), DT_SUCCESS | DT_PARTIAL_RESULT);
    EXPECT_EQ(linked_from(square),
              (Refs{west + 3, west + 2, west + 1, west, east + 3, east + 2, east + 1, east}));
    EXPECT_EQ(unmade.size(), 8U);

    ASSERT_TRUE(nav.remove(west));
    EXPECT_EQ(mend(square), DT_SUCCESS);
    EXPECT_EQ(linked_from(square).size(), 8U);
}

TEST_F(Mending, TakesAwayAFalseLinkInBothDirections) {
    constexpr float far = 300'000;
    const dtTileRef first = add(grid(1, 1, {far, 0, far}, 4));
    const dtTileRef second = add(placed(grid(1, 1, {far + 4, 0, far + 4}, 4), 1, 0));
    EXPECT_EQ(path(first, second), (Refs{first, second}));

    EXPECT_EQ(mend(second), DT_SUCCESS);
    EXPECT_EQ(path(first, second), Refs{first});
    EXPECT_EQ(path(second, first), Refs{second});
}

TEST_F(Mending, MakesNoLinkThatRemoveTileWouldLeaveBehind) {
    for (int layer = 0; layer < 33; ++layer) add(placed(grid(1, 1, {8, 0, 0}, 8), 1, 0, layer));
    const dtTileRef square = add_square(64);
    const Refs stock = linked_from(square);
    EXPECT_EQ(stock.size(), 32U);
    EXPECT_EQ(mend(square), DT_SUCCESS | DT_PARTIAL_RESULT);
    EXPECT_EQ(unmade.size(), 2U);
    EXPECT_EQ(linked_from(square), stock);
}

TEST_F(Mending, RefusesBadArguments) {
    const dtTileRef gone = add(column(1));
    const dtTileRef square = add_square(8);
    ASSERT_TRUE(nav.remove(gone));
    const dtTileRef never_used = nav.mesh().encodePolyId(1, 5, 0);
    for (const dtTileRef bad : {dtTileRef{0}, gone, never_used})
        EXPECT_EQ(mend(bad), DT_FAILURE | DT_INVALID_PARAM);
    EXPECT_EQ(cure::mend_links(nav.mesh(), square, nullptr, nullptr, 1), DT_FAILURE | DT_INVALID_PARAM);
    EXPECT_EQ(cure::mend_links(nav.mesh(), square, nullptr, unmade.data(), -1),
              DT_FAILURE | DT_INVALID_PARAM);
}

}  // namespace
}  // namespace vicinity::mend_test
