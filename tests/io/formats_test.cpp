// One file's bytes to a level, and back.

#include <gtest/gtest.h>

#include <cstring>
#include <limits>

#include "tests/core/samples.hpp"
#include "tests/io/refusal.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"
#include "vicinity/io/detail/bytes.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::formats_test {
namespace {

using namespace writers;
using namespace std::string_view_literals;

// Offsets in a tile.
constexpr std::size_t version_at = 4;
constexpr std::size_t polygon_count_at = 24;
constexpr std::size_t link_count_at = 32;
constexpr std::size_t off_mesh_base_at = 56;
// Offsets in a set with 32-bit refs.
constexpr std::size_t tile_count_at = 8;
constexpr std::size_t tile_width_at = 24;
constexpr std::size_t max_tiles_at = 32;
constexpr std::size_t max_polygons_at = 36;
constexpr std::size_t first_record_at = 40;

template <class T>
Buffer patched(Buffer bytes, std::size_t offset, T value) {
    std::memcpy(&bytes.at(offset), &value, sizeof value);
    return bytes;
}

Result<Level> parse_text(std::string_view text) {
    return parse_level(std::as_bytes(std::span(text.data(), text.size())));
}

std::vector<std::uint64_t> refs_of(const Level& level) {
    std::vector<std::uint64_t> refs;
    refs.reserve(level.tiles.size());
    for (const StoredTile& stored : level.tiles) refs.push_back(static_cast<std::uint64_t>(stored.ref));
    return refs;
}

Result<Level> written_and_read(const Level& level) {
    const auto bytes = write_level(level);
    return bytes ? parse_level(*bytes) : bytes.error();
}

TEST(Layouts, AllGiveTheSameTiles) {
    const Level sample = sample_level();
    for (const LayoutFile& file : every_layout(sample)) {
        SCOPED_TRACE(file.name);
        const auto level = parse_level(file.bytes);
        ASSERT_TRUE(accepted(level));
        EXPECT_EQ(level->format, file.format);
        EXPECT_EQ(level->options.refs.width(), file.ref_bits);
        EXPECT_EQ(level->byte_order, file.order);
        EXPECT_EQ(level->options.tile_width, 8);
        ASSERT_EQ(level->tiles.size(), file.tile_count);
        for (std::size_t i = 0; i < file.tile_count; ++i)
            EXPECT_EQ(level->tiles[i].tile, sample.tiles[i].tile);
    }
}

TEST(Layouts, AllSurviveWritingBack) {
    for (const LayoutFile& file : every_layout(sample_level())) {
        SCOPED_TRACE(file.name);
        const auto level = parse_level(file.bytes);
        ASSERT_TRUE(accepted(level));
        const auto again = written_and_read(*level);
        ASSERT_TRUE(accepted(again));
        EXPECT_EQ(again->format, "mset");
        EXPECT_EQ(again->options.origin, level->options.origin);
        EXPECT_EQ(again->options.max_tiles, level->options.max_tiles);
        ASSERT_EQ(again->tiles.size(), file.tile_count);
        for (std::size_t i = 0; i < file.tile_count; ++i) {
            EXPECT_EQ(again->options.refs, level->options.refs);
            EXPECT_EQ(again->tiles[i].tile, level->tiles[i].tile);
            if (level->tiles[i].ref == TileRef::none) continue;
            EXPECT_EQ(again->tiles[i].ref, level->tiles[i].ref);
        }
    }
}

TEST(Layouts, NoneIsAcceptedCutShortOrWithAByteMore) {
    for (LayoutFile& file : every_layout(sample_level())) {
        for (std::size_t size = 0; size < file.bytes.size(); ++size) {
            ASSERT_FALSE(parse_level(std::span(file.bytes).first(size))) << file.name << " cut to " << size;
        }
        file.bytes.push_back(std::byte{1});
        EXPECT_FALSE(parse_level(file.bytes)) << file.name;
    }
}

TEST(RawTile, GetsTheOptionsThatDetourWouldGiveIt) {
    const auto narrow = parse_level(tile_file(sample_tile(2)));
    ASSERT_TRUE(accepted(narrow));
    EXPECT_EQ(narrow->options.origin, (Vec3{16, 0, 0}));
    EXPECT_EQ(narrow->options.max_tiles, 1U);
    EXPECT_EQ(narrow->options.refs, (RefLayout{30, 0, 2}));
    EXPECT_EQ(narrow->tiles[0].ref, TileRef::none);

    const auto wide = parse_level(tile_file(sample_tile(), {.ref_bits = 64}));
    ASSERT_TRUE(accepted(wide));
    EXPECT_EQ(wide->options.refs, (RefLayout{16, 28, 20}));

    Tile inside_out = sample_tile();
    std::swap(inside_out.bounds_min, inside_out.bounds_max);
    EXPECT_TRUE(refused(parse_level(tile_file(inside_out)), "tile width is -8"));
}

TEST(RawTile, ContentDecidesBetweenLayoutsOfOneSize) {
    const Tile triangle{.vertices = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}},
                        .polygons = {{.vertices = {0, 1, 2}, .corner_count = 3}},
                        .max_link_count = 3};
    const Buffer six_corners = tile_file(triangle, {7, 32, 6});
    const Buffer three_corners = tile_file(triangle, {7, 64, 3});
    ASSERT_EQ(six_corners.size(), three_corners.size());
    for (const auto& [bytes, ref_bits] : {std::pair{six_corners, 32U}, {three_corners, 64U}}) {
        const auto parsed = parse_tile(bytes);
        ASSERT_TRUE(accepted(parsed));
        EXPECT_EQ(parsed->format.ref_bits, ref_bits);
        EXPECT_EQ(parsed->tile, triangle);
    }
}

