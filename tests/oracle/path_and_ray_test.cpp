#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "harness/model/shapes.hpp"
#include "harness/targets/ray/ray.hpp"
#include "harness/targets/straight/straight.hpp"

namespace vicinity::oracle::path_and_ray_test {
namespace {

using namespace model;
using namespace model::shapes;

constexpr Strictness coarse = Strictness{}.by_bounds();
constexpr float seam_end = 4.0078125F;
constexpr float clear = std::numeric_limits<float>::max();

/// Squares of side 2 in an L: 2 is the corner, 1 lies on its -x side and 3, of another area, on its +z side.
/// Across a seam on its +x side are a short ramp (4) and a long floor (5). A connection (6) joins 1 to 3.
class PathAndRay : public testing::Test {
protected:
    PathAndRay() {
        polygons[1].edges[high_x] = border(high_x);
        polygons[3].edges[low_x] = polygons[4].edges[low_x] = border(low_x);
        polygons[3].corners[2].y = polygons[3].corners[3].y = 2;
        polygons[2].area = 1;
        const std::vector<std::vector<Link>> links{
            {{.target = 6, .edge = 0xff, .landing = takeoff}, {2, high_x}},
            {{4, high_x, 0}, {5, high_x, 0}, {1, low_x}, {3, high_z}},
            {{2, low_z}},
            {{2, low_x, 4}},
            {{2, low_x, 4}}};
        for (std::size_t i = 0; i < polygons.size(); ++i)
            graph.nodes.push_back({i + 1, polygons[i].corners, 1, false, links[i]});
        graph.nodes.push_back(
            {6,
             {takeoff, landing},
             1,
             true,
             {{.target = 3, .edge = 1, .landing = landing}, {.target = 1, .landing = takeoff}}});
    }

    /// These two check too that the oracle accepts its own answer.
    bool path_passes(const Answer& answer, const Strictness& strictness = {}) {
        question.start = question.corridor.front();
        const Ruling ruling = rule_on_straight_path({ground, question, answer, strictness});
        EXPECT_FALSE(rule_on_straight_path({ground, question, ruling.expected, strictness}).violation);
        return !ruling.violation;
    }

    bool ray_passes(const Answer& answer, const Strictness& strictness = {}) {
        const Ruling ruling = rule_on_ray({ground, question, answer, strictness}, costs);
        EXPECT_FALSE(rule_on_ray({ground, question, ruling.expected, strictness}, costs).violation);
        return !ruling.violation;
    }

    Waypoint start() const { return {question.centre, Waypoint::start, question.corridor[0]}; }
    Waypoint end() const { return {question.end, Waypoint::end}; }

    const Point takeoff{1, 0, 1.5F};
    const Point landing{2.5F, 0, 3};
    std::vector<Polygon> polygons{rectangle(0, 0, 2, 2), rectangle(2, 0, 4, 2), rectangle(2, 2, 4, 4),
                                  rectangle(seam_end, 0, 6, 2), rectangle(seam_end, 0, 8, 2)};
    Graph graph;
    Ground ground{graph, [this](Ref ref) -> const Polygon& { return polygons.at(ref - 1); },
                  [](Ref) { return 0.5F; }, 0.001F};
    Question question;

