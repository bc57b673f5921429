// What the guard refuses of a tile that every reader takes.

#include "tests/io/refusal.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::guard_test {
namespace {

using namespace writers;

TEST(Guard, RefusesANeighbourThatIsNotAcrossTheEdge) {
    const auto with_neighbour = [](std::size_t edge, std::uint16_t neighbour) {
        Tile tile = sample_tile();
        tile.polygons[0].neighbours[edge] = neighbour;
        EXPECT_TRUE(accepted(parse_tile(tile_file(tile))));
        return check_tile_data(tile_file(tile), 32);
    };
    EXPECT_TRUE(accepted(with_neighbour(2, 2)));
    EXPECT_TRUE(refused(with_neighbour(2, 1), "edge 2 has polygon 0 as its neighbour, which is itself"));
    EXPECT_TRUE(refused(with_neighbour(2, 3), "does not lie against that edge"));
    EXPECT_TRUE(refused(with_neighbour(1, 2), "does not lie against that edge"));

    Tile twins = sample_tile();
    twins.polygons[1].neighbours = {3};
    twins.polygons[2] = twins.polygons[1];
    twins.polygons[2].neighbours = {2};
    EXPECT_TRUE(refused(check_tile_data(tile_file(twins), 32), "polygon 1: edge 0"));
}

TEST(Guard, HoldsThePolygonsToMaxPolys) {
    EXPECT_TRUE(accepted(check_tile_data(tile_file(sample_tile()), 32, 4)));
    EXPECT_TRUE(
        refused(check_tile_data(tile_file(sample_tile()), 32, 3), "polyCount is 4, but maxPolys is 3"));
}

TEST(Guard, RefusesVersion6) {
    EXPECT_TRUE(refused(check_tile_data(tile_file(sample_tile(), {6}), 32), "version is 6, not 7"));
}

}  // namespace
}  // namespace vicinity::io::guard_test
