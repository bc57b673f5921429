#include "harness/oracle/routes.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "harness/model/shapes.hpp"

namespace vicinity::oracle::routes_test {
namespace {

using namespace model;

constexpr int side = 9;

/// An uneven lattice of rectangles. Some of those at odd places are pillars, which the filter refuses.
struct Hall {
    explicit Hall(std::mt19937& random) {
        for (std::array<float, side + 1>* lines : {&xs, &zs})
            for (int i = 1; i <= side; ++i)
                (*lines)[i] = (*lines)[i - 1] + static_cast<float>(1 + random() % 12);
        for (int i = 0; i < side * side; ++i) {
            const int x = i % side;
            const int z = i / side;
            const bool is_pillar = x % 2 == 1 && z % 2 == 1 && random() % 4 != 0;
            const Polygon shape = shapes::rectangle(xs[x], zs[z], xs[x + 1], zs[z + 1]);
            Node node{static_cast<Ref>(i + 1), shape.corners, static_cast<std::uint16_t>(is_pillar ? 0 : 1)};
            if (x > 0) node.links.push_back({node.ref - 1, shapes::low_x});
            if (z + 1 < side) node.links.push_back({node.ref + side, shapes::high_z});
            if (x + 1 < side) node.links.push_back({node.ref + 1, shapes::high_x});
            if (z > 0) node.links.push_back({node.ref - side, shapes::low_z});
            graph.nodes.push_back(node);
        }
    }

    bool is_clear(Point a, Point b) const {
        return std::ranges::none_of(graph.nodes, [&](const Node& node) {
            double first = 0;
            double last = 1;
            for (const auto axis : {&Point::x, &Point::z}) {
                const double low = (node.corners[0].*axis + 1e-9 - a.*axis) / (b.*axis - a.*axis);
                const double high = (node.corners[2].*axis - 1e-9 - a.*axis) / (b.*axis - a.*axis);
                first = std::max(first, std::min(low, high));
                last = std::min(last, std::max(low, high));
            }
            return node.flags == 0 && first < last;
        });
    }

    /// Bellman and Ford, over the pillars' corners.
    double shortest(Point from, Point to) const {
        std::vector<std::pair<Point, double>> places{{from, 0}, {to, HUGE_VAL}};
        for (const Node& node : graph.nodes)
            for (const Point& corner : node.corners)
                if (node.flags == 0) places.emplace_back(corner, HUGE_VAL);
        for (bool changed = true; std::exchange(changed, false);) {
            for (const auto& [a, to_a] : places) {
                for (auto& [b, to_b] : places) {
                    const double there = to_a + std::hypot(double{b.x} - a.x, double{b.z} - a.z);
                    if (there >= to_b || !is_clear(a, b)) continue;
                    to_b = there;
                    changed = true;
                }
            }
        }
        return places[1].second;
    }

    std::array<float, side + 1> xs{};
    std::array<float, side + 1> zs{};
    Graph graph;
};

TEST(Routes, TheCheapestCanBeWalkedAndIsNearlyTheShortest) {
    std::mt19937 random(1);
    const CostOf alike = [](const Node&) { return 1.0; };
    int bent = 0;
    for (int round = 0; round < 40; ++round) {
        const Hall hall(random);
        const Node& start = hall.graph.nodes[random() % side];
        const Node& goal = hall.graph.nodes[side * side - 1 - random() % side];
        const Question asked{
            .start = start.ref, .centre = start.middle(), .end = goal.middle(), .goal = goal.ref};
        const std::vector<Ref> corridor = Routes(hall.graph).cheapest(asked, alike, HUGE_VAL);
        const Line line = line_through(hall.graph, corridor, asked, alike).value();
        const double shortest = hall.shortest(asked.centre, asked.end);
        EXPECT_GE(line.length, shortest * (1 - 1e-6));
        EXPECT_LE(line.length, shortest * 1.02);
        bent += line.points.size() > 2 ? 1 : 0;
    }
    EXPECT_GT(bent, 20);
}

TEST(Routes, AreCutByTheFilterAndGoOneWayOnly) {
    Graph graph;
    for (Ref ref = 1; ref <= 3; ++ref)
        graph.nodes.push_back({ref, shapes::rectangle(0, 0, 1, 1).corners, static_cast<std::uint16_t>(ref)});
    graph.at(1).links = {{2, 0}};
    graph.at(2).links = {{1, 0}, {3, 1}};
    const Routes routes(graph);
    EXPECT_EQ(routes.reached_from(1, {}), (std::vector{true, true, true}));
    EXPECT_EQ(routes.reached_from(3, {}), (std::vector{false, false, true}));
    EXPECT_EQ(routes.reached_from(1, {.include = 1}), (std::vector{true, false, false}));
    EXPECT_EQ(routes.components({})[0], routes.components({})[1]);
    EXPECT_NE(routes.components({})[0], routes.components({})[2]);
}

}  // namespace
}  // namespace vicinity::oracle::routes_test
