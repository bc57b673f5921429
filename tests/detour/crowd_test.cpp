// A real dtCrowd, built once on stock Detour and once with vicinity::replace_detour linked.

#include <DetourCrowd.h>
#include <gtest/gtest.h>

#include <array>

#include "tests/detour/nav_mesh.hpp"

namespace vicinity::crowd_test {
namespace {

/// Two unit squares side by side, which have six walls between them.
io::Level two_squares(float at) {
    Tile tile{.walkable_climb = 0.5F};
    for (const float x : {at, at + 1, at + 2})
        tile.vertices.insert(tile.vertices.end(), {{x, 0, at}, {x, 0, at + 1}});
    tile.polygons = {{.vertices = {0, 1, 3, 2}, .neighbours = {0, 0, 2, 0}, .flags = 1, .corner_count = 4},
                     {.vertices = {2, 3, 5, 4}, .neighbours = {1, 0, 0, 0}, .flags = 1, .corner_count = 4}};
    return {.options = {.origin = {at, 0, at}, .tile_width = 2}, .tiles = {{tile}}};
}

/// How many walls each of two agents sees, one in each square.
std::vector<int> walls_seen(float at) {
    const samples::NavMesh mesh(two_squares(at));
    const std::unique_ptr<dtCrowd, void (*)(dtCrowd*)> crowd(dtAllocCrowd(), dtFreeCrowd);
    if (!crowd->init(2, 0.1F, &*mesh)) throw std::runtime_error("Detour could not make a crowd");

    dtCrowdAgentParams params{};
    params.radius = 0.1F;
    params.height = 2;
    params.collisionQueryRange = 7.2F;
    for (const float x : {at + 0.5F, at + 1.5F})
        crowd->addAgent(std::array{x, 0.0F, at + 0.5F}.data(), &params);
    crowd->update(0.1F, nullptr);
    return {crowd->getAgent(0)->boundary.getSegmentCount(), crowd->getAgent(1)->boundary.getSegmentCount()};
}

#ifdef VICINITY_REPLACES_DETOUR
TEST(CuredCrowd, SeesEveryWallWhereverItIs) {
    EXPECT_EQ(walls_seen(0), (std::vector{6, 6}));
    EXPECT_EQ(walls_seen(4096), (std::vector{6, 6}));
}
#else
TEST(StockCrowd, MissesWallsFarFromTheOrigin) {
    EXPECT_EQ(walls_seen(0), (std::vector{6, 6}));
    EXPECT_EQ(walls_seen(4096), (std::vector{3, 3}));
}
#endif

}  // namespace
}  // namespace vicinity::crowd_test
