// The floating-point filters and the box tree. One that decides too little changes no answer, so only these
// tests see it. Coordinates are small integers, on which every clear case must be decided.

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "vicinity/core/detail/box_tree.hpp"
#include "vicinity/core/detail/kernels.hpp"

namespace vicinity::detail::filters_test {
namespace {

/// The corners at which `measure` is least and greatest.
template <class Measure>
std::pair<Vec3, Vec3> extremes(std::span<const Vec3> corners, Measure measure) {
    const auto [least, most] =
        std::minmax_element(corners.begin(), corners.end(),
                            [&](const Vec3& a, const Vec3& b) { return measure(a) < measure(b); });
    return {*least, *most};
}

using CornerList = std::vector<Vec3>;

class Filters : public testing::TestWithParam<VectorPath> {
protected:
    void SetUp() override {
        if (GetParam() > best_path()) GTEST_SKIP() << "this processor has no AVX2";
    }

    template <class Work>
    static auto on_path(Work work) {
        return with_kernels(GetParam(), work);
    }

    float whole(int reach) {
        return static_cast<float>(static_cast<int>(random_() % (2 * reach + 1)) - reach);
    }

    CornerList corners(std::size_t count, const Vec3& around) {
        CornerList made(count);
        for (Vec3& corner : made) corner = {around.x + whole(6), 0, around.z + whole(6)};
        return made;
    }

    Box box_near(float x, float z) {
        x += whole(3);
        z += whole(3);
        return {x, z, x + 2 + whole(2), z + 2 + whole(2)};
    }

