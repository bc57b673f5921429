#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include "harness/oracle/reference_search.hpp"
#include "harness/targets/hash/hash.hpp"
#include "harness/targets/node_pool/oracle.hpp"

namespace vicinity::oracle::models_test {
namespace {

using model::Outcome;
using node_pool::PoolModel;
using namespace hash;
using Polygons = std::vector<model::Found>;
using Outcomes = std::vector<Outcome>;

model::Outline square(float x) {
    return {{x, 0, 0}, {x, 0, 1}, {x + 1, 0, 1}, {x + 1, 0, 0}};
}

Outcomes outcomes(const model::Trace& trace) {
    Outcomes all;
    for (const model::Visit& visit : trace.visits) all.push_back(visit.outcome);
    return all;
}

/// A row 1, 2, 4, with 3 lying over 2, and 5 an off-mesh connection from 1 to 4.
struct OracleSearch : testing::Test {
    model::Graph graph{{{1, square(0), 1, false, {{5, 0xff}, {2, 2}, {3, 2}}},
                        {2, square(1), 2, false, {{1, 0}, {3, 1}, {4, 2}}},
                        {3, square(1), 1, false, {{1, 0}}},
                        {4, square(2), 1, false, {{2, 0}}},
                        {5, {{0, 0, 0}, {3, 0, 0}}, 1, true, {{4, 1, 0xff, 0, 255, {3, 0, 0}}, {1, 0}}}}};
    ReferenceSearch search{graph, 0.01F};
    model::Question query{1, {0.5F, 0, 0.5F}, 1.5F};
};

TEST_F(OracleSearch, GivesAReasonForEveryLink) {
    using enum Outcome;
    const model::Trace trace = search.run(query);
    EXPECT_EQ(trace.answer, (model::Answer{{{1, 0}, {2, 1}, {4, 2}}}));
    ASSERT_EQ(outcomes(trace), (Outcomes{off_mesh, accepted, overlaps, closed, closed, accepted, closed}));
    EXPECT_EQ(trace.visits[2].under, 2U);
    EXPECT_EQ(search.run(query).answer, trace.answer);
    EXPECT_TRUE(search.overlap(graph.nodes[1], graph.nodes[2]));
    EXPECT_FALSE(search.overlap(graph.nodes[0], graph.nodes[1]));
}

TEST_F(OracleSearch, HeedsRadiusAndFilter) {
    query.radius = 1.4F;
    EXPECT_EQ(outcomes(search.run(query)).back(), Outcome::too_far);
    query.exclude = 2;
    EXPECT_EQ(search.run(query).answer.found, (Polygons{{1, 0}, {3, 1}}));
    query.include = 0;
    EXPECT_EQ(search.run(query).answer.found, (Polygons{{1, 0}}));
}

TEST_F(OracleSearch, OnlyAnAcceptedPolygonNeedsRoom) {
    query.max_results = 2;
    EXPECT_EQ(search.run(query).visits.back().target, 4U);
    EXPECT_EQ(search.run(query).answer, (model::Answer{{{1, 0}, {2, 1}}, false, true}));
    query.max_results = 0;
    EXPECT_EQ(search.run(query).answer, (model::Answer{.buffer_too_small = true}));
}

TEST_F(OracleSearch, ADroppedPolygonKeepsItsNode) {
    query.max_nodes = 3;
    EXPECT_EQ(search.run(query).answer, (model::Answer{{{1, 0}, {2, 1}}, false, false, true}));
    query.max_nodes = 4;
    EXPECT_FALSE(search.run(query).answer.out_of_nodes);
}

TEST_F(OracleSearch, LeavesAnOffMeshStartByItsLandings) {
    EXPECT_EQ(search.run({5, {3, 0, 0}, -0.0F}).answer.found, (Polygons{{5, 0}, {4, 5}}));
}

TEST_F(OracleSearch, RefusesInvalidQueries) {
    for (const model::Question& bad :
         {model::Question{9}, {1, {0, NAN, 0}}, {1, {}, -1}, {1, {}, INFINITY}}) {
        EXPECT_EQ(search.run(bad).answer, (model::Answer{.invalid_param = true}));
    }
}

TEST(OracleLongSearch, FindsAnOverlapWithAnyEarlierPolygon) {
    constexpr model::Ref length = 10000;
    model::Graph row;
    for (model::Ref ref = 1; ref <= length; ++ref) {
        row.nodes.push_back({ref, square(static_cast<float>(ref)), 1, false, {{ref + 1, 2}}});
    }
    row.nodes.push_back({length + 1, square(77.5F), 1});
    const model::Trace trace = ReferenceSearch(row, 0.01F).run({1, {}, 1e6F});
    EXPECT_EQ(trace.answer.found.size(), length);
    EXPECT_EQ(trace.visits.back().under, 77U);
}

TEST(OraclePool, KeepsOldKeysWhenFull) {
    PoolModel pool(3);
    EXPECT_EQ(pool.get(7, 2), 1U);
    EXPECT_EQ(pool.get(8, 0), 2U);
    EXPECT_EQ(pool.get(7, 0), 3U);
    EXPECT_EQ(pool.get(9, 0), 0U);
    EXPECT_EQ(pool.get(7, 2), 1U);
    EXPECT_EQ(pool.find_all(7), (std::vector<std::uint32_t>{3, 1}));
    pool.clear();
    EXPECT_EQ(pool.find(7, 2), 0U);
}

TEST(OraclePool, KnowsTheShapesThatFit) {
    EXPECT_TRUE(PoolModel::possible(65535, 1U << 24));
    EXPECT_FALSE(PoolModel::possible(65536, 1));
    EXPECT_FALSE(PoolModel::possible(0, 1));
    EXPECT_FALSE(PoolModel::possible(1, 3));
    EXPECT_FALSE(PoolModel::possible(1, 1U << 25));
}

std::uint32_t identity(std::uint64_t value) {
    return static_cast<std::uint32_t>(value);
}

TEST(OracleHash, GivesTheKnownAnswers) {
    EXPECT_EQ(wang32(0), 0x4636b9c9U);
    EXPECT_EQ(wang32(1), 0x62baf5a0U);
    EXPECT_EQ(wang32(0x400000), 0x45c9c876U);
    EXPECT_EQ(wang32(0xffffffff), 0xdc8b039aU);
    EXPECT_EQ(wang64(0) & 0xffffffff, 0x2aeaa2abU);
    EXPECT_EQ(wang64(1) & 0xffffffff, 0x15515fbcU);
    EXPECT_EQ(wang64(1ULL << 48) & 0xffffffff, 0x63ff7795U);
}

TEST(OracleMeter, ReadsTheIdentityAsWhollyBiased) {
    const Avalanche measured = measure_avalanche(identity, 32, 100, 1);
    EXPECT_EQ(measured.flips[11][11], 1);
    EXPECT_EQ(measured.least_cell, 0);
    EXPECT_EQ(measured.mean, 1.0 / 32);
    EXPECT_EQ(measured.bias, 1000);
    EXPECT_EQ(measured.share_quarter_to_half, 0);
}

TEST(OracleMeter, ReadsLowbias32AsItsBiasPlusNoise) {
    constexpr std::uint32_t samples = 1U << 16;
    const Avalanche measured = measure_avalanche(lowbias32, 32, samples, 1);
    EXPECT_NEAR(measured.bias, std::hypot(0.17353355999581582, 1000 / std::sqrt(samples)), 0.3);
    EXPECT_NEAR(measured.least_row, 0.5, 0.002);
    EXPECT_NEAR(measured.greatest_row, 0.5, 0.002);
    EXPECT_NEAR(measure_avalanche(wang32, 32, samples, 1).bias, 107.9, 1);
}

TEST(OracleMeter, SeesKeysPileUp) {
    std::vector<std::uint64_t> keys(1024);
    std::iota(keys.begin(), keys.end(), 0);
    EXPECT_EQ(measure_load(identity, keys, 1024).collision_ratio, 0);
    for (std::uint64_t& key : keys) key <<= 10;
    EXPECT_EQ(measure_load(identity, keys, 256).longest, 1024U);
    EXPECT_EQ(measure_load(identity, keys, 256).collision_ratio, 256);
    EXPECT_NEAR(measure_load(lowbias32, keys, 256).collision_ratio, 1, 0.1);
}

}  // namespace
}  // namespace vicinity::oracle::models_test