    std::vector<float> costs;
};

TEST_F(PathAndRay, PathTurnsOnlyWhereItMust) {
    question = {.centre = {0.5F, 7, 1.5F}, .end = {2.5F, 0, 3.5F}, .corridor = {1, 2, 3}};
    const Waypoint corner{{2, 0, 2}, 0, 3};
    EXPECT_TRUE(path_passes({.points = {start(), corner, end()}}));
    EXPECT_TRUE(path_passes({.points = {start(), {{2, 0, 2}, 0, 2}, end()}}));
    EXPECT_FALSE(path_passes({.points = {start(), {{2, 0, 2}, 0, 1}, end()}}, coarse));
    EXPECT_FALSE(path_passes({.points = {start(), {{2, 1, 2}, 0, 3}, end()}}, coarse));
    EXPECT_FALSE(path_passes({.points = {start(), end()}}, coarse));
    EXPECT_FALSE(path_passes({.points = {start(), {{4, 0, 2}, 0, 3}, end()}}, coarse));
    EXPECT_FALSE(path_passes({.points = {start(), corner, corner, end()}}));
    EXPECT_TRUE(path_passes({.points = {start(), corner, corner, end()}}, coarse));

    question.max_results = 2;
    EXPECT_TRUE(path_passes({.buffer_too_small = true, .points = {start(), corner}}));
    EXPECT_FALSE(path_passes({.points = {start(), corner}}));
    EXPECT_FALSE(path_passes({.buffer_too_small = true, .points = {start(), {{2, 0, 0}, 0, 2}}}));

    question = {.centre = {1, 0, 1}, .end = {3, 0, 3}, .corridor = {1, 2, 3}};
    EXPECT_TRUE(path_passes({.points = {start(), end()}}));
    EXPECT_FALSE(path_passes({.points = {start(), corner, end()}}));
    EXPECT_TRUE(path_passes({.points = {start(), corner, end()}}, coarse));
}

TEST_F(PathAndRay, PathHasCrossingsAndConnections) {
    question = {.centre = {1, 0, 0}, .end = {4, 0, 3}, .corridor = {1, 2, 3}};
    const Waypoint first{{2, 0, 1}, 0, 2};
    const Waypoint second{{3, 0, 2}, 0, 3};
    question.options[crossings] = {1};
    EXPECT_TRUE(path_passes({.points = {start(), first, second, end()}}));
    EXPECT_FALSE(path_passes({.points = {start(), second, end()}}, coarse));
    EXPECT_FALSE(path_passes({.points = {start(), first, {{3.02F, 0, 2}, 0, 3}, end()}}));
    question.options[crossings] = {0};
    EXPECT_TRUE(path_passes({.points = {start(), second, end()}}));
    EXPECT_FALSE(path_passes({.points = {start(), first, second, end()}}));

    question.corridor = {1, 6, 3};
    EXPECT_TRUE(
        path_passes({.points = {start(), {takeoff, Waypoint::connection, 6}, {landing, 0, 3}, end()}}));
    EXPECT_FALSE(path_passes({.points = {start(), {takeoff, 0, 6}, {landing, 0, 3}, end()}}));
}

TEST_F(PathAndRay, PathInOddCorridors) {
    question = {.centre = {1, 0, 1}, .end = {3, 5, 3}, .corridor = {1, 2, 9, 3}};
    const Waypoint last{{3, 0, 2}, 0, 2};
    EXPECT_TRUE(path_passes({.points = {start(), last}, .partial = true}));
    EXPECT_FALSE(path_passes({.points = {start(), last}}));
    EXPECT_FALSE(path_passes({.points = {start(), {{3, 5, 2}, 0, 2}}, .partial = true}));
    question.corridor.pop_back();
    EXPECT_TRUE(path_passes({.invalid_param = true}));

    question = {.centre = {7, 0, 0.5F}, .end = {5, 1, 0.5F}, .corridor = {5, 2, 4}};
    EXPECT_TRUE(path_passes({.points = {start(), {{4, 0, 0}, 0, 4}, end()}}));
    EXPECT_TRUE(path_passes({.points = {start(), {{4, 0, 2}, 0, 4}, end()}}));
    EXPECT_FALSE(path_passes({.points = {start(), end()}}));

    question = {.max_results = 1, .corridor = {1}};
    EXPECT_TRUE(path_passes({.points = {end()}}));
    EXPECT_FALSE(path_passes({.buffer_too_small = true, .points = {start()}}));
}

TEST_F(PathAndRay, RayTakesTheFloorThatGoesFarthest) {
    question = {.start = 1, .centre = {0, 0, 1}, .end = {16, 0, 1}};
    const Point west{-1, 0, 0};
    EXPECT_TRUE(ray_passes({.polygons = {1, 2, 5}, .value = 0.5F, .normal = west, .edge = high_x}));
    EXPECT_FALSE(ray_passes({.polygons = {1, 2, 5}, .value = 0.5F, .normal = west, .edge = low_x}));
    EXPECT_FALSE(ray_passes({.polygons = {1, 2, 5}, .value = 0.5F, .normal = Point{1, 0, 0}}));
    EXPECT_FALSE(ray_passes({.polygons = {1, 5}, .value = 0.5F, .normal = west}));
    EXPECT_FALSE(ray_passes({.polygons = {1, 2, 5}, .value = clear}, coarse));
    EXPECT_FALSE(ray_passes({.polygons = {1, 2, 4}, .value = 0.375F, .normal = west}, coarse));
    EXPECT_FALSE(ray_passes({.polygons = {1, 2}, .value = 0.25F, .normal = west}, coarse));
    EXPECT_FALSE(ray_passes({.out_of_nodes = true, .value = 0.25F}));
    question.max_nodes = 1;
    EXPECT_TRUE(ray_passes({.out_of_nodes = true, .value = 0.25F}));
    question.max_results = 0;
    question.end.x = clear;
    EXPECT_TRUE(ray_passes({.value = 8 / clear, .normal = west}));
    EXPECT_FALSE(ray_passes({.value = 6 / clear, .normal = west}));

    question = {.start = 1, .centre = {0, 0, 1}, .end = {5, 0, 1}};
    EXPECT_TRUE(ray_passes({.polygons = {1, 2, 4}, .value = clear}));
    EXPECT_FALSE(ray_passes({.polygons = {1, 2, 5}, .value = clear}));
    question.end.y = std::nanf("");
    EXPECT_TRUE(ray_passes({.invalid_param = true}));
}

TEST_F(PathAndRay, RayMayBrushAWall) {
    question = {.start = 1, .centre = {1, 0, 1}, .end = {3, 0, 3}};
    const Answer at_corner{.polygons = {1}, .value = 0.5F, .normal = Point{0, 0, -1}};
    EXPECT_TRUE(ray_passes({.polygons = {1, 2, 3}, .value = clear}));
    EXPECT_FALSE(ray_passes(at_corner));
    EXPECT_TRUE(ray_passes(at_corner, coarse));

    question = {.start = 1, .centre = {0, 0, 0}, .end = {8, 0, 0}};
    const Answer at_seam{.polygons = {1, 2}, .value = 0.5F, .normal = Point{0, 0, 1}};
    EXPECT_TRUE(ray_passes({.polygons = {1, 2, 5}, .value = clear}));
    EXPECT_FALSE(ray_passes(at_seam));
    EXPECT_TRUE(ray_passes(at_seam, coarse));
}

TEST_F(PathAndRay, RayCostsCountHeights) {
    costs = {1, 10};
    question = {.start = 2, .centre = {3, 0.75F, 1}, .end = {3, 0, 3}};
    EXPECT_TRUE(ray_passes({.polygons = {2, 3}, .value = clear, .cost = 11.25F}));
    EXPECT_FALSE(ray_passes({.polygons = {2, 3}, .value = clear, .cost = 11.0F}, coarse));
    question.max_results = 1;
    EXPECT_TRUE(ray_passes({.buffer_too_small = true, .polygons = {2}, .value = clear, .cost = 11.25F}));
    EXPECT_FALSE(ray_passes({.buffer_too_small = true, .polygons = {2}, .value = clear, .cost = 1.25F}));
}

}  // namespace
}  // namespace vicinity::oracle::path_and_ray_test
