// The files that only the command opens, and how it takes what users type.

#include <sys/stat.h>
#include <zlib.h>

#include <limits>

#include "harness/targets/tile_cache/generate.hpp"
#include "tests/cli/command.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"

namespace vicinity::cli::files_test {
namespace {

using namespace io::writers;
using namespace std::string_literals;

class Files : public CommandTest {
protected:
    std::string gzipped(const std::string& name, const std::string& bytes, int times = 1) const {
        fs::create_directories((folder / name).parent_path());
        gzFile file = gzopen((folder / name).c_str(), "ab1");
        for (int i = 0; i < times; ++i) gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
        gzclose(file);
        return name;
    }

    static std::string text_of(const Buffer& bytes) {
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    const std::string set = text_of(set_file(sample_level()));
};

TEST_F(Files, GzipOpensAloneAndInAFolder) {
    gzipped("maps/whole.gz", set);
    gzipped("maps/joined.gz", set.substr(0, 50));
    gzipped("maps/joined.gz", set.substr(50));
    gzipped("maps/notes.tgz", "no navmesh");
    EXPECT_EQ(json(0, {"info", "maps/whole.gz"}).at("polygons"), 8);
    EXPECT_EQ(json(0, {"info", "maps"}).at("polygons"), 16);

    std::string packed = read("maps/whole.gz");
    expect_refusal({"info", write("short.gz", packed.substr(0, 60))},
                   "short.gz: its compressed data is cut short");
    packed[packed.size() - 6] ^= 1;
    expect_refusal({"info", write("bad.gz", packed)}, "bad.gz: its compressed data is damaged");
    expect_refusal({"info", "maps/notes.tgz"}, "inside the gzip: not a navmesh");
    expect_refusal({"info", gzipped("bomb.gz", std::string(1 << 20, '\0'), 130)},
                   "bomb.gz: it inflates to over");
}

TEST_F(Files, ADamagedGzipInAFolderIsABadFile) {
    write("maps/cut.bin.gz", read(gzipped("maps/whole.bin.gz", set)).substr(0, 12));
    gzipped("maps/notes.txt.gz", "no navmesh");
    const Json errors = json(2, {"audit", "--query", "neighbourhood", "maps"}).at("errors");
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_TRUE(contains(errors[0], "cut.bin.gz: its compressed data is cut short"));
}

TEST_F(Files, AServersMapTakesItsGzippedTiles) {
    gzipped("maps/000.mmap.gz", text_of(mmap_file(sample_level().options)));
    write("maps/0000000.mmtile", mmtile_file(sample_tile(0)));
    for (const int x : {0, 1})
        gzipped("maps/000000" + std::to_string(x) + ".mmtile.gz", text_of(mmtile_file(sample_tile(x))));
    EXPECT_EQ(json(0, {"info", "maps/000.mmap.gz"}).at("tiles"), 2);
    EXPECT_EQ(json(0, {"audit", "--query", "neighbourhood", "maps"}).at("maps").size(), 1U);
}

TEST_F(Files, EqEmusOpens) {
    std::string stream(2 * set.size(), '\0');
    uLongf length = stream.size();
    compress(reinterpret_cast<Bytef*>(stream.data()), &length, reinterpret_cast<const Bytef*>(&set[8]),
             set.size() - 8);
    const std::array<std::uint32_t, 3> header{2, static_cast<std::uint32_t>(length),
                                              static_cast<std::uint32_t>(set.size() - 8)};
    const std::string file = "EQNAVMESH" + std::string(reinterpret_cast<const char*>(header.data()), 12) +
                             stream.substr(0, length);

    const Json about = json(0, {"info", write("zone.nav", file)});
    EXPECT_EQ(about.at("format"), "eqemu");
    EXPECT_EQ(about.at("polygons"), 8);
    expect_refusal({"info", write("short.nav", file.substr(0, 40))}, "short.nav: EQEmu's file is cut short");
}

TEST_F(Files, ARecast4jSetMayHaveAnEmptyTile) {
    io::Level level = sample_level();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    level.tiles.push_back({{.x = 2, .bounds_min = {16, infinity, 0}, .bounds_max = {24, -infinity, 8}}});
    const std::string file = write("set", set_file(level, {0x8802, {0x8809, 64}}));
    EXPECT_EQ(json(0, {"info", file}).at("tiles"), 3);
    EXPECT_EQ(json(0, {"audit", "--query", "neighbourhood", file}).at("flaws"), Json::array());
}

#ifdef VICINITY_WITH_TILE_CACHE
const tile_cache::CellRows open_ground(6, "000000");
const tile_cache::CellRows two_islands{"000000", "000000", "......", "......", "000000", "000000"};

TEST_F(Files, ATileCacheIsBuiltAndLinked) {
    const std::string cache =
        tile_cache::tile_cache_file({open_ground, two_islands, tile_cache::CellRows(6, "......")});
    for (const std::string& file : {write("cache.bin", cache), gzipped("cache.gz", cache)}) {
        const Json about = json(0, {"info", file});
        EXPECT_EQ(about.at("format"), "tile-cache");
        EXPECT_EQ(about.at("tiles"), 2);
        EXPECT_EQ(about.at("bounds").at("max").at(0), 12);
        EXPECT_EQ(json(0, {"query", file, "--centre", "3,0,3", "--radius", "9"}).at("polygons").size(), 3U);
    }
}

TEST_F(Files, ADamagedTileCacheIsRefusedByName) {
    const std::string cache = tile_cache::tile_cache_file({open_ground});
    const auto expect_with = [&](std::size_t at, const std::string& bytes, const std::string& reason) {
        expect_refusal({"info", write("cache.bin", std::string(cache).replace(at, bytes.size(), bytes))},
                       reason);
    };
    expect_with(4, "\2", "cache.bin: the tile cache's version is 2");
    expect_with(8, "\2", "cut short at record 1");
    expect_with(56, "\0\0\0\0"s, "ch is 0");
    expect_with(100, "X", "tile cache record 0: its");
    expect_with(148, "\7", "tile (0, 0) layer 0: its cells are damaged");
    expect_with(cache.size() - 1, "\x0f", "cell (5, 5) is connected to one outside the layer");
    // The builder divides by zero on this.
    expect_refusal({"info", write("cache.bin", tile_cache::tile_cache_file({{"0"}}))},
                   "in building it, Detour crashed");
}

TEST_F(Files, ALayerThatTheBuilderGivesUpOnIsReported) {
    tile_cache::CellRows speckled(40, std::string(40, '.'));
    for (std::size_t i = 0; i < 400; ++i) speckled[i / 20 * 2][i % 20 * 2] = '0';
    const std::string file = write(
        "cache.bin", tile_cache::tile_cache_file({tile_cache::CellRows(40, std::string(40, '0')), speckled}));
    const Json about = json(2, {"info", file});
    EXPECT_EQ(about.at("tiles"), 1);
    EXPECT_TRUE(contains(about.at("errors").at(0),
                         "cache.bin: tile cache record 1: tile (1, 0) layer 0: DetourTileCache gives up"));
}
#endif

TEST_F(Files, RefsAreSplitAsTheUserSays) {
    write("000.mmap", mmap_file(sample_level().options));
    write("0000000.mmtile", mmtile_file(sample_tile(0)));
    write("0000001.mmtile", mmtile_file(sample_tile(1)));
    EXPECT_TRUE(contains(run(0, {"info", "000.mmap"}).out, "--refs 12/21/31"));
    for (const std::string& file : {"000.mmap"s, write("set", set)}) {
        const Words split{file, "--refs", "12/21/31"};
        EXPECT_EQ(json(0, Words{"info"} + split).at("refs"), (Json{12, 21, 31}));
        EXPECT_EQ(column(json(0, Words{"query", "--centre", "10,0,4", "--radius", "0"} + split), "ref"),
                  Words{std::to_string((1ULL << 52) + (1ULL << 31))});
        EXPECT_TRUE(contains(run(0, Words{"audit", "--query", "neighbourhood"} + split).out,
                             "12 salt, 21 tile, 31 polygon"));
        run(0, Words{"audit", "--query", "neighbourhood", "--report", "report"} + split);
        EXPECT_TRUE(contains(read("report/index.html"), R"( --refs 12/21/31","isLog")"));
    }
    expect_refusal({"info", "set", "--refs", "12/21"}, "SALT/TILE/POLYGON");
    expect_refusal({"info", "set", "--refs", "12/21/1"},
                   "set: with --refs, tile (0, 0) layer 0: polyCount is 4");
}

TEST_F(Files, ArgumentsMayBeTypedAsPeopleDo) {
    const Words query{"query", write("set", set), "--radius", "1"};
    const Json plain = json(0, query + Words{"--centre", "7,0,1"});
    for (const char* centre : {"7 0 1", "(7.0, 0.0, 1.0)", " [7,  0, 1] "})
        EXPECT_EQ(json(0, query + Words{"--centre", centre, "--subject", "Vicinity"}), plain) << centre;
    run(0,
        {"audit", "--query", "neighbourhood", "set", "--accept", "false-overlap, missing-link ,Lost-Step"});
    expect_refusal({"audit", "--query", "neighbourhood", "set", "--radius", "7,2"}, "has a comma");
    expect_refusal(query + Words{"--centre", "7,5 0 1,5"}, "--centre");
}

TEST_F(Files, ReplayDoesNotWaitOnAPipeInAFolder) {
    write("cases/one", "\x89V\1\0"s);
    ASSERT_EQ(mkfifo((folder / "cases/pipe").c_str(), 0600), 0);
    const Json report = json(2, {"replay", "cases"});
    EXPECT_EQ(report.at("cases"), 1);
    EXPECT_TRUE(contains(report.at("errors").at(0), "pipe: not a regular file"));
}

}  // namespace
}  // namespace vicinity::cli::files_test
