// The hash, the pool and the overlap test.

#include <gtest/gtest.h>

#include <algorithm>

#include "props/engine.hpp"
#include "vicinity/check/ref_patterns.hpp"
#include "vicinity/oracle/geometry.hpp"
#include "vicinity/oracle/hash_meter.hpp"

namespace vicinity::props {
namespace {

using scene::Target;

constexpr const char* hash_is_hidden = "this subject shows only part of its hash";
constexpr const char* overlap_is_stock = "stock Detour's overlap test does not keep this rule";

bool shows_whole_hash(const check::Subject& subject) {
    return subject.has_width(32) && subject.has_width(64) && subject.hash(0, 32).visible == ~0U;
}

oracle::Hash hash_of(const check::Subject& subject, unsigned ref_bits) {
    return [&subject, ref_bits](std::uint64_t value) { return subject.hash(value, ref_bits).hash; };
}

TEST(Hash, MatchesTheOracleAndInvertsBothWays) {
    const Trial trial = chosen_trial();
    expect_passes(Target::hash, shows_whole_hash(trial.subject) ? 5000 : 50, trial);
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
    const check::Subject& subject = chosen_trial().subject;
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
    const check::Subject& subject = chosen_trial().subject;
    if (!shows_whole_hash(subject)) GTEST_SKIP() << hash_is_hidden;
    for (const unsigned ref_bits : {32U, 64U}) {
        for (const check::RefPattern& pattern : check::ref_patterns(ref_bits)) {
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

TEST(Pool, FollowsItsModelAsAStateMachine) {
    expect_pool_follows_model(300, chosen_trial().subject);
}

TEST(Pool, FollowsItsModelOnGeneratedCases) {
    expect_passes(Target::node_pool, 2000, chosen_trial());
}

TEST(Overlap, MatchesTheOracle) {
    expect_passes(Target::overlap, 20000, chosen_trial());
}

void expect_answer(const check::Subject& subject, const scene::OverlapCase& pair, bool expected,
                   const char* check, const std::string& how) {
    const auto word = [](bool overlap) { return overlap ? "they overlap" : "they are apart"; };
    for (const bool actual : subject.overlap(pair.a, pair.b, pair.tolerance)) {
        if (actual != expected)
            check::stop(check, how + "\nexpected: " + word(expected) + "\ncame:     " + word(actual));
    }
}

TEST(Overlap, WithNoToleranceMatchesRelate) {
    const check::Subject& subject = chosen_trial().subject;
    if (subject.traits().stock_search) GTEST_SKIP() << overlap_is_stock;
    expect_law(Target::overlap, 3000, subject, [&](const scene::Case& tried) {
        const auto& pair = std::get<scene::OverlapCase>(tried.body);
        expect_answer(subject, {pair.a, pair.b, 0}, oracle::interiors_meet(pair.a, pair.b), "overlap-relate",
                      "two polygons at tolerance 0");
    });
}

TEST(Overlap, IgnoresOrderWindingFirstCornerAndHeight) {
    const check::Subject& subject = chosen_trial().subject;
    if (subject.traits().stock_search) GTEST_SKIP() << overlap_is_stock;
    expect_law(Target::overlap, 5000, subject, [&](const scene::Case& tried) {
        auto pair = std::get<scene::OverlapCase>(tried.body);
        const bool first = subject.overlap(pair.a, pair.b, pair.tolerance).front();
        for (int side = 0; side < 2; ++side) {
            std::swap(pair.a, pair.b);
            expect_answer(subject, pair, first, "overlap-symmetry", "the polygons swapped");
            std::reverse(pair.a.begin(), pair.a.end());
            expect_answer(subject, pair, first, "overlap-winding", "one polygon wound the other way");
            for (std::size_t turn = 1; turn < pair.a.size(); ++turn) {
                std::rotate(pair.a.begin(), pair.a.begin() + 1, pair.a.end());
                expect_answer(subject, pair, first, "overlap-first-corner", "one started at another corner");
            }
            for (scene::Point& corner : pair.a) corner.y = 1000 - corner.z;
            expect_answer(subject, pair, first, "overlap-height", "one polygon lifted and tilted");
        }
    });
}

}  // namespace
}  // namespace vicinity::props
