// The filters on a polygon's rim, and the vectors under them. One that decides too little changes no answer,
// so only these tests see it. Coordinates are small integers, on which every clear case must be decided.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "vicinity/core/detail/plane.hpp"

namespace vicinity::detail::rim_test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Of 3 to 7 corners, in any order.
std::vector<std::vector<Vec3>> lattice_polygons() {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same cases every time
    const auto whole = [&random] { return static_cast<float>(random() % 13) - 6; };
    std::vector<std::vector<Vec3>> polygons;
    for (std::size_t i = 0; i < 3000; ++i) {
        for (Vec3& corner : polygons.emplace_back(3 + i % 5)) corner = {whole(), whole(), whole()};
    }
    return polygons;
}

std::array<float, 8> lanes_of(const Floats8& vector) {
    std::array<float, 8> lanes{};
    vector.store(lanes);
    return lanes;
}

TEST(Vectors, WorkLaneByLane) {
    const Floats8 a(std::array<float, 8>{1, -2, 3, -4, 5, -6, 7, -8});
    const Floats8 b(std::array<float, 8>{2, -2, 1, 4, -1, -8, 8, 2});
    using Lanes = std::array<float, 8>;
    EXPECT_EQ(lanes_of(a * b - a / b + 1), (Lanes{2.5F, 4, 1, -14, 1, 48.25F, 56.125F, -11}));
    EXPECT_EQ(lanes_of(least(a, b)), (Lanes{1, -2, 1, -4, -1, -8, 7, -8}));
    EXPECT_EQ(lanes_of(greatest(a, b)), (Lanes{2, -2, 3, 4, 5, -6, 8, 2}));
    EXPECT_EQ(lanes_of(size_of(a)), (Lanes{1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_EQ(lanes_of(a.next()), (Lanes{-2, 3, -4, 5, -6, 7, -8, -8}));
    EXPECT_EQ(less(a, b), 0b1100'1001U);
}

TEST(Vectors, FindTheLeastAndTheGreatestInAnyLane) {
    for (std::size_t lane = 0; lane < 8; ++lane) {
        std::array<float, 8> lanes{};
        lanes.at(lane) = 1;
        EXPECT_EQ(Floats8(lanes).greatest_lane(), 1);
        EXPECT_EQ((0 - Floats8(lanes)).least_lane(), -1);
    }
}

TEST(Vectors, PreferTheSecondToNan) {
    const Floats8 nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(least(nan, 2).least_lane(), 2);
    EXPECT_EQ(greatest(nan, 2).greatest_lane(), 2);
    EXPECT_EQ(less(nan, 2) | less(2, nan), 0U);
}

TEST(Rim, IsTheSameFromPaddedCorners) {
    for (const std::vector<Vec3>& polygon : lattice_polygons()) {
        std::vector<Vec3> padded = polygon;
        if (Rim::fits(polygon.size())) padded.resize(Shape::max_corners, polygon[0]);
        const Rim rim = rim_of(PaddedCorners(padded.data(), polygon.size()));
        ASSERT_EQ(lanes_of(rim.x), lanes_of(rim_of(polygon).x));
        ASSERT_EQ(lanes_of(rim.z), lanes_of(rim_of(polygon).z));
        for (std::size_t lane = 0; lane < 8; ++lane)
            ASSERT_EQ(lanes_of(rim.z).at(lane), padded[lane < Shape::max_corners ? lane : 0].z);
    }
}

TEST(Rim, HoldsWhatTheExactTestDoesUnlessAnEdgeIsInLine) {
    for (const std::vector<Vec3>& polygon : lattice_polygons()) {
        bool is_clear = Rim::fits(polygon.size());
        for (std::size_t i = 0; i < polygon.size(); ++i)
            is_clear &= cross(spot_of(polygon[i]), spot_of(polygon[(i + 1) % polygon.size()])) != 0;
        ASSERT_EQ(rim_of(polygon).holds_origin(polygon.size()),
                  is_clear ? std::optional(exactly_holds(std::span(polygon), {})) : std::nullopt);
    }
}

TEST(Rim, IsPlainlyWoundIfEveryTriangleOfItsFanIs) {
    for (const std::vector<Vec3>& polygon : lattice_polygons()) {
        bool is_plain = Rim::fits(polygon.size());
        for (std::size_t i = 2; i < polygon.size(); ++i)
            is_plain &= twice_area(std::array{polygon[0], polygon[i - 1], polygon[i]}) < 0;
        ASSERT_EQ(is_plainly_wound(polygon), is_plain);
    }
}

TEST(EdgeBounds, AreTightOnEveryEdgeThatHasALane) {
    const Spot spot{0.3, -1.1};
    for (const std::vector<Vec3>& polygon : lattice_polygons()) {
        const EdgeBounds bounds(polygon, {spot.x, spot.z});
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Edge edge = edge_of(polygon, i);
            const double squared = edge.nearest_to(spot).distance_squared;
            const bool has_lane = Rim::fits(polygon.size());
            ASSERT_EQ(bounds.within(squared) >> i & 1, 1U);
            ASSERT_EQ(bounds.within(squared - 0.02) >> i & 1, has_lane ? 0U : 1U);
            ASSERT_GE(bounds.nearest_of(1U << i), squared);
            ASSERT_LE(bounds.nearest_of(1U << i),
                      has_lane && !same_place(edge.a, edge.b) ? squared + 0.02 : infinity);
        }
    }
}

TEST(EdgeBounds, RuleNothingOutWhereSquaresOverflow) {
    const std::array<Vec3, 3> huge{{{-1e30F, 0, -1e30F}, {0, 0, 1e30F}, {1e30F, 0, -1e30F}}};
    const EdgeBounds bounds(huge, {1, 1});
    EXPECT_EQ(bounds.within(1e60), 0b111U);
    EXPECT_EQ(bounds.nearest_of(0b111), infinity);
}

}  // namespace
}  // namespace vicinity::detail::rim_test
