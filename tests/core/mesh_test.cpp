// Tiles coming and going, their refs and their links. What makes a tile valid is in tests/io.

#include "vicinity/core/mesh.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/core/samples.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::mesh_test {
namespace {

using samples::must;
using subjects::to_library;
using namespace model::shapes;

/// Four slots of 16 polygons, so that a tile's ref is 64 x salt + 16 x slot.
constexpr MeshOptions small_world{.tile_width = 8, .tile_depth = 8, .refs = {10, 2, 4}};

constexpr TileRef tile_ref(std::uint64_t salt, std::uint64_t slot) {
    return TileRef{64 * salt + 16 * slot};
}

constexpr PolyRef polygon_of(TileRef tile, std::uint64_t index = 0) {
    return PolyRef{static_cast<std::uint64_t>(tile) + index};
}

/// Fills the cell (x, 0) with squares.
model::Tile cell(int x, int across = 1, float y = 0, int layer = 0) {
    return placed(
        grid(across, across, {8.0F * static_cast<float>(x), y, 0}, 8.0F / static_cast<float>(across)), x, 0,
        layer);
}

class MeshTest : public testing::Test {
protected:
    TileRef add(const model::Tile& tile, TileRef restore = TileRef::none) {
        return must(mesh.add_tile(to_library(tile), restore));
    }

    std::vector<PolyRef> targets(PolyRef from) const {
        std::vector<PolyRef> refs;
        for (const Link& link : mesh.links(from)) refs.push_back(link.target);
        return refs;
    }

    std::vector<std::vector<PolyRef>> all_links() const {
        std::vector<std::vector<PolyRef>> links;
        for (const TileRef tile : mesh.tiles()) {
            for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i)
                links.push_back(targets(polygon_of(tile, i)));
        }
        return links;
    }

    void expect_refusal(const Tile& tile, TileRef restore, const std::string& message) {
        const auto before = std::pair{mesh.tiles(), all_links()};
        const Result<TileRef> added = mesh.add_tile(tile, restore);
        EXPECT_FALSE(added);
        EXPECT_EQ(added.error().message, message);
        EXPECT_EQ(std::pair(mesh.tiles(), all_links()), before) << message;
    }

    void expect_portal(PolyRef from, PolyRef to, const Vec3& left, const Vec3& right) const {
        const std::optional<Portal> portal = mesh.portal_points(from, to);
        ASSERT_TRUE(portal);
        EXPECT_EQ((std::vector{portal->left.x, portal->left.y, portal->left.z, portal->right.x,
                               portal->right.y, portal->right.z}),
                  (std::vector{left.x, left.y, left.z, right.x, right.y, right.z}));
    }

    Mesh mesh = must(Mesh::create(small_world));
};

TEST(RefLayout, IsChosenAsByANarrowDetour) {
    EXPECT_EQ(RefLayout::narrow(64, 1024), (RefLayout{16, 6, 10}));
    EXPECT_EQ(RefLayout::narrow(65, 1023), (RefLayout{15, 7, 10}));
    EXPECT_EQ(RefLayout::narrow(0, 1), (RefLayout{31, 0, 0}));
    EXPECT_EQ(RefLayout::narrow(1U << 20, 1U << 20), (RefLayout{0, 20, 20}));
    EXPECT_EQ((RefLayout{16, 6, 10}.width()), 32U);
    EXPECT_EQ((RefLayout{17, 6, 10}.width()), 64U);
}

TEST_F(MeshTest, IsNotMadeFromBadOptions) {
    const Result<Mesh> refused = Mesh::create({.max_tiles = 0});
    EXPECT_FALSE(refused);
    EXPECT_EQ(refused.error().message, "max tiles is 0, but must be at least 1");
    EXPECT_EQ(mesh.options().refs, small_world.refs);
}

