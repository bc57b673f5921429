#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "harness/model/shapes.hpp"
#include "harness/targets/boundary/boundary.hpp"
#include "harness/targets/distance/distance.hpp"
#include "harness/targets/height/height.hpp"
#include "harness/targets/move/move.hpp"
#include "harness/targets/walls/walls.hpp"

namespace vicinity::oracle::walking_test {
namespace {

using namespace model;
using namespace model::shapes;

constexpr Strictness coarse = Strictness{}.by_bounds();
constexpr float seam_end = 4.0078125F;

/// A room (1), and across a seam on its +x side a floor (2) and a ramp over it (3), from z = 1 to 2.
/// An annex (4) lies on its -x side. The tolerance is less than the seam's width.
class Walking : public testing::Test {
protected:
    Walking() {
        polygons[0].edges[high_x] = border(high_x);
        polygons[1].edges[low_x] = polygons[2].edges[low_x] = border(low_x);
        polygons[2].corners[2].y = polygons[2].corners[3].y = 2;
        const std::vector<std::vector<Link>> links{
            {{2, high_x, 0, 128, 191}, {3, high_x, 0, 128, 191}, {4, low_x}},
            {{1, low_x, 4}},
            {{1, low_x, 4}},
            {{1, high_x}}};
        for (std::size_t i = 0; i < polygons.size(); ++i)
            graph.nodes.push_back(
                {i + 1, polygons[i].corners, static_cast<std::uint16_t>(1 << i), false, links[i]});
        graph.nodes.push_back({5, {{0, 0, 0}, {4, 8, 0}}, 1, true});
    }

    /// Checks too that the oracle accepts its own answer.
    template <class Oracle>
    bool passes(Oracle rule, const Answer& answer, const Strictness& strictness = {}) {
        const Ruling ruling = rule(Inquiry{ground, question, answer, strictness, has_detours_arguments});
        EXPECT_FALSE(
            rule(Inquiry{ground, question, ruling.expected, strictness, has_detours_arguments}).violation);
        return !ruling.violation;
    }

    template <class Oracle, class Change>
    bool passes_changed(Oracle rule, Answer answer, Change change, const Strictness& strictness = {}) {
        change(answer);
        return passes(rule, answer, strictness);
    }

    std::vector<Polygon> polygons{rectangle(0, 0, 4, 4), rectangle(seam_end, 1, 8, 2),
                                  rectangle(seam_end, 1, 8, 2), rectangle(-4, 0, 0, 4)};
    Graph graph;
    Ground ground{graph, [this](Ref ref) -> const Polygon& { return polygons.at(ref - 1); },
                  [](Ref) { return 0.5F; }, 0.001F};
    Question question{.start = 1};
    bool has_detours_arguments = false;

    const Segment south{{4, 0, 0}, {0, 0, 0}};
    const Segment north{{0, 0, 4}, {4, 0, 4}};
    const Segment before_door{{4, 0, 4}, {4, 0, 2}};
    const Segment after_door{{4, 0, 1}, {4, 0, 0}};
};

TEST_F(Walking, OpeningsAreWhatTheEdgesShare) {
    const std::vector<Opening> openings = ground.open_ones(graph.nodes[0], question);
    ASSERT_EQ(openings.size(), 3U);
    EXPECT_EQ(openings[1].from, 0.5);
    EXPECT_EQ(openings[1].to, 0.75);
    EXPECT_TRUE(covers(openings[1].seam, {seam_end, 2}));
    EXPECT_EQ(ground.flood(question, {3, 1.5}, 1).size(), 3U);
    EXPECT_EQ(ground.flood(question, {3, 1.5}, 0.99).size(), 1U);
}

TEST_F(Walking, CoveringIsExact) {
    const std::vector<Spot> triangle{{-1, -1}, {1, 1}, {1, -1}};
    EXPECT_TRUE(covers(triangle, {1e-30, 1e-30}));
    EXPECT_FALSE(covers(triangle, {1e-30, 2e-30}));
    EXPECT_TRUE(covers(std::vector<Spot>{{0, 0}, {3, 3}}, {1, 1}));
}

TEST_F(Walking, Walls) {
    const auto rule = rule_on_walls;
    const Answer right{.segments = {south, north, before_door, after_door}};
    EXPECT_TRUE(passes(rule, right));
    EXPECT_FALSE(passes(rule, {.segments = {south, north, before_door}}));
    EXPECT_FALSE(passes(rule, {.segments = {north, south, before_door, after_door}}));
    EXPECT_FALSE(passes(rule, {.segments = {south, north, north, before_door, after_door}}));
    EXPECT_FALSE(passes(rule, {.segments = {south, north, {{4, 0, 4}, {4, 0, 0}}}}));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.segments[2].to.z = 1.992F; }));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.segments[2].to.y = 0.1F; }));
    const auto nudge = [](auto& a) { a.segments[0].to.x = 1e-5F; };
    EXPECT_FALSE(passes_changed(rule, right, nudge));
    EXPECT_TRUE(passes_changed(rule, right, nudge, coarse));

    question.with_openings = true;
    const Segment annex{{0, 0, 0}, {0, 0, 4}, 4};
    const Segment floor{{4, 0, 2}, {4, 0, 1}, 2};
    const Segment ramp{{4, 0, 2}, {4, 0, 1}, 3};
    EXPECT_TRUE(passes(rule, {.segments = {south, annex, north, ramp, before_door, floor, after_door}}));
    EXPECT_FALSE(passes(rule, {.segments = {south, annex, north, floor, before_door, after_door}}));
    question.exclude = 4;
    EXPECT_TRUE(passes(rule, {.segments = {south, annex, north, floor, before_door, after_door}}));
    EXPECT_FALSE(passes(rule, {.segments = {south, annex, north, before_door, floor, after_door}}));

    question = {.start = 1, .max_results = 2};
    EXPECT_TRUE(passes(rule, {.buffer_too_small = true, .segments = {south, north}}));
    EXPECT_FALSE(passes(rule, {.segments = {south, north}}));
    question.max_results = 4;
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.buffer_too_small = true; }));
}

