// Laws of the ref hash.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <numeric>

#include "harness/check/world_run.hpp"
#include "harness/targets/hash/hash.hpp"
#include "props/engine.hpp"
#include "vicinity/core/mesh/mesh_state.hpp"

namespace vicinity::props::hash_test {
namespace {

constexpr const char* hash_is_hidden = "this subject shows only part of its hash";

bool shows_whole_hash(const subjects::Subject& subject) {
    return subject.has_width(32) && subject.has_width(64) && subject.hash(0, 32).visible == ~0U;
}

hash::Hash hash_of(const subjects::Subject& subject, unsigned ref_bits) {
    return [&subject, ref_bits](std::uint64_t value) { return subject.hash(value, ref_bits).hash; };
}

/// Of the library's own hash, which alone has an inverse.
void expect_law_of_values(const char* name, const std::function<bool(std::uint64_t, std::uint64_t)>& holds) {
    expect_law_of_drawn(2000, subjects::subject_named("vicinity"), [&](model::Case& drawn) {
        const std::vector values{*rc::gen::arbitrary<std::uint64_t>(), *rc::gen::arbitrary<std::uint64_t>()};
        drawn = {"hash", model::HashCase{values}};
        check::require(holds(values[0], values[1]), name, "the law to hold of the two values", "a breach");
    });
}

TEST(Hash, IsUndoneByItsInverse) {
    expect_law_of_values("hash-inverse", [](std::uint64_t wide, std::uint64_t other) {
        const auto narrow = static_cast<std::uint32_t>(other);
        return unmix64(mix64(wide)) == wide && mix64(unmix64(wide)) == wide &&
               unmix32(hash_ref(narrow)) == narrow && hash_ref(unmix32(narrow)) == narrow;
    });
}

TEST(Hash, IsWangsMix) {
    expect_law_of_values("hash-value", [](std::uint64_t wide, std::uint64_t other) {
        const auto narrow = static_cast<std::uint32_t>(other);
        return hash_ref(wide) == static_cast<std::uint32_t>(hash::wang64(wide)) &&
               hash_ref(narrow) == hash::wang32(narrow);
    });
}

// Any other would give the same answers, and only slow every query.
TEST(Hash, ThatAPolygonKeepsIsThatOfItsRef) {
    const subjects::Subject& subject = subjects::subject_named("vicinity");
    int polygons = 0;
    expect_law("neighbourhood", 100, subject, [&](const model::Case& tried) {
        const auto& world = std::get<model::WorldCase>(tried.body);
        check::Run unjudged{subject};
        check::WorldRun run(world, unjudged);
        for (const model::Step& step : world.steps) run.change(step);
        const Mesh& mesh = *run.world().own_mesh();
        for (const model::Node& node : run.world().graph().nodes) {
            const std::uint32_t kept =
                detail::hash_ref(detail::MeshState::of(mesh).slots.find(PolyRef{node.ref}));
            const auto right = static_cast<std::uint32_t>(hash::wang(node.ref, mesh.options().refs.width()));
            check::require(kept == right, "hash-stored", std::to_string(right), std::to_string(kept));
            ++polygons;
        }
    });
    EXPECT_GT(polygons, 100);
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
    const hash::Avalanche measured =
        hash::measure_avalanche(hash_of(subject, ref_bits), ref_bits, 1U << 16, 1);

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

// Detour's hash is local to it, but its pool shows the low 16 bits.
TEST(Hash, AvalanchesOnAverageInTheBitsThatASubjectShows) {
    for (const Trial& trial : trials_of("hash")) {
        if (hash::has_other_hash(trial.subject))
            GTEST_SKIP() << "a fork's own hash is held to its spread alone";
        const unsigned ref_bits = trial.subject.has_width(32) ? 32 : 64;
        const int shown = std::popcount(trial.subject.hash(0, ref_bits).visible);
        for (const std::vector<double>& row :
             hash::measure_avalanche(hash_of(trial.subject, ref_bits), ref_bits, 1U << 10, 1).flips)
            EXPECT_NEAR(std::accumulate(row.begin(), row.begin() + shown, 0.0) / shown, 0.5, 0.06)
                << "FINDING hash-avalanche";
    }
}

TEST(Hash, SpreadsRealRefsOverBuckets) {
    const subjects::Subject& subject = chosen_trial().subject;
    if (!shows_whole_hash(subject)) GTEST_SKIP() << hash_is_hidden;
    for (const unsigned ref_bits : {32U, 64U}) {
        for (const hash::RefPattern& pattern : hash::ref_patterns(ref_bits)) {
            SCOPED_TRACE("\nFINDING hash-load\n" + pattern.name + " at " + std::to_string(ref_bits) +
                         " bits");
            const hash::BucketLoad load =
                hash::measure_load(hash_of(subject, ref_bits), pattern.refs, pattern.buckets);
            // A random function has a ratio of 1, and with 4 keys a bucket hardly ever a chain past 16.
            EXPECT_LE(load.collision_ratio, 1.25);
            EXPECT_LE(load.longest, 16U);
        }
    }
}

}  // namespace
}  // namespace vicinity::props::hash_test