TEST(RawTile, HoldsUpToTwelveCornersFromThePorts) {
    Tile tile = sample_tile();
    tile.polygons[0].corner_count = 12;
    tile.polygons[0].vertices[11] = 5;
    tile.bv_nodes[0].max[0] = 100'000;
    const auto parsed = parse_tile(tile_file(tile, {0x8809, 64, 12}));
    ASSERT_TRUE(accepted(parsed));
    EXPECT_EQ(parsed->tile, tile);
    EXPECT_TRUE(refused(parse_tile(tile_file(tile, {0x8809, 64, 11})),
                        "corner count is 12, but the format holds 11"));
}

TEST(RawTile, NamesABadHeaderField) {
    const Buffer tile = tile_file(sample_tile(5));
    EXPECT_TRUE(refused(parse_tile(patched(tile, 0, 0x1234)), "magic is 0x1234"));
    EXPECT_TRUE(refused(parse_level(patched(tile, version_at, 5)), "version is 5"));
    EXPECT_TRUE(
        refused(parse_level(patched(tile, polygon_count_at, -1)), "tile (5, 0) layer 0: polyCount is -1"));
    EXPECT_TRUE(refused(parse_level(patched(tile, polygon_count_at, INT32_MAX)), "polyCount 2147483647"));
    EXPECT_TRUE(refused(parse_level(patched(tile, link_count_at, 1000)), "Unreal"));
    EXPECT_TRUE(refused(parse_level(patched(tile, off_mesh_base_at, 2)), "offMeshBase is 2"));

    Tile odd_type = sample_tile();
    odd_type.polygons[1].area = 0x80;
    EXPECT_TRUE(refused(parse_level(tile_file(odd_type)), "polygon 1: type is 2"));
}

TEST(RawTile, DoesNotTrustALinkCountThatNoBytesBack) {
    const Buffer bytes = patched(tile_file(sample_tile(), {0x8807, 64}), link_count_at, INT32_MAX);
    const auto parsed = parse_tile(bytes);
    ASSERT_TRUE(accepted(parsed));
    EXPECT_LE(parsed->tile.max_link_count, std::ssize(bytes));
}