TEST_F(Walking, Distance) {
    const auto rule = rule_on_distance;
    question = {.start = 1, .centre = {3.75F, 0, 3}, .radius = 2};
    const Answer right{.value = 0.25F, .position = Point{4, 0, 3}, .normal = Point{-1, 0, 0}};
    EXPECT_TRUE(passes(rule, right));
    EXPECT_FALSE(passes(rule, {.value = 2.0F}));
    EXPECT_FALSE(passes(rule, {.value = 1.0F, .position = Point{3.75F, 0, 4}, .normal = Point{0, 0, -1}}));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.value = 0.24F; }));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.position->z = 3.01F; }));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.position->y = 0.01F; }));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.normal->x = 1; }));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.normal->x = std::nanf(""); }));
    EXPECT_FALSE(passes_changed(rule, right, [](auto& a) { a.out_of_nodes = true; }));
    question.max_nodes = 1;
    EXPECT_TRUE(passes(rule, {.out_of_nodes = true, .value = 2.0F}));

    question = {.start = 1, .centre = {5, 0, 3}, .radius = 2};
    EXPECT_TRUE(passes(rule, {.value = 1.0F, .position = Point{4, 0, 3}, .normal = Point{1, 0, 0}}));
    EXPECT_FALSE(
        passes(rule, {.value = 0.0F, .position = Point{4, 0, 3}, .normal = Point{-1, 0, 0}}, coarse));

    question.centre = {4.0005F, 1, 3};
    const Answer upward{.value = 0.0F, .position = Point{4, 0, 3}, .normal = Point{0, 1, 0}};
    EXPECT_FALSE(passes(rule, upward));
    EXPECT_TRUE(passes(rule, upward, coarse));
    EXPECT_TRUE(passes_changed(rule, upward, [](auto& a) { a.normal = {-1, 0, 0}; }));

    question = {.start = 1, .centre = {3.9F, 0, 1.5F}, .radius = 0.3F};
    EXPECT_TRUE(passes(rule, {.value = 0.3F}));
    question.radius = -1;
    EXPECT_TRUE(passes(rule, {.invalid_param = true}));
    EXPECT_FALSE(passes(rule, {.invalid_param = true, .value = 0.0F}));
}

TEST_F(Walking, Boundary) {
    const auto rule = [](const auto&... arguments) {
        return rule_on_walls_of(arguments..., std::vector<Ref>{1, 4, 2});
    };
    question = {.start = 1, .centre = {3.5F, 0, 2.5F}, .radius = 1};
    const Segment corridor{{seam_end, 0, 2}, {8, 0, 2}};
    EXPECT_TRUE(passes(rule, {.segments = {before_door, corridor}, .polygons = {1, 2, 4}}));
    EXPECT_FALSE(passes(rule, {.segments = {corridor, before_door}, .polygons = {1, 2, 4}}));
    EXPECT_FALSE(passes(rule, {.segments = {before_door}, .polygons = {1, 4, 2}}));
    EXPECT_FALSE(passes(rule, {.segments = {before_door, corridor, corridor}, .polygons = {1, 2, 4}}));
    EXPECT_FALSE(passes(rule, {.segments = {before_door, corridor, north}, .polygons = {1, 2, 4}}));
    EXPECT_FALSE(passes(rule, {.segments = {before_door, corridor}, .polygons = {1, 4, 2}}));
    EXPECT_TRUE(passes(rule, {.segments = {before_door, corridor}, .polygons = {1, 4, 2}}, coarse));
    EXPECT_FALSE(passes(rule, {.segments = {before_door, corridor}, .polygons = {1, 4}}, coarse));
    EXPECT_FALSE(passes(rule, {.segments = {before_door, corridor}, .polygons = {1, 2, 3}}, coarse));
}

