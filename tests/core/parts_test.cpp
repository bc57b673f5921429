// Known answers and edge cases of the hash, the node pool and the overlap test.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "vicinity/core/classic.hpp"
#include "vicinity/core/hash.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/overlap.hpp"

namespace vicinity::parts_test {
namespace {

TEST(RefHash, GivesTheKnownAnswers) {
    for (const auto& [ref, hash] : {std::pair{0U, 0x4636b9c9U},
                                    {1U, 0x62baf5a0U},
                                    {0x400000U, 0x45c9c876U},
                                    {0xffffffffU, 0xdc8b039aU}}) {
        EXPECT_EQ(hash_ref(ref), hash);
        EXPECT_EQ(unmix32(hash), ref);
    }
    for (const auto& [ref, hash] : {std::pair<std::uint64_t, std::uint32_t>{0, 0x2aeaa2abU},
                                    {1, 0x15515fbcU},
                                    {std::uint64_t{1} << 48, 0x63ff7795U}}) {
        EXPECT_EQ(hash_ref(ref), hash);
        EXPECT_EQ(unmix64(mix64(ref)), ref);
    }
    static_assert(unmix32(mix32(7)) == 7 && mix64(unmix64(7)) == 7);
}

using Pool = NodePool<std::uint32_t, int>;

TEST(NodePool, RefusesAShapeThatItCannotHave) {
    EXPECT_FALSE(Pool::create(0, 1));
    EXPECT_FALSE(Pool::create(65536, 1));
    EXPECT_FALSE(Pool::create(1, 0));
    EXPECT_FALSE(Pool::create(1, 3));
    EXPECT_FALSE(Pool::create(1, Pool::max_buckets * 2));
    EXPECT_TRUE(Pool::create(1, 1));
    EXPECT_TRUE(Pool::create(1, Pool::max_buckets));
    EXPECT_TRUE((NodePool<std::uint32_t, int, std::uint32_t>::create(65536, 1)));
    EXPECT_FALSE((NodePool<std::uint32_t, int, std::uint8_t>::create(256, 1)));
}

TEST(NodePool, HoldsAll65535NodesAndNoMore) {
    Pool pool = Pool::create(65535, 1 << 14).value();
    for (std::uint32_t ref = 1; ref <= 65535; ++ref) ASSERT_EQ(pool.index_of(pool.get(ref)), ref);
    EXPECT_EQ(pool.get(65536), nullptr);
    EXPECT_EQ(pool.get(1, 1), nullptr);
    EXPECT_EQ(pool.size(), 65535U);
    for (std::uint32_t ref = 1; ref <= 65535; ++ref) ASSERT_EQ(pool.get(ref), pool.at(ref));
    EXPECT_EQ(pool.at(65536), nullptr);
}

TEST(NodePool, ForgetsEverythingAtEachOfManyClears) {
    // With 8-bit indices, the count of nodes ever taken wraps several times in these rounds.
    auto pool = NodePool<std::uint32_t, int, std::uint8_t>::create(255, 1024).value();
    for (std::uint32_t round = 0; round < 1200; ++round) {
        const std::uint32_t count = round % 3 == 0 ? 1 + round % 255 : 255;
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t ref = round * 100 + i;
            ASSERT_EQ(pool.find(ref), nullptr) << "round " << round;
            auto* const node = pool.get(ref);
            ASSERT_EQ(pool.index_of(node), i + 1) << "round " << round;
            ASSERT_EQ(std::exchange(node->payload, 1), 0);
        }
        for (std::uint32_t i = 0; i < count; ++i) ASSERT_EQ(pool.find(round * 100 + i), pool.at(i + 1));
        pool.clear();
        for (std::size_t bucket = 0; bucket < pool.bucket_count(); ++bucket) {
            if (pool.first_in(bucket) != 0) FAIL() << "round " << round << ", bucket " << bucket;
        }
    }
}

TEST(NodePool, OfAFixedSizeChainsNewestFirst) {
    NodePool<std::uint64_t, int, std::uint8_t, 3, 1> pool;
    EXPECT_EQ(pool.capacity(), 3U);
    EXPECT_EQ(pool.bucket_count(), 1U);
    auto* const first = pool.get(7, 0);
    auto* const other = pool.get(7 + (std::uint64_t{1} << 32), 0);
    auto* const second = pool.get(7, 3);
    EXPECT_EQ(pool.get(8), nullptr);

    EXPECT_EQ(pool.at(pool.first_in(0)), second);
    EXPECT_EQ(pool.at(pool.next_after(3)), other);
    EXPECT_EQ(pool.next_after(1), 0);
    EXPECT_EQ(pool.nodes().data(), first);
    EXPECT_EQ(pool.nodes().size(), 3U);

    std::array<decltype(pool)::Node*, 4> found{};
    EXPECT_EQ(pool.find_all(7, found), 2U);
    EXPECT_EQ(found, (decltype(found){second, first}));
}

TEST(NodePool, HasNoNodeForAStateOutOfRange) {
    Pool pool = Pool::create(8, 2).value();
    ASSERT_NE(pool.get(1, 0), nullptr);
    EXPECT_EQ(pool.get(1, node_states), nullptr);
    EXPECT_EQ(pool.get(1, 255), nullptr);
    EXPECT_EQ(pool.find(1, node_states), nullptr);
    EXPECT_EQ(pool.size(), 1U);
    EXPECT_NE(pool.get(1, node_states - 1), nullptr);
}

using Corners = std::vector<Vec3>;
using Limits = std::numeric_limits<float>;

Corners box(float x0, float z0, float x1, float z1) {
    return {{x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0}};
}

TEST(PolygonsOverlap, NotWhenTheyOnlyTouchHoweverFarOut) {
    for (const float at : {0.0F, 4096.0F, 1e6F}) {
        const Corners square = box(at, at, at + 1, at + 1);
        const Corners beside = box(at + 1, at, at + 2, at + 1);
        EXPECT_FALSE(polygons_overlap(square, beside, 0));
        EXPECT_FALSE(polygons_overlap(square, box(at + 1, at + 1, at + 2, at + 2), 0));
        EXPECT_TRUE(polygons_overlap(square, box(std::nextafter(at + 1, 0.0F), at, at + 2, at + 1), 0));
        EXPECT_EQ(classic::polygons_overlap(square, beside), at != 0);
    }
}

TEST(PolygonsOverlap, ThemselvesWhereStockDetourMissesIt) {
    Corners repeated = box(0, 0, 1, 1);
    repeated.push_back(repeated.back());
    for (const Corners& polygon : {box(0, 0, 0.009F, 0.009F), repeated}) {
        EXPECT_TRUE(polygons_overlap(polygon, polygon, 0));
        EXPECT_FALSE(classic::polygons_overlap(polygon, polygon));
    }
}

TEST(PolygonsOverlap, OnlyDeeperThanTheTolerance) {
    EXPECT_FALSE(polygons_overlap(box(0, 0, 4, 4), box(3.5F, 0, 8, 4), 0.5F));
    EXPECT_TRUE(polygons_overlap(box(0, 0, 4, 4), box(3.5F, 0, 8, 4), std::nextafter(0.5F, 0.0F)));

    // The corner lies 12/5 inside the slanted edge, and no float is 12/5: 2.4F is just above.
    const Corners triangle{{0, 0, 0}, {0, 0, 3}, {4, 0, 0}};
    EXPECT_FALSE(polygons_overlap(triangle, box(0, 0, 9, 9), 2.4F));
    EXPECT_TRUE(polygons_overlap(triangle, box(0, 0, 9, 9), std::nextafter(2.4F, 0.0F)));
    EXPECT_FALSE(polygons_overlap(box(0, 0, 9, 9), triangle, 2.4F));
}

TEST(PolygonsOverlap, ExactlyAtBothEndsOfTheFloats) {
    const float most = Limits::max();
    const float least = Limits::denorm_min();
    const Corners all = box(-most, -most, most, most);
    const Corners speck = box(0, 0, least, least);
    EXPECT_TRUE(polygons_overlap(all, all, most));
    EXPECT_TRUE(polygons_overlap(all, speck, 0));
    EXPECT_TRUE(polygons_overlap(speck, speck, 0));
    EXPECT_FALSE(polygons_overlap(speck, speck, least));
    EXPECT_FALSE(polygons_overlap(speck, box(-most, -most, 0, most), 0));
    EXPECT_TRUE(polygons_overlap(speck, box(-most, -most, least, most), 0));
}

TEST(PolygonsOverlap, AsTheirHullsWhateverTheNumberOfCorners) {
    const Corners dart{{0, 0, 0}, {4, 0, 8}, {8, 0, 0}, {4, 0, 6}};
    EXPECT_TRUE(polygons_overlap(dart, box(3, 1, 5, 2), 0));

    for (const int count : {7, 8, 9, 12, 13, 17, 100}) {
        Corners ring;
        for (int i = 0; i < count; ++i) {
            const double angle = 2 * std::numbers::pi * (i + 1) / count;  // the last corner is (1, 0)
            ring.push_back({static_cast<float>(std::cos(angle)), 0, static_cast<float>(std::sin(angle))});
        }
        EXPECT_TRUE(polygons_overlap(ring, box(0.999F, -1, 2, 1), 0)) << count;
        EXPECT_TRUE(polygons_overlap(box(0.999F, -1, 2, 1), ring, 0)) << count;
        EXPECT_FALSE(polygons_overlap(ring, box(1, -1, 2, 1), 0)) << count;
        EXPECT_FALSE(polygons_overlap(box(0.75F, 0.75F, 2, 2), ring, 0)) << count;
    }
}

TEST(PolygonsOverlap, NeverWithoutAreaOrFiniteNumbers) {
    const Corners square = box(-4, -4, 4, 4);
    for (const Corners& odd : {Corners{}, Corners{{0, 0, 0}}, Corners{{0, 0, 0}, {1, 0, 1}},
                               Corners{{0, 0, 0}, {1, 5, 1}, {2, 0, 2}}, box(1, 1, 1, 1),
                               box(0, 0, Limits::infinity(), 1), box(0, Limits::quiet_NaN(), 1, 1)}) {
        EXPECT_FALSE(polygons_overlap(odd, square, 0));
        EXPECT_FALSE(polygons_overlap(square, odd, 0));
    }
    for (const float tolerance : {-1.0F, Limits::infinity(), Limits::quiet_NaN()})
        EXPECT_FALSE(polygons_overlap(square, square, tolerance));
    EXPECT_TRUE(polygons_overlap(square, square, -0.0F));
    EXPECT_FALSE(classic::polygons_overlap({}, square));
    EXPECT_FALSE(classic::polygons_overlap(square, {}));

    Corners without_height = square;
    without_height[0].y = Limits::quiet_NaN();
    EXPECT_TRUE(polygons_overlap(without_height, square, 0));
}

}  // namespace
}  // namespace vicinity::parts_test