TEST(RawTile, NeedsNoQuantisationFactorWithoutATree) {
    Tile tile = sample_tile();
    tile.bv_nodes.clear();
    tile.bv_quant_factor = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(accepted(parse_tile(tile_file(tile))));
}

TEST(Set, NamesABadHeaderField) {
    const Buffer set = set_file(sample_level());
    EXPECT_TRUE(refused(parse_level(patched(set, version_at, 3)), "version is 3"));
    EXPECT_TRUE(refused(parse_level(patched(set, version_at, 2)), "habitat-sim"));
    EXPECT_TRUE(refused(parse_level(patched(set, tile_count_at, -1)), "numTiles is -1"));
    EXPECT_TRUE(refused(parse_level(patched(set, tile_count_at, INT32_MAX)), "numTiles is 2147483647"));
    EXPECT_TRUE(refused(parse_level(patched(set, tile_count_at, 3)), "cut short at record 2"));
    EXPECT_TRUE(refused(parse_level(patched(set, tile_count_at, 1)), "bytes follow"));
    EXPECT_TRUE(refused(parse_level(patched(set, tile_width_at, -2.0F)), "tile width is -2"));
    EXPECT_TRUE(refused(parse_level(patched(set, max_tiles_at, 0)), "maxTiles is 0"));
    EXPECT_TRUE(refused(parse_level(patched(set, max_polygons_at, INT32_MIN)), "maxPolys is -2147483648"));
    EXPECT_TRUE(refused(parse_level(patched(set, max_polygons_at, 1 << 21)), "maxPolys is 2097152"));
    EXPECT_TRUE(refused(parse_level(patched(set, first_record_at + 4, -5)), "record 0: dataSize is -5"));
    EXPECT_TRUE(refused(parse_level(patched(set, first_record_at + 8, 0)), "record 0: no DNAV magic"));
    EXPECT_TRUE(
        refused(parse_level(patched(set, first_record_at + 12, 9)), "record 0: the tile's version is 9"));

    const Buffer ported = set_file(sample_level(), {0x8802, {0x8809, 64}});
    EXPECT_TRUE(refused(parse_level(patched(ported, first_record_at, 13)), "maxVertsPerPoly is 13"));
}

TEST(Set, RefusesWhatAMeshWouldAndSoDoesTheWriter) {
    // The sample's refs have 2 tile bits and 4 polygon bits.
    const std::pair<const char*, void (*)(Level&)> clashes[] = {
        {"tile (0, 0) layer 0: another tile has the same", [](Level& l) { l.tiles[1].tile.x = 0; }},
        {"tileRef 0x10 has salt 0", [](Level& l) { l.tiles[1].ref = TileRef{0x10}; }},
        {"tileRef 0x51 has polygon index 1", [](Level& l) { l.tiles[1].ref = TileRef{0x51}; }},
        {"slot 0, which another tile has", [](Level& l) { l.tiles[0].ref = l.tiles[1].ref = TileRef{0x80}; }},
        {"slot 3, but there are 3",
         [](Level& l) {
             l.options.max_tiles = 3;
             l.tiles[1].ref = TileRef{0x70};
         }},
        {"all 4 tile slots are taken", [](Level& l) { l = sample_level(5); }},
        {"polyCount is 4, but refs have room for 2", [](Level& l) { l.options.refs.polygon_bits = 1; }},
        {"has salt 2147483648",
         [](Level& l) {
             l = {.options = {.max_tiles = 1, .refs = RefLayout::narrow(1, 1)},
                  .tiles = {{{}, TileRef{1U << 31}}}};
         }},
    };
    for (const auto& [message, apply] : clashes) {
        Level level = sample_level();
        apply(level);
        EXPECT_TRUE(refused(parse_level(set_file(level)), message));
        EXPECT_TRUE(refused(write_level(level), message));
    }
}