    static Shape shape_of(const CornerList& polygon, const Vec3& origin = {}, Box* box = nullptr) {
        Shape shape{};
        const Box made = on_path([&]<class Kernels>(Kernels) {
            return Kernels::make_shape(
                shape, [&](std::size_t i) { return polygon[i]; }, polygon.size(), origin);
        });
        if (box != nullptr) *box = made;
        return shape;
    }

private:
    std::mt19937 random_{1};  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same cases every time
};

INSTANTIATE_TEST_SUITE_P(Path, Filters, testing::Values(VectorPath::portable, VectorPath::avx2),
                         [](const auto& path) { return path.index == 0 ? "Portable" : "Avx2"; });

bool share_area(const Box& a, const Box& b) {
    return std::max(a.min_x, b.min_x) < std::min(a.max_x, b.max_x) &&
           std::max(a.min_z, b.min_z) < std::min(a.max_z, b.max_z);
}

/// From the origin.
double distance_to_edge(const Vec3& a, const Vec3& b) {
    const double x = b.x - a.x;
    const double z = b.z - a.z;
    if (a.x * x + a.z * z >= 0) return std::hypot(double{a.x}, a.z);
    if (b.x * x + b.z * z <= 0) return std::hypot(double{b.x}, b.z);
    return std::abs(a.x * z - a.z * x) / std::hypot(x, z);
}

void expect_lane(Reach reach, std::size_t lane, double distance, float radius) {
    const bool is_tie = std::abs(distance - radius) < 1e-9;
    if (!is_tie && std::abs(distance - radius) < 0.01) return;
    ASSERT_EQ(reach.surely >> lane & 1, !is_tie && distance < radius) << distance << " against " << radius;
    ASSERT_EQ(reach.perhaps >> lane & 1, is_tie || distance < radius) << distance << " against " << radius;
}

TEST(VectorPaths, IncludeAvx2WhereTheProcessorHasIt) {
#if VICINITY_HAS_AVX2
    const bool has_all =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
    const bool has_all = false;
#endif
    EXPECT_EQ(best_path(), has_all ? VectorPath::avx2 : VectorPath::portable);
}

TEST_P(Filters, ShapeHoldsEveryCornerItsBoxAndItsExtent) {
    for (std::size_t round = 0; round < 600; ++round) {
        const CornerList polygon = corners(2 + round % 6, {whole(9), 0, whole(9)});
        const Vec3 origin{whole(9), 0, whole(9)};
        Box box{};
        const Shape shape = shape_of(polygon, origin, &box);

        const auto [left, right] = extremes(polygon, [](const Vec3& p) { return p.x; });
        const auto [near, far] = extremes(polygon, [](const Vec3& p) { return p.z; });
        ASSERT_EQ((std::array{box.min_x, box.min_z, box.max_x, box.max_z}),
                  (std::array{left.x, near.z, right.x, far.z}));

        float extent = 0;
        for (std::size_t lane = 0; lane < Shape::lanes; ++lane) {
            const Vec3& corner = polygon[lane < std::min(polygon.size(), Shape::max_corners) ? lane : 0];
            ASSERT_EQ(shape.x[lane], corner.x - origin.x);
            ASSERT_EQ(shape.z[lane], corner.z - origin.z);
            extent = std::max({extent, std::abs(shape.x[lane]), std::abs(shape.z[lane])});
        }
        ASSERT_EQ(shape.extent, polygon.size() <= Shape::max_corners ? extent : longest_filtered);
    }
}

bool some_edge_separates(const CornerList& a, const CornerList& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Vec3& next = a[(i + 1) % a.size()];
        const auto across = [&](const Vec3& p) { return (next.z - a[i].z) * p.x - (next.x - a[i].x) * p.z; };
        const auto [a_low, a_high] = extremes(a, across);
        const auto [b_low, b_high] = extremes(b, across);
        const bool has_length = next.x != a[i].x || next.z != a[i].z;
        if (has_length && (across(a_high) <= across(b_low) || across(b_high) <= across(a_low))) return true;
    }
    return false;
}

TEST_P(Filters, PartPolygonsThatAtMostTouch) {
    for (std::size_t round = 0; round < 2000; ++round) {
        const CornerList a = corners(3 + round % 4, {});
        const CornerList b = corners(3 + round / 4 % 4, {whole(9), 0, whole(9)});
        const Shape shape_a = shape_of(a);
        const Shape shape_b = shape_of(b);
        const bool apart =
            on_path([&]<class Kernels>(Kernels) { return surely_apart<Kernels>(shape_a, shape_b, 0.01F); });
        ASSERT_EQ(apart, some_edge_separates(a, b) || some_edge_separates(b, a)) << "round " << round;
    }
}

TEST_P(Filters, FindTheEdgesInReach) {
    for (std::size_t round = 0; round < 1000 && !HasFailure(); ++round) {
        const CornerList polygon = corners(3 + round % 4, {whole(4), 0, whole(4)});
        const Shape shape = shape_of(polygon);
        const float radius = 4 + whole(3);
        const Reach reach = on_path(
            [&]<class Kernels>(Kernels) { return Kernels::edges_in_reach(shape, band_around(radius)); });
        for (std::size_t i = 0; i < polygon.size(); ++i)
            expect_lane(reach, i, distance_to_edge(polygon[i], polygon[(i + 1) % polygon.size()]), radius);
    }
}

TEST_P(Filters, FindThePortalsInReach) {
    for (std::size_t round = 0; round < 1000 && !HasFailure(); ++round) {
        const Vec3 centre{whole(4), 0, whole(4)};
        const float radius = 4 + whole(3);
        const CornerList middles = corners(PortalGroup::lanes, {});
        PortalGroup group{};
        std::array<double, PortalGroup::lanes> distances{};
        for (std::size_t i = 0; i < PortalGroup::lanes; ++i) {
            const Vec3 half{whole(4), 0, 3 + whole(2)};
            const Vec3 middle{middles[i].x - centre.x, 0, middles[i].z - centre.z};
            group.x[i] = middles[i].x;
            group.z[i] = middles[i].z;
            group.half_length[i] = std::hypot(half.x, half.z);
            group.direction_x[i] = half.x / group.half_length[i];
            group.direction_z[i] = half.z / group.half_length[i];
            distances[i] = distance_to_edge({middle.x - half.x, 0, middle.z - half.z},
                                            {middle.x + half.x, 0, middle.z + half.z});
        }
        const Reach reach = on_path([&]<class Kernels>(Kernels) {
            return Kernels::portals_in_reach(group, centre.x, centre.z, band_around(radius));
        });
        for (std::size_t i = 0; i < PortalGroup::lanes; ++i) expect_lane(reach, i, distances[i], radius);
    }
}

TEST(ErrorBound, GrowsWithTheSquareOfALength) {
    EXPECT_EQ(squared_error(0), absolute_error);
    EXPECT_EQ(squared_error(1024), 1024 * 1024 * relative_squared_error);
    EXPECT_TRUE(std::isinf(squared_error(longest_filtered)));
}

TEST_P(Filters, BoxTreeVisitsJustTheBoxesThatShareArea) {
    // They drift across the plane, so that the box around a run excludes something. The last fill a third
    // level.
    constexpr std::size_t capacity = 2 * 64 * 64 + 65;
    BoxTree<> tree(capacity);
    std::vector<Box> boxes;
    while (boxes.size() < capacity) {
        const std::size_t row = boxes.size() / 90;
        boxes.push_back(box_near(static_cast<float>(boxes.size() % 90), 4 * static_cast<float>(row)));
        tree.add(boxes.back());
        if (boxes.size() > 200 && (boxes.size() + 1) % 1024 > 2 && boxes.size() < capacity) continue;

        for (std::size_t probe = 0; probe < 8; ++probe) {
            const Box& near = boxes[(boxes.size() - 1) * probe / 7];
            const Box box = box_near(near.min_x, near.min_z);
            std::vector<std::size_t> expected;
            for (std::size_t i = 0; i < boxes.size(); ++i) {
                if (share_area(boxes[i], box)) expected.push_back(i);
            }
            std::vector<std::size_t> visited;
            const auto finds = [&](std::size_t wanted) {
                visited.clear();
                return on_path([&]<class Kernels>(Kernels) {
                    return tree.any<Kernels>(
                        box, [&](std::size_t i) { return visited.emplace_back(i) == wanted; });
                });
            };
            ASSERT_FALSE(finds(capacity));
            std::sort(visited.begin(), visited.end());
            ASSERT_EQ(visited, expected) << boxes.size() << " boxes";
            ASSERT_TRUE(expected.empty() || finds(expected.front()));
        }
    }
}

}  // namespace
}  // namespace vicinity::detail::filters_test
