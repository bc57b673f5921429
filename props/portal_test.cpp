// Laws of portal points. The target `portal` holds every link of whole worlds to them, too.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "harness/check/world_run.hpp"
#include "harness/model/shapes.hpp"
#include "harness/oracle/plane.hpp"
#include "props/engine.hpp"

namespace vicinity::props::portal_test {
namespace {

using namespace model::shapes;

/// From and to which z an edge runs, along the border where x is 8.
using Span = std::array<double, 2>;

rc::Gen<Span> spans() {
    const auto eighths = rc::gen::resize(100, rc::gen::inRange(0, 64));
    return rc::gen::apply([](int a, int b) { return Span{std::min(a, b) / 8.0, (std::max(a, b) + 1) / 8.0}; },
                          eighths, eighths);
}

struct Border {
    Span west;
    Span east;
    std::optional<subjects::PortalEnds> eastward;
    std::optional<subjects::PortalEnds> westward;
};

/// Two polygons that face each other across a tile's border, on each subject.
void expect_border_law(const char* name, const std::function<bool(const Border&)>& holds) {
    for (const Trial& trial : trials_of("portal")) {
        expect_law_of_drawn(300, trial.subject, [&](model::Case& drawn) {
            Border made{*spans(), *spans()};
            const auto narrow = [](double z) { return static_cast<float>(z); };
            model::Tile west{.climb = 0.5F,
                             .polygons = {rectangle(0, narrow(made.west[0]), 8, narrow(made.west[1]))}};
            west.polygons[0].edges[high_x] = border(high_x);
            const model::WorldCase world =
                world_of({west, east_strip(narrow(made.east[0]), narrow(made.east[1]))}, 8, 0, {}, 0);
            drawn = {"portal", world};

            check::Run unjudged{trial.subject};
            check::WorldRun run(world, unjudged);
            for (const model::Step& step : world.steps) run.change(step);
            const std::vector<model::Node> nodes = run.world().graph().nodes;
            made.eastward = run.world().portal(nodes[0].ref, nodes[1].ref);
            made.westward = run.world().portal(nodes[1].ref, nodes[0].ref);
            check::require(holds(made), name, "the law to hold of the two portals", "a breach");
        });
    }
}

/// A link keeps each end in 255ths of its edge.
double step_of(const Span& edge) {
    return 1.001 * (edge[1] - edge[0]) / 255;
}

TEST(Portal, IsThereJustWhereTheEdgesShareALength) {
    expect_border_law("portal-exists", [](const Border& border) {
        const auto shared = oracle::intersection_on_border(border.west, border.east);
        const bool is_due = shared && (*shared)[0] < (*shared)[1];
        return border.eastward.has_value() == is_due && border.westward.has_value() == is_due;
    });
}

TEST(Portal, IsTheIntersectionOfTheTwoEdges) {
    expect_border_law("portal-intersection", [](const Border& border) {
        if (!border.westward) return true;
        const auto& [left, right] = *border.westward;
        const auto [first, last] = oracle::intersection_on_border(border.east, border.west).value();
        return left.x == 8 && right.x == 8 && std::abs(left.z - first) <= step_of(border.east) &&
               std::abs(right.z - last) <= step_of(border.east);
    });
}

TEST(Portal, BackIsTheSameWithLeftAndRightSwapped) {
    expect_border_law("portal-reverse", [](const Border& border) {
        if (!border.eastward || !border.westward) return true;
        const double leeway = step_of(border.west) + step_of(border.east);
        return std::abs(border.eastward->left.z - border.westward->right.z) <= leeway &&
               std::abs(border.eastward->right.z - border.westward->left.z) <= leeway;
    });
}

}  // namespace
}  // namespace vicinity::props::portal_test