TEST(Set, NamesTheRecordAndTheTileOfABadField) {
    Level level = sample_level();
    level.tiles[1].tile.polygons[2].vertices[0] = 99;
    EXPECT_EQ(
        parse_level(set_file(level)).error().message,
        "record 1: tile (1, 0) layer 0: polygon 2: corner 0 vertex index is 99, but there are 8 vertices");
}

TEST(Set, EndsAtAZeroRefOrSize) {
    for (const int tile_count : {2, 3}) {
        for (const std::size_t zeroed : {0, 4}) {
            Buffer set = patched(set_file(sample_level()), tile_count_at, tile_count);
            const std::size_t end = set.size();
            set.resize(end + 8, std::byte{1});
            const auto level = parse_level(patched(set, end + zeroed, 0));
            ASSERT_TRUE(accepted(level));
            EXPECT_EQ(level->tiles.size(), 2U);
        }
    }
}

TEST(Set, IsRefusedIfAZeroRefWouldLoseTheTilesAfterIt) {
    const Buffer set = set_file(sample_level());
    const std::size_t second_record_at =
        set_file({.options = sample_level().options, .tiles = {sample_level().tiles[0]}}).size();
    EXPECT_TRUE(
        refused(parse_level(patched(set, second_record_at, 0)), "numTiles is 2, but record 1 has the ref 0"));
}

TEST(Set, IgnoresPaddingEvenIfItSpellsTheMagic) {
    const Buffer set = set_file(sample_level(), {1, {7, 64}});
    EXPECT_TRUE(accepted(parse_level(patched(set, first_record_at + 12, 0x444e4156))));
}

TEST(Set, TellsMangosRefsFromStockOnes) {
    Level level = sample_level();
    level.options.max_tiles = 4096;  // Enough for MaNGOS's slot 1 to pass as stock slot 2048.
    const auto mangos = parse_level(set_file(level, {.tile = {7, 64}, .mangos_refs = true}));
    ASSERT_TRUE(accepted(mangos));
    EXPECT_EQ(mangos->options.refs, (RefLayout{12, 21, 31}));

    level.tiles[0].ref = TileRef{16ULL << 48};
    level.tiles[1].ref = TileRef{16ULL << 48 | 1 << 20};
    const auto stock = parse_level(set_file(level, {1, {7, 64}}));
    ASSERT_TRUE(accepted(stock));
    EXPECT_EQ(stock->options.refs, (RefLayout{16, 28, 20}));
}

TEST(WriteLevel, GivesTheFreeSlotsToTilesWithoutARef) {
    Level level = sample_level(3);
    level.tiles[2].ref = TileRef{0x140};  // salt 5, slot 0
    const auto again = written_and_read(level);
    ASSERT_TRUE(accepted(again));
    EXPECT_EQ(refs_of(*again), (std::vector<std::uint64_t>{0x50, 0x60, 0x140}));
}

TEST(WriteLevel, KeepsNarrowRefsWhenMaxTilesUnderstatesTheTileBits) {
    Level level = sample_level();
    level.options.refs = {10, 8, 4};
    const auto again = written_and_read(level);
    ASSERT_TRUE(accepted(again));
    EXPECT_EQ(refs_of(*again), (std::vector<std::uint64_t>{0x1000, 0x1010}));
}

TEST(WriteLevel, RepacksWideRefsThatASetCannotImply) {
    Level level = sample_level(1);
    level.options.refs = {24, 20, 16};
    level.tiles[0].ref = TileRef{3ULL << 36 | 2 << 16};
    const auto again = written_and_read(level);
    ASSERT_TRUE(accepted(again));
    EXPECT_EQ(again->tiles[0].ref, TileRef{3ULL << 48 | 2 << 20});

    level.tiles[0].ref = TileRef{0x10001ULL << 36};
    EXPECT_TRUE(refused(write_level(level), "salt is 65537"));
    level.options.max_tiles = 0;
    EXPECT_TRUE(refused(write_level(level), "max tiles is 0"));
}

