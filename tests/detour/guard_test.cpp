// The guard from end to end: Detour gets the very bytes that it accepted.

#include <gtest/gtest.h>

#include <random>

#include "harness/subjects/detour_mesh.hpp"
#include "harness/targets/mesh_file/guard.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"

namespace vicinity::mesh_file::guard_test {
namespace {

using namespace io::writers;

const TileStyle style{.ref_bits = subjects::DetourMesh::ref_bits};

std::size_t tiles_taken_from(const Buffer& file) {
    return hand_over_guarded_tiles(file, subjects::subject_named("detour"));
}

TEST(GuardedTiles, AreFoundInEveryWrapper) {
    EXPECT_EQ(tiles_taken_from(tile_file(sample_tile(), style)), 1U);
    EXPECT_EQ(tiles_taken_from(set_file(sample_level(3), {.tile = style})), 3U);
}

TEST(GuardedTiles, AreSafeInDetourWhicheverByteIsDamaged) {
    const Buffer whole = set_file(sample_level(2), {.tile = style});
    std::mt19937 random(1);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        for (const auto value : {0U, 1U, 0x7fU, 0x80U, 0xffU, static_cast<unsigned>(random())}) {
            Buffer damaged = whole;
            damaged[at] = static_cast<std::byte>(value);
            ASSERT_NO_THROW(refused += 2 - tiles_taken_from(damaged)) << "byte " << at << " as " << value;
        }
    }
    // Both outcomes must be common, or this shows nothing.
    EXPECT_GT(refused, whole.size() / 2);
    EXPECT_LT(refused, 5 * whole.size());
}

}  // namespace
}  // namespace vicinity::mesh_file::guard_test