TEST_F(MeshTest, RefusesATileWithItsReasonAndStaysAsItWas) {
    add(cell(0));
    const Tile good = to_library(cell(1));
    const std::string place = "tile (1, 0, layer 0): ";
    Tile broken = good;
    broken.polygons[0].vertices[2] = 4;

    expect_refusal(broken, {}, place + "polygon 0: corner 2 vertex index is 4, but there are 4 vertices");
    expect_refusal(to_library(cell(0)), {}, "tile (0, 0, layer 0): another tile is in its place");
    expect_refusal(to_library(placed(grid(17, 1), 1, 0)), {},
                   place + "its 17 polygons are more than a ref's 4 polygon bits can count");
    expect_refusal(good, TileRef{81}, place + "its ref 81 names a polygon, not a tile");
    expect_refusal(good, tile_ref(0, 1), place + "its ref 16 has the impossible salt 0");
    expect_refusal(good, tile_ref(1024, 1), place + "its ref 65552 has the impossible salt 1024");
    expect_refusal(good, tile_ref(2, 0), place + "its ref 128 names a slot that is taken");

    EXPECT_EQ(add(cell(2, 4)), tile_ref(1, 1));
    add(cell(3));
    add(cell(4));
    expect_refusal(good, {}, place + "all 4 tile slots are taken");
}

TEST_F(MeshTest, UsesNoMoreSlotsThanItsOptionsAllow) {
    MeshOptions options = small_world;
    options.max_tiles = 1;
    mesh = must(Mesh::create(options));
    expect_refusal(to_library(cell(0)), tile_ref(1, 1),
                   "tile (0, 0, layer 0): its ref 80 is past the mesh's 1 slots");
    add(cell(1));
    expect_refusal(to_library(cell(0)), {}, "tile (0, 0, layer 0): all 1 tile slots are taken");
}

TEST_F(MeshTest, PassesOnARefusalWhenBuiltFromALevel) {
    io::Level level{.options = small_world, .tiles = {{to_library(cell(0))}, {to_library(cell(0))}}};
    EXPECT_EQ(io::build_mesh(level).error().message, "tile (0, 0, layer 0): another tile is in its place");
    level.options.max_tiles = 0;
    EXPECT_EQ(io::build_mesh(level).error().message, "max tiles is 0, but must be at least 1");
}

TEST_F(MeshTest, RestoresRefsAndFillsTheSlotsAroundThem) {
    EXPECT_EQ(add(cell(0), tile_ref(1023, 1)), tile_ref(1023, 1));
    EXPECT_EQ(add(cell(1)), tile_ref(1, 0));
    EXPECT_EQ(add(cell(2)), tile_ref(1, 2));
    EXPECT_EQ(mesh.tiles(), (std::vector{tile_ref(1, 0), tile_ref(1023, 1), tile_ref(1, 2)}));

    ASSERT_TRUE(mesh.remove_tile(tile_ref(1, 0)));
    ASSERT_TRUE(mesh.remove_tile(tile_ref(1, 2)));
    EXPECT_EQ(add(cell(1), tile_ref(1, 0)), tile_ref(1, 0));
    EXPECT_EQ(add(cell(2)), tile_ref(2, 2));
    EXPECT_EQ(add(cell(3)), tile_ref(1, 3));
}

TEST_F(MeshTest, ReusesTheLatestFreedSlotUnderANewSalt) {
    const TileRef first = add(cell(0));
    const TileRef second = add(cell(1));
    ASSERT_TRUE(mesh.remove_tile(first));
    ASSERT_TRUE(mesh.remove_tile(second));
    EXPECT_TRUE(mesh.tiles().empty());
    EXPECT_EQ(add(cell(0)), tile_ref(2, 1));
    EXPECT_EQ(add(cell(1)), tile_ref(2, 0));
}

