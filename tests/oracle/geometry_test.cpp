#include "harness/oracle/geometry.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include <gtest/gtest.h>

#include "harness/oracle/linker.hpp"

namespace vicinity::oracle::geometry_test {
namespace {

using model::Outline;
using model::Point;

constexpr float tiny = std::numeric_limits<float>::denorm_min();
constexpr float huge = std::numeric_limits<float>::max();

float below(float value) {
    return std::nextafter(value, -huge);
}

Outline rectangle(float x0, float z0, float x1, float z1) {
    return {{x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0}};
}

/// From a lattice, from raw bits, or from a mixture, as `kind` is 0, 1 or 2.
Point draw_point(std::mt19937& random, int kind) {
    const auto draw = [&] {
        if (kind == 0 || (kind == 2 && random() % 4 != 0)) return static_cast<float>(random() % 5);
        const auto raw = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        return std::isfinite(raw) ? raw : tiny;
    };
    return {draw(), 0, draw()};
}

Outline draw_outline(std::mt19937& random, int kind) {
    Outline outline(3 + random() % 3);
    for (Point& corner : outline) corner = draw_point(random, kind);
    return outline;
}

TEST(OracleOverlap, TouchingIsNotOverlapping) {
    const Outline lower{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
    const Outline upper{{1, 0, 1}, {1, 0, 0}, {0, 0, 1}};
    EXPECT_FALSE(overlaps(lower, upper, 0));
    EXPECT_FALSE(interiors_meet(lower, upper));
    EXPECT_TRUE(overlaps(lower, lower, 0));
    EXPECT_TRUE(interiors_meet(lower, lower));
}

TEST(OracleOverlap, DepthMustExceedTheTolerance) {
    EXPECT_FALSE(overlaps(rectangle(0, 0, 4, 4), rectangle(3, 0, 8, 4), 1));
    EXPECT_TRUE(overlaps(rectangle(0, 0, 4, 4), rectangle(3, 0, 8, 4), below(1)));

    // The origin is 12 from the hypotenuse.
    const Outline triangle{{-20, 0, 30}, {40, 0, -15}, {-100, 0, -100}};
    EXPECT_FALSE(overlaps(triangle, rectangle(0, 0, 99, 99), 12));
    EXPECT_TRUE(overlaps(triangle, rectangle(0, 0, 99, 99), below(12)));
    EXPECT_FALSE(overlaps(triangle, rectangle(tiny, 0, huge, huge), 12));
    EXPECT_TRUE(overlaps(triangle, rectangle(-tiny, 0, huge, huge), 12));
}

TEST(OracleOverlap, DepthOfAContainedPolygonIsItsWayOut) {
    EXPECT_TRUE(overlaps(rectangle(0, 0, 9, 9), rectangle(4, 4, 5, 5), below(5)));
    EXPECT_FALSE(overlaps(rectangle(0, 0, 9, 9), rectangle(4, 4, 5, 5), 5));
}

TEST(OracleOverlap, SpansTheWholeRangeOfFloats) {
    const Outline half{{-huge, 0, -huge}, {huge, 0, huge}, {huge, 0, -huge}};
    EXPECT_FALSE(overlaps(half, rectangle(-1, 0, 0, 1), 0));
    EXPECT_TRUE(overlaps(half, rectangle(-1, 0, tiny, 1), 0));
    EXPECT_FALSE(overlaps(half, rectangle(-1, 0, tiny, 1), tiny));
    EXPECT_TRUE(overlaps(half, rectangle(-1, 0, 2 * tiny, 1), tiny));
    EXPECT_TRUE(overlaps(rectangle(0, 0, tiny, tiny), rectangle(0, 0, tiny, tiny), 0));
}

TEST(OracleOverlap, NoAreaOverlapsNothing) {
    const Outline line{{0, 0, 0}, {0, 5, 0}, {1, 0, 1}, {3, 0, 3}};
    EXPECT_FALSE(has_area(line));
    EXPECT_FALSE(has_area({}));
    EXPECT_TRUE(has_area(Outline{{-huge, 0, -huge}, {huge, 0, huge}, {tiny, 0, 0}}));
    EXPECT_FALSE(overlaps(line, rectangle(0, 0, 3, 3), 0));
    EXPECT_FALSE(interiors_meet(line, rectangle(0, 0, 3, 3)));
    EXPECT_FALSE(overlaps({}, rectangle(0, 0, 3, 3), 0));
}

TEST(OracleOverlap, AgreesWithRelate) {
    std::mt19937 random(1);
    int meeting = 0;
    for (int i = 0; i < 1800; ++i) {
        const Outline a = draw_outline(random, i % 3);
        const Outline b = draw_outline(random, i % 3);
        const bool meet = interiors_meet(a, b);
        ASSERT_EQ(overlaps(a, b, 0), meet) << "pair " << i;
        meeting += static_cast<int>(meet);
    }
    EXPECT_GT(meeting, 300);
    EXPECT_LT(meeting, 1500);
}

TEST(OracleOverlap, ToleranceGrowsWithTheFloatStep) {
    const Outline unit = rectangle(0, 0, 1, 1);
    EXPECT_EQ(pair_tolerance(unit, unit, 0.01F), 0.01F);
    EXPECT_EQ(pair_tolerance(unit, rectangle(0, -0x1p20F, 1, 1), 0.01F), 0.5F);
    EXPECT_EQ(pair_tolerance(rectangle(0, 0, below(0x1p20F), 1), unit, 0.01F), 0.25F);
    EXPECT_EQ(pair_tolerance(rectangle(0, 0, 0, 0), rectangle(0, 0, 0, 0), 0), 4 * tiny);
}

TEST(OracleConcavity, IsTheDepthOfTheDent) {
    EXPECT_EQ(concavity(rectangle(0, 0, 4, 4)), 0);
    EXPECT_DOUBLE_EQ(concavity(Outline{{0, 0, 0}, {2, 0, 0.5F}, {4, 0, 0}, {4, 0, 4}, {0, 0, 4}}), 0.5);
}

TEST(OracleReach, IncludesTheRadiusItself) {
    const LinkPortal middle{{0, 0, 0}, {255, 9, 0}, 10, 20};
    EXPECT_TRUE(within_reach(middle, {15, 99, 2}, 2));
    EXPECT_FALSE(within_reach(middle, {15, 99, 2}, below(2)));
    EXPECT_TRUE(within_reach(middle, {23, 0, 4}, 5));
    EXPECT_FALSE(within_reach(middle, {23, 0, 4}, below(5)));
    EXPECT_DOUBLE_EQ(distance(middle, {7, 0, 4}), 5);

    const LinkPortal diagonal{{-huge, 0, -huge}, {huge, 0, huge}};
    EXPECT_TRUE(within_reach(diagonal, {tiny, 0, tiny}, -0.0F));
    EXPECT_FALSE(within_reach(diagonal, {tiny, 0, 0}, 0));
}

TEST(OracleReach, ShortcutAgreesWithRationalsAtTheRim) {
    std::mt19937 random(2);
    for (int i = 0; i < 3000; ++i) {
        const LinkPortal opening{draw_point(random, i % 3), draw_point(random, i % 3),
                                 static_cast<std::uint8_t>(random() % 2 * 51),
                                 static_cast<std::uint8_t>(255 - random() % 2 * 100)};
        const Point centre = draw_point(random, i % 3);
        const auto radius = static_cast<float>(std::fmin(huge, distance(opening, centre)));
        ASSERT_EQ(within_reach(opening, centre, radius), within_reach_on_rationals(opening, centre, radius))
            << "opening " << i;
    }
}

struct OraclePortal : testing::Test {
    model::Node west{1, rectangle(0, 0, 5, 5)};
    model::Node east{2, rectangle(5, 1, 9, 5)};
    model::Link link{2, 2, 0, 0, 204};
};

TEST_F(OraclePortal, AllowsRoundingOnlyPartWayAlong) {
    EXPECT_FALSE(judge_portal(west, link, east, {5, 0, 5}, {5, 0, 1}));
    EXPECT_FALSE(judge_portal(west, link, east, {5, 0, 5}, {5, 0, below(1)}));
    EXPECT_TRUE(judge_portal(west, link, east, {5, 0, below(5)}, {5, 0, 1}));
    EXPECT_TRUE(judge_portal(west, link, east, {5, 0, 5}, {5, 0, 1.001F}));
    EXPECT_TRUE(judge_portal(west, link, east, {5, 0, 5}, {5, 0.001F, 1}));
    EXPECT_TRUE(judge_portal(west, link, east, {5, 0, 5}, {5, 0, NAN}));
    EXPECT_TRUE(judge_portal(west, link, east, {5, 0, 1}, {5, 0, 5}));
}

TEST_F(OraclePortal, OffMeshIsTheLanding) {
    const model::Node jump{3, {{1, 1, 1}, {7, 1, 3}}, 1, true};
    const Point landing{7, 0, 3};
    EXPECT_EQ(portal_of(jump, {2, 1, 0, 0, 255, landing}).b, landing);
    EXPECT_FALSE(judge_portal(east, {3, 0xff, 4, 0, 255, landing}, jump, landing, landing));
    EXPECT_TRUE(judge_portal(east, {3, 0xff, 4, 0, 255, landing}, jump, landing, jump.corners[1]));
}

TEST_F(OraclePortal, IsAllThatTheTwoEdgesShareAndInTheirOrder) {
    EXPECT_TRUE(is_intersection_of_edges(west, link, east, {5, 0, 5}, {5, 0, 0.99F}, 1));
    EXPECT_FALSE(is_intersection_of_edges(west, link, east, {5, 0, 5}, {5, 0, 0.985F}, 0.5));
    EXPECT_FALSE(is_intersection_of_edges(west, link, east, {5, 0, 5}, {5, 0, 1.1F}, 1));
    EXPECT_FALSE(is_intersection_of_edges(west, link, east, {5, 0, 1}, {5, 0, 5}, 1));
    east.corners = rectangle(5.02F, 1, 9, 5);
    EXPECT_FALSE(is_intersection_of_edges(west, link, east, {5, 0, 5}, {5, 0, 1}, 1));
}

}  // namespace
}  // namespace vicinity::oracle::geometry_test