TEST(Flax, AnAssetGivesItsTilesAndNoPartOfItDoes) {
    using vicinity::samples::must;
    const Level town = vicinity::samples::read("town");
    std::vector<std::byte> chunk;
    io::detail::append(chunk, 1, town.options.tile_width, 3);
    for (const StoredTile& stored : std::span(town.tiles).first(3)) {
        const std::vector<std::byte> tile = must(write_tile(stored.tile, 32));
        io::detail::append(chunk, stored.tile.x, stored.tile.y, stored.tile.layer,
                           static_cast<int>(tile.size()));
        chunk.insert(chunk.end(), tile.begin(), tile.end());
    }
    std::vector<std::byte> asset;
    io::detail::append(asset, 0x46574643, 9, 0, 0, 0, 0, 1);
    asset.resize(176);
    io::detail::append(asset, 1, 462, static_cast<int>(chunk.size()));
    asset.resize(462);
    asset.insert(asset.end(), chunk.begin(), chunk.end());

    const Level level = must(parse_level(asset));
    EXPECT_EQ(level.format, "flax");
    EXPECT_EQ(level.options.tile_depth, town.options.tile_width);
    ASSERT_EQ(level.tiles.size(), 3U);
    EXPECT_EQ(must(write_tile(level.tiles[2].tile, 32)), must(write_tile(town.tiles[2].tile, 32)));
    for (std::size_t size = 0; size < asset.size(); ++size)
        EXPECT_FALSE(parse_level(std::span(asset).first(size))) << size;
    asset[470] = std::byte{2};
    EXPECT_TRUE(refused(parse_level(asset), "the count of tiles is 2"));
}

TEST(Lookalikes, AreToldWhatTheyAre) {
    EXPECT_TRUE(refused(parse_text(""), "empty"));
    EXPECT_TRUE(refused(parse_text("TEST\1\0\0\0"sv), "tile cache"));
    EXPECT_TRUE(refused(parse_text("PK\3\4 meta.json"), "A* Pathfinding"));
    EXPECT_TRUE(refused(parse_text("PK\3\4 level.bin"), "a zip archive"));
    EXPECT_TRUE(refused(parse_text(std::string("TESM\x0a") + std::string(143, '\0')), "Unvanquished"));
    EXPECT_TRUE(refused(parse_text(std::string("TESM\x05") + std::string(143, '\0')), "Titanfall"));
    EXPECT_TRUE(
        refused(parse_text(R"({"origin":[0,0,0],"tileWidth":8,"tileHeight":8,"links":[]})"), "navcat"));
    EXPECT_TRUE(refused(parse_text(std::string("CFWF\x09") + std::string(400, '\0')), "Flax"));
    EXPECT_TRUE(refused(parse_text("TSET\0\0\0\1"sv), "tile cache"));
    EXPECT_TRUE(refused(parse_text("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
    EXPECT_TRUE(refused(parse_text("v 0 0 0\n"), "OBJ"));
    EXPECT_TRUE(refused(parse_text("# exported\r\no floor\r\nv 0 0 0\r\n"), "OBJ"));
    EXPECT_TRUE(refused(parse_text("\xc1\x83\x2a\x9e"), "Unreal"));
    EXPECT_TRUE(refused(parse_text("\x1f\x8b\x08"), "Unpack"));
    EXPECT_TRUE(refused(parse_text("TEST NOTES"), "not a navmesh: it starts with 0x54 0x45"));
    EXPECT_TRUE(refused(parse_text("AAAABBBBCCCCDDDDEEEEFFFFGGG\n"), "not a navmesh"));  // as long as a .mmap
}

}  // namespace
}  // namespace vicinity::io::formats_test
