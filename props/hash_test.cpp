// How well the ref hash mixes.

#include <gtest/gtest.h>

#include "props/engine.hpp"
#include "vicinity/parts/hash/oracle.hpp"
#include "vicinity/parts/hash/ref_patterns.hpp"

namespace vicinity::props {
namespace {

constexpr const char* hash_is_hidden = "this subject shows only part of its hash";

bool shows_whole_hash(const subjects::Subject& subject) {
    return subject.has_width(32) && subject.has_width(64) && subject.hash(0, 32).visible == ~0U;
}

oracle::Hash hash_of(const subjects::Subject& subject, unsigned ref_bits) {
    return [&subject, ref_bits](std::uint64_t value) { return subject.hash(value, ref_bits).hash; };
}

struct Profile {
    double mean;
    double least_row;
    double greatest_row;
    double least_cell;
    double greatest_cell;
    double bias;
};

void expect_avalanche(unsigned ref_bits, const Profile& pinned) {
    const subjects::Subject& subject = chosen_trial().subject;
    if (!shows_whole_hash(subject)) GTEST_SKIP() << hash_is_hidden;
    SCOPED_TRACE("\nFINDING hash-avalanche");
    // At 2^16 samples a cell's standard error is 0.002, and that of a mean over 32 cells is far less.
    const oracle::Avalanche measured =
        oracle::measure_avalanche(hash_of(subject, ref_bits), ref_bits, 1U << 16, 1);

    EXPECT_GE(measured.least_row, 0.25);
    EXPECT_NEAR(measured.least_row, 0.5, 0.06);
    EXPECT_NEAR(measured.greatest_row, 0.5, 0.06);

    EXPECT_NEAR(measured.mean, pinned.mean, 0.001);
    EXPECT_NEAR(measured.least_row, pinned.least_row, 0.002);
    EXPECT_NEAR(measured.greatest_row, pinned.greatest_row, 0.002);
    EXPECT_NEAR(measured.least_cell, pinned.least_cell, 0.008);
    EXPECT_NEAR(measured.greatest_cell, pinned.greatest_cell, 0.008);
    EXPECT_NEAR(measured.bias, pinned.bias, 1.0);
}

TEST(Hash, AvalanchesOnAverageAt32Bits) {
    expect_avalanche(32, {0.507, 0.488, 0.537, 0.361, 0.764, 107.9});
}

TEST(Hash, AvalanchesOnAverageAt64Bits) {
    expect_avalanche(64, {0.505, 0.499, 0.548, 0.373, 0.633, 35.0});
}

TEST(Hash, SpreadsRealRefsOverBuckets) {
    const subjects::Subject& subject = chosen_trial().subject;
    if (!shows_whole_hash(subject)) GTEST_SKIP() << hash_is_hidden;
    for (const unsigned ref_bits : {32U, 64U}) {
        for (const parts::RefPattern& pattern : parts::ref_patterns(ref_bits)) {
            SCOPED_TRACE("\nFINDING hash-load\n" + pattern.name + " at " + std::to_string(ref_bits) +
                         " bits");
            const oracle::BucketLoad load =
                oracle::measure_load(hash_of(subject, ref_bits), pattern.refs, pattern.buckets);
            // A random function has a ratio of 1, and with 4 keys a bucket hardly ever a chain past 16.
            EXPECT_LE(load.collision_ratio, 1.25);
            EXPECT_LE(load.longest, 16U);
        }
    }
}

}  // namespace
}  // namespace vicinity::props
