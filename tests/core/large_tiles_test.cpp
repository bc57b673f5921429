// Tiles that are large enough to be indexed, against the oracles, and the limit on links.

#include <gtest/gtest.h>

#include <random>

#include "harness/check/target.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/core/awkward_levels.hpp"
#include "tests/core/samples.hpp"
#include "tests/io/refusal.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::large_tiles_test {
namespace {

using namespace model::shapes;
using samples::must;

/// Asks from every so many polygons of the first tile, before and after the last tile comes again.
void expect_right(const std::vector<model::Tile>& tiles, float cell, float radius) {
    model::WorldCase world = world_of(tiles, cell, 0, {}, 0);
    const auto last = static_cast<std::uint32_t>(tiles.size() - 1);
    const auto ask_around = [&] {
        for (std::uint32_t i = 0; i < tiles[0].polygons.size(); i += 37)
            world.steps.emplace_back(
                model::Ask{{0, i}, {.centre = tiles[0].polygons[i].corners[0], .radius = radius}});
    };
    ask_around();
    if (last != 0) {
        world.steps.emplace_back(model::RemoveTile{last});
        ask_around();
        world.steps.emplace_back(model::AddTile{last + 1, tiles.back()});
        ask_around();
    }
    const check::Verdict verdict =
        check::run_case({"neighbourhood", world}, subjects::subject_named("vicinity"));
    for (const check::Failure& failure : verdict.failures) ADD_FAILURE() << failure.message;
}

TEST(LargeTiles, SliversThatLieOverEachOtherAreToldApart) {
    for (const io::Level& level : {awkward::slivers(300), awkward::fan(900)}) {
        model::Tile tile = subjects::to_model(level.tiles[0].tile);
        // Some reach over those that come after them.
        for (std::size_t i = 5; i + 3 < tile.polygons.size(); i += 11)
            tile.polygons[i].corners[2] = tile.polygons[i + 3].corners[2];
        expect_right({tile}, 1e5F, 1e5F);
    }
}

TEST(LargeTiles, LinkAndLandAndOverlapAsSmallOnesDo) {
    std::mt19937 random(1);
    const auto between = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
    };
    for (int round = 0; round < 6; ++round) {
        std::vector<model::Tile> tiles{grid(3, 40, {10, 0, 0}, 0.5F)};
        for (int layer = 0; layer < 3; ++layer) {
            // Seams from linked to too wide, and steps from none to too high.
            model::Tile& tile = tiles.emplace_back(
                placed(grid(2, 45, {11.5F + between(-0.013F, 0.013F), between(-1.3F, 1.3F), between(-1, 1)},
                            between(0.1F, 0.6F)),
                       1, 0, layer));
            tile.polygons.push_back(rectangle(between(9, 11), 0, 12, between(1, 30), 0.25F));
            tile.polygons.back().edges[low_x] = inner(0);
            tile.polygons[0].edges[low_z] = inner(90);
            for (int i = 0; i < 10; ++i)
                tile.connections.push_back(
                    {{11.6F, 0, between(0, 5)}, {between(9, 12), 0, between(0, 21)}, between(0, 1), true, 4});
        }
        expect_right(tiles, 11.5F, 30);
    }
}

TEST(LinkLimit, CountsThePolygonsThatEachOffMeshEndIsTriedOn) {
    const io::Level level = awkward::crowded_landings(1000);
    Mesh mesh = must(Mesh::create(level.options));
    EXPECT_TRUE(refused(mesh.add_tile(level.tiles[0].tile), "off-mesh ends lie over one another"));
    EXPECT_TRUE(accepted(mesh.add_tile(awkward::crowded_landings(100).tiles[0].tile)));
}

TEST(LinkLimit, CountsBordersAndLandingsAndLeavesTheMeshAsItWas) {
    for (const io::Level& level : {awkward::facing_layers(1, 1000, 0, 0), awkward::landings(1000)}) {
        Mesh mesh = must(Mesh::create(level.options));
        const PolyRef first = mesh.polygon_ref(must(mesh.add_tile(level.tiles[0].tile)), 1);
        std::size_t added = 1;
        std::size_t links = mesh.links(first).size();
        for (; added < level.tiles.size() && mesh.add_tile(level.tiles[added].tile); ++added)
            links = mesh.links(first).size();
        ASSERT_LT(added, level.tiles.size());
        EXPECT_TRUE(refused(mesh.add_tile(level.tiles[added].tile), "pass its limit of"));
        EXPECT_EQ(mesh.tiles().size(), added);
        EXPECT_EQ(mesh.links(first).size(), links);

        // Neither refusal has used up room, and a removal gives it back.
        Tile small = awkward::facing_layers(1, 1, 0, 0).tiles[1].tile;
        small.layer = 2000;
        EXPECT_TRUE(accepted(mesh.add_tile(small)));
        ASSERT_TRUE(mesh.remove_tile(mesh.tiles()[added > 1 ? 1 : 0]));
        EXPECT_TRUE(accepted(mesh.add_tile(level.tiles[added].tile)));
    }
}

}  // namespace
}  // namespace vicinity::large_tiles_test
