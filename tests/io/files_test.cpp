// Files and folders on disk.

#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <random>

#ifdef __linux__
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "tests/io/refusal.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"
#include "vicinity/io/detail/file.hpp"
#include "vicinity/io/level.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::io::files_test {
namespace {

namespace fs = std::filesystem;
using namespace writers;
using detail::read_file;
using detail::write_file;
using Names = std::vector<std::string>;

class Files : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(fs::create_directory(folder)); }
    void TearDown() override { fs::remove_all(folder); }

    fs::path put(const std::string& name, std::string_view text) const {
        std::ofstream(folder / name, std::ios::binary) << text;
        return folder / name;
    }
    fs::path put(const std::string& name, const Buffer& bytes) const {
        return put(name, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    fs::path put_map(const std::string& name) const { return put(name, mmap_file(sample_level().options)); }
    fs::path put_tile(const std::string& name, std::int32_t x) const {
        return put(name, mmtile_file(sample_tile(x)));
    }

    std::string contents(const std::string& name) const {
        const auto text = read_file(folder / name, 1 << 20);
        return text ? *text : text.error().message;
    }
    Names listed() const {
        const auto paths = list_levels(folder);
        if (!paths) return {paths.error().message};
        Names names;
        for (const fs::path& path : *paths) names.push_back(path.lexically_relative(folder).string());
        return names;
    }
    std::ptrdiff_t entry_count() const { return std::distance(fs::directory_iterator(folder), {}); }

    const fs::path folder =
        fs::temp_directory_path() / ("vicinity io " + std::to_string(std::random_device()()));
};

TEST_F(Files, AreToldByContentAndNamedInMessages) {
    const fs::path set = put("level.obj", set_file(sample_level()));
    const auto level = read_level(set);
    ASSERT_TRUE(accepted(level));
    EXPECT_EQ(level->name, set.string());
    EXPECT_EQ(level->format, "mset");
    EXPECT_EQ(*list_levels(set), std::vector{set});

    for (const fs::path& bad : {put("level.bin", "v 0 0 0\n"), folder / "missing", folder}) {
        const auto refusal = read_level(bad);
        EXPECT_TRUE(refusal.error().message.starts_with(bad.string() + ": ")) << refusal.error().message;
    }
    EXPECT_TRUE(refused(list_levels(folder / "missing"), "missing: cannot read"));
}

TEST_F(Files, AMapBringsItsOwnTilesAndNoOthers) {
    const fs::path short_name = put_map("001.mmap");
    const fs::path long_name = put_map("0012.mmap");
    put_tile("0013232.mmtile", 1);
    put_tile("0012000.MMTILE", 2);
    put_tile("0013233.renamed", 3);
    put("0013234.txt", "notes");
    put_tile("0012_31_32.mmtile", 4);
    put_tile("00123233.mmtile", 5);

    for (const auto& [path, expected] : {std::pair{short_name, std::vector{2, 1, 3}}, {long_name, {5, 4}}}) {
        const auto level = read_level(path);
        ASSERT_TRUE(accepted(level));
        std::vector<int> places;
        for (const StoredTile& stored : level->tiles) places.push_back(stored.tile.x);
        EXPECT_EQ(places, expected);
        EXPECT_TRUE(level->skipped.empty());
    }
    EXPECT_EQ(listed(), (Names{"001.mmap", "0012.mmap"}));
}

TEST_F(Files, AMapHasRoomForMoreTilesThanItsMaxTiles) {
    for (int x = 0; x < 6; ++x) put_tile("000000" + std::to_string(x) + ".mmtile", x);
    const auto level = read_level(put_map("000.mmap"));
    ASSERT_TRUE(accepted(level));
    EXPECT_EQ(level->tiles.size(), 6U);
    EXPECT_EQ(level->options.max_tiles, 6U);
}

TEST_F(Files, AMapReportsBadTilesAndCarriesOn) {
    put_tile("0000000.mmtile", 0);
    put_tile("0000001.mmtile", 0);
    fs::resize_file(put_tile("0000002.mmtile", 2), 200);
    put("0000003.mmtile", "");
    put("0000004.mmtile", "version https://git-lfs.github.com/spec/v1\n");
    put("0000005.mmtile", set_file(sample_level()));
    fs::create_symlink("nowhere", folder / "0000006.mmtile");
    put_tile("0000007.mmtile", 7);

    const auto level = read_level(put_map("000.mmap"));
    ASSERT_TRUE(accepted(level));
    EXPECT_EQ(level->tiles.size(), 2U);
    const Names expected{"0000001.mmtile: tile (0, 0) layer 0: another tile",
                         "0000002.mmtile: the header's tile size is",
                         "0000003.mmtile: the file is cut short",
                         "0000004.mmtile: this is a Git LFS pointer",
                         "0000005.mmtile: the magic is",
                         "0000006.mmtile: cannot read"};
    ASSERT_EQ(level->skipped.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(refused(level->skipped[i], expected[i]));
}

TEST_F(Files, AFolderListsMapsStraysAndDamage) {
    put_map("000.mmap");
    put_tile("0003232.mmtile", 0);
    put("0003233.mmtile", "damaged, and reported by its map");
    put("001.mmap", "damaged");
    put_tile("0013232.mmtile", 0);
    put_tile("0023232.mmtile", 0);
    put("0033232.mmtile", "damaged, and without a map");
    put_tile("go0001.mmtile", 0);
    put("level", set_file(sample_level()));
    put("readme.txt", "not a navmesh");
    fs::create_directory(folder / "older");
    EXPECT_EQ(listed(), (Names{"000.mmap", "001.mmap", "0013232.mmtile", "0023232.mmtile", "0033232.mmtile",
                               "go0001.mmtile", "level"}));
}

TEST_F(Files, AFolderListsWhatIsNamedLikeItsLevels) {
    put("good.navmesh", set_file(sample_level()));
    put("pointer.navmesh", "version https://git-lfs.github.com/spec/v1\n");
    put("empty.navmesh", "");
    put("notes.txt", "not a navmesh");
    EXPECT_EQ(listed(), (Names{"empty.navmesh", "good.navmesh", "pointer.navmesh"}));
}

TEST_F(Files, AFolderWithoutANavmeshIsAnError) {
    EXPECT_TRUE(refused(list_levels(folder), "no navmesh in this folder"));
    put("level.bin", "version https://git-lfs.github.com/spec/v1\n");
    EXPECT_TRUE(refused(list_levels(folder), "level.bin: this is a Git LFS pointer"));
}

// These files are sparse: they take no space, and reading them through would take seconds.
TEST_F(Files, PastTheLimitsAreRefusedUnread) {
    const fs::path set = put("huge.bin", set_file(sample_level()));
    fs::resize_file(set, 1ULL << 31);
    EXPECT_TRUE(refused(read_level(set), "limit of 2147483647 bytes"));

    const fs::path other = put("film.bin", "RIFF");
    fs::resize_file(other, 1ULL << 31);
    EXPECT_TRUE(refused(read_level(other), "not a navmesh"));

    for (const char* name : {"0000000.mmtile", "0000001.mmtile", "0000002.mmtile"}) {
        fs::resize_file(put_tile(name, 0), 3ULL << 29);
    }
    EXPECT_TRUE(refused(read_level(put_map("000.mmap")), "limit of 4294967296"));
}

TEST_F(Files, AreReadUpToTheCallersLimit) {
    for (const std::size_t size : {1, 16384, 50000}) {
        const std::string text(size, 'x');
        const fs::path path = put("text", text);
        EXPECT_EQ(contents("text"), text);
        EXPECT_TRUE(accepted(read_file(path, size)));
        EXPECT_TRUE(refused(read_file(path, size - 1), "longer than the limit"));
    }
    EXPECT_TRUE(refused(read_file(folder, 100), "cannot read"));
}

TEST_F(Files, AreReplacedWholeKeepingTheirPermissions) {
    const fs::path path = put("out", "old and longer");
    fs::permissions(path, fs::perms::owner_all);
    EXPECT_TRUE(accepted(write_file(path, "new")));
    EXPECT_EQ(contents("out"), "new");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
    EXPECT_TRUE(accepted(write_file(path, {})));
    EXPECT_EQ(contents("out"), "");
    EXPECT_EQ(entry_count(), 1);

    EXPECT_TRUE(refused(write_file(folder / "missing" / "out", "new"), "out: cannot write"));
    EXPECT_TRUE(refused(write_file(folder, "new"), "cannot write"));
}

TEST_F(Files, AreWrittenThroughSymlinks) {
    fs::create_symlink("target", folder / "link");
    for (const char* text : {"created", "replaced"}) {
        EXPECT_TRUE(accepted(write_file(folder / "link", text)));
        EXPECT_EQ(contents("target"), text);
        EXPECT_TRUE(fs::is_symlink(folder / "link"));
    }
    fs::create_symlink("loop", folder / "loop");
    EXPECT_TRUE(refused(write_file(folder / "loop", "text"), "cannot write"));
}

#ifdef __linux__
TEST_F(Files, StayAsTheyWereWhenTheDiskFills) {
    const fs::path path = put("out", "old");
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const rlimit small{4, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
    const auto on_closing = write_file(path, "fits the buffer");
    const auto on_writing = write_file(path, std::string(1 << 20, 'x'));
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);

    EXPECT_TRUE(refused(on_closing, "cannot write"));
    EXPECT_TRUE(refused(on_writing, "cannot write"));
    EXPECT_EQ(contents("out"), "old");
    EXPECT_EQ(entry_count(), 1);
}

TEST_F(Files, PipesAndDescriptorsAreWrittenInPlace) {
    const fs::path pipe = folder / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const int pipe_end = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
    const int held = open(put("redirected", "").c_str(), O_RDONLY);
    EXPECT_TRUE(accepted(write_file(pipe, "text")));
    EXPECT_TRUE(accepted(write_file("/proc/self/fd/" + std::to_string(held), "text")));
    for (const int descriptor : {pipe_end, held}) {
        std::array<char, 8> received{};
        EXPECT_EQ(read(descriptor, received.data(), received.size()), 4);
        close(descriptor);
    }
    EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(Files, AMapDoesNotWaitOnAPipe) {
    ASSERT_EQ(mkfifo((folder / "0000000.mmtile").c_str(), 0600), 0);
    const auto level = read_level(put_map("000.mmap"));
    ASSERT_TRUE(accepted(level));
    ASSERT_EQ(level->skipped.size(), 1U);
    EXPECT_TRUE(refused(level->skipped[0], "not a regular file"));
}
#endif

}  // namespace
}  // namespace vicinity::io::files_test