TEST_F(Walking, Move) {
    const auto rule = rule_on_move;
    question = {.start = 1, .centre = {3, 0, 1.5F}, .end = {6, 7, 1.5F}};
    EXPECT_TRUE(passes(rule, {.polygons = {1, 2}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {1, 3}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {1}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {2}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {1, 4, 2}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {1, 2, 1, 2}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {1}, .position = Point{4, 0, 1.5F}}));
    EXPECT_FALSE(passes(rule, {.polygons = {1, 2}, .position = Point{6.0001F, 7, 1.5F}}));
    EXPECT_TRUE(passes(rule, {.polygons = {1, 2}, .position = Point{6.0001F, 7, 1.5F}}, coarse));

    question.max_results = 1;
    EXPECT_TRUE(passes(rule, {.buffer_too_small = true, .polygons = {1}, .position = question.end}));
    question.max_results = 2;
    const Answer just_fits{.buffer_too_small = true, .polygons = {1, 2}, .position = question.end};
    EXPECT_FALSE(passes(rule, just_fits));
    has_detours_arguments = true;
    EXPECT_TRUE(passes(rule, just_fits));
    EXPECT_FALSE(passes(rule, {.polygons = {1, 2}, .position = question.end}));
    has_detours_arguments = false;

    question.end.x = 4.004F;
    EXPECT_TRUE(passes(rule, {.polygons = {1}, .position = question.end}));
    EXPECT_FALSE(passes(rule, {.polygons = {1}, .position = Point{4, 0, 1.5F}}));

    question = {.start = 1, .centre = {3.5F, 0, 3.5F}, .end = {5, 7, 3.5F}};
    EXPECT_TRUE(passes(rule, {.polygons = {1}, .position = Point{4, 0, 3.5F}}));
    EXPECT_FALSE(passes(rule, {.polygons = {1}, .position = Point{4, 7, 3.5F}}));
    EXPECT_FALSE(passes(rule, {.polygons = {1}, .position = Point{4, 0, 3.51F}}));
    question.end.x = std::numeric_limits<float>::max();
    EXPECT_FALSE(passes(rule, {.polygons = {1}, .position = question.end}));
}

TEST_F(Walking, Height) {
    const auto rule = rule_on_height;
    polygons[0].detail_points = {{2, 1, 2}};
    polygons[0].detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}};
    question.centre = {1, std::nanf(""), 2};
    EXPECT_TRUE(passes(rule, {.value = 0.5F}));
    EXPECT_FALSE(passes(rule, {.value = 0.5001F}));
    EXPECT_TRUE(passes(rule, {.value = 0.5001F}, coarse));
    EXPECT_FALSE(passes(rule, {.value = 0.0F}, coarse));

    question.centre = {1.5F, 0, 0.5F};  // in the gap that the missing triangle leaves
    EXPECT_TRUE(passes(rule, {.value = 0.5F}));
    question.centre = {-0.0009F, 0, 2};
    EXPECT_TRUE(passes(rule, {.value = 0.0F}));
    EXPECT_FALSE(passes(rule, {.invalid_param = true}));
    question.centre.x = -0.0011F;
    EXPECT_TRUE(passes(rule, {.invalid_param = true}));
    EXPECT_FALSE(passes(rule, {.value = 0.0F}));

    question = {.start = 3, .centre = {8, 0, 1.5F}};
    EXPECT_TRUE(passes(rule, {.value = 2.0F}));
    question = {.start = 5, .centre = {1, 0, 50}};
    EXPECT_TRUE(passes(rule, {.value = 2.0F}));
    EXPECT_FALSE(passes(rule, {.value = 0.0F}));
    question.start = 6;
    EXPECT_TRUE(passes(rule, {.invalid_param = true}));
}

}  // namespace
}  // namespace vicinity::oracle::walking_test
