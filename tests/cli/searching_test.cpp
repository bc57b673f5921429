// The queries that search, on the commands that take a level.

#include "harness/draw/pictures.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::cli::searching_test {
namespace {

using namespace model::shapes;

/// Three long rectangles in a row, a square at the end of each, and an island. Refs count from 4096.
class Searches : public CommandTest {
protected:
    void SetUp() override {
        if (!has_detour()) GTEST_SKIP() << "this build has no Detour";
        model::Tile tile = grid(3, 2, {0, 0, 60}, 4);
        for (model::Polygon& polygon : tile.polygons)
            for (model::Point& corner : polygon.corners) corner.z = corner.z == 60 ? 0 : corner.z;
        tile.polygons.push_back(rectangle(20, 0, 22, 3));
        write("level", samples::must(io::write_level({.options = {.tile_width = 100,
                                                                  .tile_depth = 100,
                                                                  .max_tiles = 1,
                                                                  .refs = RefLayout::narrow(1, 4096)},
                                                      .tiles = {{subjects::to_library(tile)}}})));
    }

    Json answer(const std::string& query, const Words& more) {
        Json reply = json(0, Words{"query", "level", "--query", query, "--svg", "picture.svg"} + more);
        EXPECT_EQ(draw::find_svg_fault(read("picture.svg")), std::nullopt) << query;
        return reply;
    }
};

TEST_F(Searches, GiveTheNearestPolygon) {
    const Json found = answer("nearest", {"--centre", "12.5,1,30", "--extents", "1,2,1"});
    EXPECT_EQ(found.at("polygon"), "4098");
    EXPECT_EQ(found.at("position"), Json::parse("[12, 0, 30]"));
    EXPECT_EQ(answer("nearest", {"--centre", "14,1,30", "--extents", "1,2,1"}).at("position"), nullptr);
    EXPECT_EQ(answer("nearest", {"--centre", "4,0,30", "--extents", "1,1,1", "--list"}).at("polygons").size(),
              2U);
}

TEST_F(Searches, GiveAPathWithItsLengthAndFlags) {
    const Json path = answer("path", {"--centre", "1,0,66", "--end", "11,0,66"});
    EXPECT_EQ(path.at("polygons").get<Words>(), (Words{"4099", "4100", "4101"}));
    EXPECT_EQ(path.at("length"), 10);
    EXPECT_EQ(path.at("flags"), Json::array());
    EXPECT_EQ(answer("path", {"--centre", "1,0,66", "--end", "21,0,1"}).at("flags").get<Words>(),
              Words{"partial"});
    const Json short_of_nodes =
        answer("path", {"--centre", "1,0,66", "--end", "21,0,1", "--goal", "4102", "--nodes", "4"});
    EXPECT_EQ(short_of_nodes.at("flags").get<Words>(), (Words{"out_of_nodes", "partial"}));
}

TEST_F(Searches, GiveAFloodAndRandomPoints) {
    EXPECT_EQ(column(answer("around", {"--centre", "3,0,30", "--radius", "2"}), "ref"),
              (Words{"4096", "4097"}));
    const Json points =
        answer("random", {"--centre", "21,0,1", "--radius", "50", "--draws", "5"}).at("points");
    ASSERT_EQ(points.size(), 5U);
    for (const Json& point : points) EXPECT_EQ(point.at("polygon"), "4102");
}

TEST_F(Searches, AreAuditedForDetoursNodesAndIslands) {
    const Json report = json(1, {"audit", "level", "--query", "path", "--subject", "detour", "--nodes", "4"});
    EXPECT_EQ(causes_in(report), std::set<std::string>{"midpoint-detour"});
    const Json& paths = report.at("paths");
    EXPECT_GT(paths.at("too_long"), 0);
    EXPECT_GT(paths.at("worst").at(0).at("length"), paths.at("worst").at(0).at("shortest"));
    EXPECT_GT(paths.at("out_of_nodes"), 0);
    EXPECT_EQ(paths.at("nodes_for_all"), 6);
    ASSERT_EQ(paths.at("islands").size(), 1U);
    EXPECT_EQ(paths.at("islands").at(0).at("area"), 6);
    run(0, {"audit", "level", "--query", "path", "--subject", "detour", "--accept", "path"});
}

TEST_F(Searches, AreTimed) {
    for (const char* query : {"nearest", "path", "around", "random"}) {
        const Json report = json(0, {"bench", "level", "--query", query, "--queries", "20"});
        EXPECT_GT(report.at("subjects").at("detour").at("ns_per_query"), 0) << query;
    }
}

}  // namespace
}  // namespace vicinity::cli::searching_test
