// What makes a tile or options valid, and what more the guard and the tile writer demand for Detour.

#include <gtest/gtest.h>

#include <limits>

#include "tests/io/refusal.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::validate_test {
namespace {

using namespace writers;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
struct Damage {
    const char* message;
    void (*apply)(T&);
};

// Each index is the first that is out of range.
constexpr Damage<Tile> invalid_tiles[] = {
    {"walkable climb is -1", [](Tile& t) { t.walkable_climb = -1; }},
    {"walkable radius is inf", [](Tile& t) { t.walkable_radius = infinity; }},
    {"walkable height is nan", [](Tile& t) { t.walkable_height = nan; }},
    {"BV quantisation factor is inf", [](Tile& t) { t.bv_quant_factor = infinity; }},
    {"bounds minimum is (nan, 0, 0)", [](Tile& t) { t.bounds_min.x = nan; }},
    {"bounds maximum is (8, 1, inf)", [](Tile& t) { t.bounds_max.z = infinity; }},
    {"vertex 2 is (4, -inf, 8)", [](Tile& t) { t.vertices[2].y = -infinity; }},
    {"polygon 1: corner count is 2", [](Tile& t) { t.polygons[1].corner_count = 2; }},
    {"polygon 1: corner count is 13", [](Tile& t) { t.polygons[1].corner_count = 13; }},
    {"polygon 3: corner count is 3", [](Tile& t) { t.polygons[3].corner_count = 3; }},
    {"polygon 2: type is off-mesh", [](Tile& t) { t.polygons[2].off_mesh = true; }},
    {"polygon 3: type is ground", [](Tile& t) { t.polygons[3].off_mesh = false; }},
    {"polygon 0: corner 3 vertex index is 8", [](Tile& t) { t.polygons[0].vertices[3] = 8; }},
    {"polygon 3: corner 1 vertex index is 8", [](Tile& t) { t.polygons[3].vertices[1] = 8; }},
    {"polygon 0: edge 1 neighbour index is 3", [](Tile& t) { t.polygons[0].neighbours[1] = 4; }},
    {"edge 1 has border side 1", [](Tile& t) { t.polygons[0].neighbours[1] = Tile::border | 1; }},
    {"edge 1 has border side 8", [](Tile& t) { t.polygons[0].neighbours[1] = Tile::border | 8; }},
    {"polygon 3: edge 0 has neighbour 1", [](Tile& t) { t.polygons[3].neighbours[0] = 1; }},
    {"connection count is 5", [](Tile& t) { t.connections.resize(5); }},
    {"connection 0: start is (nan", [](Tile& t) { t.connections[0].start.x = nan; }},
    {"connection 0: end is (inf", [](Tile& t) { t.connections[0].end.x = infinity; }},
    {"connection 0: radius is -0.5", [](Tile& t) { t.connections[0].radius = -0.5F; }},
    {"connection 0: polygon index is 4", [](Tile& t) { t.connections[0].polygon = 4; }},
    {"connection 0: polygon index is 2", [](Tile& t) { t.connections[0].polygon = 2; }},
    {"connection 0: side is 8", [](Tile& t) { t.connections[0].side = 8; }},
    {"detail vertex 0 is (nan", [](Tile& t) { t.detail_vertices[0].x = nan; }},
    {"detail mesh count is 2", [](Tile& t) { t.detail_meshes.pop_back(); }},
    {"detail mesh 0: 2 detail vertices from index 0", [](Tile& t) { t.detail_meshes[0].vertex_count = 2; }},
    {"vertices from index 4294967295", [](Tile& t) { t.detail_meshes[0].first_vertex = 0xffffffff; }},
    {"detail mesh 2: 2 detail triangles from index 5",
     [](Tile& t) { t.detail_meshes[2].triangle_count = 2; }},
    {"triangles from index 4294967295", [](Tile& t) { t.detail_meshes[2].first_triangle = 0xffffffff; }},
    {"detail mesh 0: triangle 3 vertex index is 5", [](Tile& t) { t.detail_triangles[3].vertices[2] = 5; }},
    {"BV node 1: polygon index is 3", [](Tile& t) { t.bv_nodes[1].index = 3; }},
    {"BV node 2: skip is 5", [](Tile& t) { t.bv_nodes[2].index = -5; }},
    {"BV node 0: skip is 2147483648", [](Tile& t) { t.bv_nodes[0].index = INT32_MIN; }},
};

TEST(ValidateTile, EveryEntranceNamesTheFieldAndTheValue) {
    for (const auto& [message, apply] : invalid_tiles) {
        Tile tile = sample_tile();
        apply(tile);
        EXPECT_TRUE(refused(validate(tile), message));
        EXPECT_TRUE(refused(write_tile(tile, 32), message));
        EXPECT_TRUE(refused(parse_tile(tile_file(tile)), message));
        EXPECT_TRUE(refused(check_tile_data(tile_file(tile), 32), message));
    }
}

TEST(ValidateTile, AcceptsOddities) {
    constexpr Damage<Tile> oddities[] = {
        {"empty", [](Tile& t) { t = {}; }},
        {"repeated vertex", [](Tile& t) { t.polygons[0].vertices[1] = 0; }},
        {"no area",
         [](Tile& t) {
             t.polygons[1].vertices = {};
             for (Tile::Polygon& polygon : t.polygons) polygon.neighbours = {};
         }},
        {"concave", [](Tile& t) { t.vertices[1] = {3, 0, 1}; }},
        {"one-way neighbour", [](Tile& t) { t.polygons[0].neighbours[2] = 0; }},
        {"junk past the last corner", [](Tile& t) { t.polygons[0].vertices[4] = 0xffff; }},
        {"no detail meshes", [](Tile& t) { t.detail_meshes.clear(); }},
        {"no detail triangles", [](Tile& t) { t.detail_meshes[0].triangle_count = 0; }},
        {"skip to the very end", [](Tile& t) { t.bv_nodes[2].index = -4; }},
        {"end in a corner cell", [](Tile& t) { t.connections[0].side = 7; }},
    };
    for (const auto& [name, apply] : oddities) {
        Tile tile = sample_tile();
        apply(tile);
        EXPECT_TRUE(accepted(validate(tile))) << name;
        const auto data = write_tile(tile, 64);
        ASSERT_TRUE(accepted(data)) << name;
        EXPECT_TRUE(accepted(check_tile_data(*data, 64))) << name;
    }
}

TEST(ValidateOptions, NamesTheFieldAndTheValue) {
    constexpr Damage<MeshOptions> invalid_options[] = {
        {"origin y is nan", [](MeshOptions& o) { o.origin.y = nan; }},
        {"tile width is -1", [](MeshOptions& o) { o.tile_width = -1; }},
        {"tile depth is inf", [](MeshOptions& o) { o.tile_depth = infinity; }},
        {"tolerance is nan", [](MeshOptions& o) { o.tolerance = nan; }},
        {"max tiles is 0", [](MeshOptions& o) { o.max_tiles = 0; }},
    };
    for (const auto& [message, apply] : invalid_options) {
        MeshOptions options;
        apply(options);
        EXPECT_TRUE(refused(validate(options), message));
    }
    EXPECT_TRUE(accepted(validate(MeshOptions{.tile_width = 0, .tile_depth = 0, .tolerance = 0})));
}

TEST(ValidateOptions, BoundsTheRefLayout) {
    for (const RefLayout refs : {RefLayout{10, 11, 11}, {31, 0, 0}, {1, 31, 31}, {32, 1, 31}, {12, 21, 31}}) {
        EXPECT_TRUE(accepted(validate(MeshOptions{.refs = refs})));
    }
    for (const RefLayout refs : {RefLayout{9, 11, 12},
                                 {32, 0, 0},
                                 {0, 31, 31},
                                 {33, 1, 1},
                                 {10, 32, 1},
                                 {10, 1, 32},
                                 {3, 31, 31},
                                 {16, 0xffffffff, 1}}) {
        EXPECT_TRUE(refused(validate(MeshOptions{.refs = refs}), std::to_string(refs.salt_bits) + " salt"));
    }
}

TEST(Guard, AcceptsOnlyThisDetoursOwnLayout) {
    constexpr std::endian foreign =
        std::endian::native == std::endian::big ? std::endian::little : std::endian::big;
    const Tile tile = sample_tile();
    EXPECT_TRUE(accepted(check_tile_data(tile_file(tile), 32)));
    EXPECT_TRUE(accepted(check_tile_data(tile_file(tile, {.ref_bits = 64}), 64)));

    EXPECT_TRUE(refused(check_tile_data(tile_file(tile), 64), "for 32-bit refs, not 64"));
    EXPECT_TRUE(refused(check_tile_data(tile_file(tile, {.ref_bits = 64}), 32), "for 64-bit refs, not 32"));
    EXPECT_TRUE(refused(check_tile_data(tile_file(tile, {.order = foreign}), 32), "byte order"));
    EXPECT_TRUE(refused(check_tile_data(tile_file(tile, {0x8807, 64}), 64), "0x8807"));
    EXPECT_TRUE(refused(check_tile_data(tile_file(tile, {7, 64, 8}), 64), "add up to"));
    EXPECT_TRUE(refused(check_tile_data(tile_file(tile), 48), "ref_bits is 48"));
    EXPECT_TRUE(refused(check_tile_data({}, 32), "cut short"));
}

TEST(Guard, RefusesValidTilesThatCrashDetourAndTheWriterMendsThem) {
    constexpr Damage<Tile> hazards[] = {
        {"maxLinkCount is 0", [](Tile& t) { t.max_link_count = 0; }},
        {"detailMeshCount is 0", [](Tile& t) { t.detail_meshes.clear(); }},
        {"detail mesh 1: none of its 0 triangles", [](Tile& t) { t.detail_meshes[1].triangle_count = 0; }},
        {"detail mesh 2: none of its 1 triangles", [](Tile& t) { t.detail_triangles[5].edge_flags = 0x2a; }},
    };
    for (const auto& [message, apply] : hazards) {
        Tile tile = sample_tile();
        apply(tile);
        EXPECT_TRUE(accepted(parse_tile(tile_file(tile)))) << message;
        EXPECT_TRUE(refused(check_tile_data(tile_file(tile), 32), message));
        const auto mended = write_tile(tile, 32);
        ASSERT_TRUE(accepted(mended));
        EXPECT_TRUE(accepted(check_tile_data(*mended, 32)));
    }
}

TEST(Guard, RefusesCoordinatesWhoseSquaresOverflow) {
    constexpr Damage<Tile> hazards[] = {
        {"vertex 1: a coordinate is 2e+18", [](Tile& t) { t.vertices[1].x = 2e18F; }},
        {"detail vertex 0: a coordinate is -2e+18", [](Tile& t) { t.detail_vertices[0].z = -2e18F; }},
        {"connection 0: a coordinate is 1e+30", [](Tile& t) { t.connections[0].start.x = 1e30F; }},
        {"connection 0: a coordinate is 1e+30", [](Tile& t) { t.connections[0].end.z = 1e30F; }},
    };
    for (const auto& [message, apply] : hazards) {
        Tile tile = sample_tile();
        apply(tile);
        EXPECT_TRUE(refused(check_tile_data(tile_file(tile), 32), message));
        EXPECT_TRUE(refused(write_tile(tile, 32), message));
    }
}

Tile written_and_read(const Tile& tile, unsigned ref_bits = 32) {
    const auto data = write_tile(tile, ref_bits);
    const auto parsed = data ? parse_tile(*data) : data.error();
    EXPECT_TRUE(accepted(parsed));
    return parsed ? parsed->tile : Tile{};
}

TEST(WriteTile, KeepsACompleteTileAsItIs) {
    EXPECT_EQ(written_and_read(sample_tile(3), 32), sample_tile(3));
    EXPECT_EQ(written_and_read(sample_tile(3), 64), sample_tile(3));
}

TEST(WriteTile, CompletesABareTile) {
    const Tile sample = sample_tile(1);
    Tile bare{.vertices = sample.vertices, .polygons = sample.polygons, .connections = sample.connections};
    bare.vertices.back().x = 100;  // An off-mesh end must not widen the cell.

    const Tile tile = written_and_read(bare);
    EXPECT_EQ(tile.bounds_min, (Vec3{8, 0, 0}));
    EXPECT_EQ(tile.bounds_max, (Vec3{16, 0, 8}));
    EXPECT_GE(tile.max_link_count, 4 + 2 * 32 + 4);
    EXPECT_EQ(tile.detail_meshes, (std::vector<Tile::DetailMesh>{{0, 0, 0, 2}, {0, 2, 0, 1}, {0, 3, 0, 1}}));
    EXPECT_EQ(tile.detail_triangles,
              (std::vector<Tile::DetailTriangle>{
                  {{0, 1, 2}, 0x05}, {{0, 2, 3}, 0x14}, {{0, 1, 2}, 0x15}, {{0, 1, 2}, 0x15}}));
}

TEST(WriteTile, LeavesOutATreeThatDoesNotFit) {
    Tile tile = sample_tile();
    tile.bv_nodes[0].max[2] = 0xffff;
    EXPECT_EQ(written_and_read(tile).bv_nodes, tile.bv_nodes);
    tile.bv_nodes[0].max[2] = 0x10000;
    EXPECT_EQ(written_and_read(tile).bv_nodes.size(), 0U);
}

TEST(WriteTile, RefusesWhatDetourCannotHold) {
    constexpr Damage<Tile> excesses[] = {
        {"polygon 0: corner count is 7", [](Tile& t) { t.polygons[0].corner_count = 7; }},
        {"polygon 1: area is 64", [](Tile& t) { t.polygons[1].area = 64; }},
        {"over the limit", [](Tile& t) { t.max_link_count = INT32_MAX; }},
    };
    for (const auto& [message, apply] : excesses) {
        Tile tile = sample_tile();
        apply(tile);
        EXPECT_TRUE(refused(write_tile(tile, 32), message));
    }
    EXPECT_TRUE(refused(write_tile(sample_tile(), 0), "ref_bits is 0"));
}

}  // namespace
}  // namespace vicinity::io::validate_test