TEST_F(MeshTest, WrapsTheSaltPastZero) {
    ASSERT_TRUE(mesh.remove_tile(add(cell(0), tile_ref(1023, 0))));
    EXPECT_EQ(add(cell(0)), tile_ref(1, 0));

    mesh = must(Mesh::create({.refs = {32, 12, 20}}));
    ASSERT_TRUE(mesh.remove_tile(add(cell(0), TileRef{0xffffffff'00000000})));
    EXPECT_EQ(add(cell(0)), TileRef{0x1'00000000});
}

TEST_F(MeshTest, KnowsNothingOfARefThatNamesNothing) {
    const TileRef stale = add(cell(0));
    const TileRef beside = add(cell(1));
    const TileRef emptied = add(cell(2));
    ASSERT_TRUE(mesh.remove_tile(stale));
    const TileRef fresh = add(cell(0));
    ASSERT_TRUE(mesh.remove_tile(emptied));

    const auto past_the_end = TileRef{static_cast<std::uint64_t>(fresh) + 1};
    const auto too_wide = TileRef{static_cast<std::uint64_t>(fresh) | std::uint64_t{1} << 32};
    for (const TileRef tile :
         {TileRef::none, stale, emptied, tile_ref(2, 2), tile_ref(1, 3), past_the_end, too_wide}) {
        SCOPED_TRACE(static_cast<std::uint64_t>(tile));
        EXPECT_EQ(mesh.polygon_count(tile), 0U);
        EXPECT_EQ(mesh.polygon_ref(tile, 0), PolyRef::none);
        EXPECT_FALSE(mesh.remove_tile(tile));
        EXPECT_FALSE(mesh.polygon(polygon_of(tile)));
        EXPECT_FALSE(mesh.set_flags(polygon_of(tile), 1));
        EXPECT_TRUE(mesh.links(polygon_of(tile)).empty());
        EXPECT_FALSE(mesh.portal_points(polygon_of(tile), polygon_of(beside)));
        EXPECT_FALSE(mesh.portal_points(polygon_of(beside), polygon_of(tile)));
    }
    EXPECT_EQ(targets(polygon_of(beside)), std::vector{polygon_of(fresh)});
}

TEST_F(MeshTest, ShowsItsTilesAndPolygonsAfterAMove) {
    Tile tile = to_library(cell(-1, 2, 5, 3));
    tile.polygons[1].area = 63;
    const TileRef ref = must(mesh.add_tile(tile));
    ASSERT_TRUE(mesh.set_flags(polygon_of(ref, 1), 0x8001));

    const Mesh moved(std::move(mesh));
    EXPECT_EQ(moved.tile_at(-1, 0, 3), ref);
    EXPECT_EQ(moved.tile_at(-1, 0, 0), TileRef::none);
    EXPECT_EQ(moved.tile_at(0, -1, 3), TileRef::none);
    EXPECT_EQ(moved.polygon_ref(ref, 3), polygon_of(ref, 3));
    EXPECT_EQ(moved.polygon_ref(ref, 4), PolyRef::none);

    const Polygon polygon = moved.polygon(polygon_of(ref, 1)).value();
    EXPECT_EQ(subjects::to_model(polygon.corners), rectangle(-4, 0, 0, 4, 5).corners);
    EXPECT_EQ(polygon.flags, 0x8001);
    EXPECT_EQ(polygon.area, 63);
    EXPECT_FALSE(polygon.off_mesh);
}

TEST_F(MeshTest, TakesEmptyTilesAndThoseAtTheEndsOfTheGrid) {
    using Limits = std::numeric_limits<std::int32_t>;
    const TileRef empty = add({});
    EXPECT_EQ(mesh.nearest_polygon({0, 0, 0}), PolyRef::none);
    EXPECT_EQ(mesh.polygon_count(empty), 0U);

    // Their edges meet, and their cells would too if the coordinates wrapped.
    const TileRef last = add(placed(cell(0), Limits::max(), Limits::min()));
    add(placed(cell(1), Limits::min(), Limits::min()));
    EXPECT_TRUE(targets(polygon_of(last)).empty());
    EXPECT_TRUE(mesh.remove_tile(last));
    EXPECT_TRUE(mesh.remove_tile(empty));
}

TEST_F(MeshTest, PutsBorderLinksInFrontAndMeasuresThemIn255ths) {
    const TileRef whole = add(cell(0));
    const TileRef quarters = add(cell(1, 2));
    EXPECT_EQ(targets(polygon_of(quarters)),
              (std::vector{polygon_of(whole), polygon_of(quarters, 2), polygon_of(quarters, 1)}));
    expect_portal(polygon_of(quarters), polygon_of(quarters, 1), {12, 0, 4}, {12, 0, 0});
    expect_portal(polygon_of(quarters), polygon_of(whole), {8, 0, 0}, {8, 0, 4});
    EXPECT_FALSE(mesh.portal_points(polygon_of(quarters), polygon_of(quarters, 3)));

    const std::vector<Link> links = mesh.links(polygon_of(whole));
    ASSERT_EQ(links.size(), 2U);
    EXPECT_EQ(links[0].target, polygon_of(quarters, 2));
    EXPECT_EQ((std::vector<int>{links[0].edge, links[0].side, links[0].from, links[0].to}),
              (std::vector<int>{high_x, 0, 0, 128}));
    EXPECT_EQ(links[0].portal.left.z, 8);
    EXPECT_FLOAT_EQ(links[0].portal.right.z, 8 - 8 * 128.0F / 255);
}

TEST_F(MeshTest, IgnoresWhatAPolygonHoldsPastItsLastCorner) {
    const PolyRef beside = polygon_of(add(cell(1)));
    Tile tile = to_library(cell(0));
    Tile::Polygon& square = tile.polygons[0];
    // Read as a fifth edge, this would run along the triangle's first, which lies on x = 8.
    tile.vertices.insert(tile.vertices.end(), {{8, 0, 0}, {8, 0, 8}, {9, 0, 4}});
    square.neighbours[4] = square.neighbours[high_x];
    tile.polygons.push_back({.vertices = {4, 5, 6}, .corner_count = 3});
    EXPECT_EQ(targets(polygon_of(must(mesh.add_tile(tile)))), std::vector{beside});
}

TEST_F(MeshTest, LinksBordersWithinTwiceTheClimb) {
    const TileRef ground = add(cell(0));
    const TileRef step = add(cell(1, 1, 1));
    add(cell(1, 1, 1.125F, 1));
    EXPECT_EQ(targets(polygon_of(ground)), std::vector{polygon_of(step)});
}

TEST_F(MeshTest, LinksBordersThatShareMoreThanBothEndsSlack) {
    const PolyRef ground = polygon_of(add(cell(0)));
    for (const float shared : {0.02F, std::nextafter(0.02F, 1.0F)}) {
        model::Tile beside = cell(1);
        beside.polygons[0].corners = rectangle(8, -8, 16, shared).corners;
        const TileRef added = add(beside);
        EXPECT_EQ(targets(ground).size(), shared > 0.02F ? 1U : 0U);
        ASSERT_TRUE(mesh.remove_tile(added));
    }
}

TEST_F(MeshTest, FindsTheNearestGroundInThreeDimensions) {
    EXPECT_EQ(mesh.nearest_polygon({0, 0, 0}), PolyRef::none);
    const TileRef gone = add(cell(3));
    model::Tile floor = cell(0, 2);
    floor.connections.push_back({{1, 0, 1}, {40, 0, 1}, 1});
    const TileRef lower = add(floor);
    const TileRef upper = add(sloped(cell(0, 1, 4, 1), 0, 1));
    const TileRef far = add(cell(9));
    ASSERT_TRUE(mesh.remove_tile(gone));

    EXPECT_EQ(mesh.nearest_polygon({1, 2, 6}), polygon_of(lower, 2));
    EXPECT_EQ(mesh.nearest_polygon({1, 3, 6}), polygon_of(upper));
    EXPECT_EQ(mesh.nearest_polygon({7, 5, 6}), polygon_of(lower, 3));
    EXPECT_EQ(mesh.nearest_polygon({4, 0, 4}), polygon_of(lower, 0)) << "a tie goes to the lowest ref";
    EXPECT_EQ(mesh.nearest_polygon({4.0625F, 0, 1}), polygon_of(lower, 1));
    EXPECT_EQ(mesh.nearest_polygon({39, 0, 1}), polygon_of(lower, 1));
    EXPECT_EQ(mesh.nearest_polygon({41, 0, 1}), polygon_of(far));
    EXPECT_EQ(mesh.nearest_polygon({1, 0, -100}), polygon_of(lower, 0));
    EXPECT_NE(mesh.nearest_polygon({3e38F, -3e38F, 3e38F}), PolyRef::none);

    const float nan = std::numeric_limits<float>::quiet_NaN();
    for (const Vec3& point : {Vec3{nan, 0, 0}, Vec3{0, nan, 0}, Vec3{0, 0, nan}})
        EXPECT_EQ(mesh.nearest_polygon(point), PolyRef::none);
}

TEST_F(MeshTest, MovesOffMeshEndsOntoTheGround) {
    model::Tile tile = cell(0);
    tile.connections = {{{1, 0.5F, 1}, {12, 0, -1}, 1, true, 0},
                        {{-1, 0, 2}, {12, 0.25F, 2}, 1, false, 0},
                        {{-1.125F, 0, 3}, {12, 0, 3}, 1, true, 0},
                        {{1, 0.625F, 4}, {12, 0, 4}, 1, true, 0}};
    const TileRef home = add(tile);
    const TileRef away = add(cell(1));
    const PolyRef two_way = polygon_of(home, 1);
    const PolyRef one_way = polygon_of(home, 2);

    expect_portal(polygon_of(home), two_way, {1, 0, 1}, {1, 0, 1});
    expect_portal(two_way, polygon_of(away), {12, 0, 0}, {12, 0, 0});
    expect_portal(polygon_of(away), two_way, {12, 0, 0}, {12, 0, 0});
    expect_portal(one_way, polygon_of(home), {0, 0, 2}, {0, 0, 2});
    expect_portal(one_way, polygon_of(away), {12, 0, 2}, {12, 0, 2});
    EXPECT_FALSE(mesh.portal_points(polygon_of(away), one_way));
    EXPECT_TRUE(targets(polygon_of(home, 3)).empty()) << "its start is beyond the radius";
    EXPECT_TRUE(targets(polygon_of(home, 4)).empty()) << "its start is beyond the climb";
    EXPECT_TRUE(mesh.polygon(two_way).value().off_mesh);
    EXPECT_EQ(subjects::to_model(mesh.polygon(two_way).value().corners),
              (model::Outline{{1, 0.5F, 1}, {12, 0, -1}}));

    ASSERT_TRUE(mesh.remove_tile(away));
    EXPECT_EQ(targets(two_way), std::vector{polygon_of(home)});
    const TileRef raised = add(cell(1, 1, 0.25F));
    expect_portal(two_way, polygon_of(raised), {12, 0.25F, 0}, {12, 0.25F, 0});
}

TEST_F(MeshTest, CountsDetailHeightsInWhatAnOffMeshEndCanReach) {
    model::Tile plain = cell(0);
    plain.connections = {{{4, 3, 4}, {4, -3, 4}, 1}};
    Tile tile = to_library(plain);
    const TileRef flat = must(mesh.add_tile(tile));
    EXPECT_TRUE(targets(polygon_of(flat, 1)).empty());
    ASSERT_TRUE(mesh.remove_tile(flat));

    tile.detail_vertices = {{0, 50, 0}, {4, 2.5F, 4}, {5, -2.5F, 5}};
    tile.detail_meshes = {{.first_vertex = 1, .vertex_count = 2}};
    const TileRef hilly = must(mesh.add_tile(tile));
    EXPECT_EQ(targets(polygon_of(hilly, 1)), std::vector(2, polygon_of(hilly)));
}

TEST(MeshTolerance, IsFourStepsAmongDenormalsToo) {
    const auto answer_size = [](float steps) {
        const float side = steps * std::numeric_limits<float>::denorm_min();
        model::Tile twins{.polygons = {rectangle(0, 0, side, side), rectangle(0, 0, side, side, 1)}};
        twins.polygons[0].edges[0] = inner(1);
        Mesh mesh = must(Mesh::create({.tolerance = 0}));
        const PolyRef start = polygon_of(must(mesh.add_tile(to_library(twins))));
        Scratch scratch;
        std::array<PolyRef, 2> refs{};
        return find_local_neighbourhood(mesh, start, {}, 1, Filter{}, scratch, refs).count;
    };
    EXPECT_EQ(answer_size(4), 2U);
    EXPECT_EQ(answer_size(5), 1U);
}

/// Copies of one square, each with a border on every side.
Tile stack_of(std::size_t copies, int x, int layer = 0) {
    model::Tile tile = cell(x, 1, 0, layer);
    tile.polygons.resize(copies, tile.polygons[0]);
    return to_library(tile);
}

TEST(MeshLimits, RefusesALayerPastTheLast) {
    Mesh mesh = must(Mesh::create({}));
    for (int layer = 0; layer < 1024; ++layer) must(mesh.add_tile({.layer = layer}));
    EXPECT_EQ(mesh.add_tile({.layer = 1024}).error().message,
              "tile (0, 0, layer 1024): its cell has 1024 layers already, which is the limit");
}

TEST(MeshLimits, RefusesABorderEdgePastTheLast) {
    const auto row_of = [](int squares) { return to_library(grid(squares, 1)); };
    Mesh mesh = must(Mesh::create({}));
    EXPECT_EQ(mesh.add_tile(row_of(4097)).error().message,
              "tile (0, 0, layer 0): it has 4097 border edges on side 2, and the limit is 4096");
    EXPECT_TRUE(mesh.add_tile(row_of(4096)));
}

TEST(MeshLimits, CountsLinksBeforeItMakesThemAndForgetsThoseRemoved) {
    Mesh mesh = must(Mesh::create({.tile_width = 8, .tile_depth = 8}));
    const TileRef first = must(mesh.add_tile(stack_of(1024, 0)));
    must(mesh.add_tile(stack_of(1, -1)));
    must(mesh.add_tile(stack_of(1, 0, 1)));
    must(mesh.add_tile({.x = 1, .layer = 1}));
    must(mesh.add_tile({.x = 1, .y = -1}));
    // With n more polygons, 2^20 + 64 (1026 + n) links are allowed, and there would be 2050 (n + 1).
    const std::string refusal =
        "tile (1, 0, layer 0): so many border edges or off-mesh ends lie over one another that the mesh "
        "would "
        "pass its limit of ";
    EXPECT_EQ(mesh.add_tile(stack_of(561, 1)).error().message, refusal + "1150144 links");
    EXPECT_EQ(mesh.add_tile(stack_of(2000, 1)).error().message, refusal + "1242240 links");
    EXPECT_EQ(mesh.links(polygon_of(first)).size(), 1U);

    const TileRef last = must(mesh.add_tile(stack_of(560, 1)));
    EXPECT_EQ(mesh.links(polygon_of(first)).size(), 561U);
    EXPECT_FALSE(mesh.add_tile(stack_of(2, 2)));
    mesh.remove_tile(first);
    EXPECT_TRUE(mesh.add_tile(stack_of(2, 2)));
    EXPECT_EQ(mesh.links(polygon_of(last)).size(), 3U);
}

}  // namespace
}  // namespace vicinity::mesh_test
