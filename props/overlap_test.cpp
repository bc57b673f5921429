// Laws of the overlap test.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "harness/model/shapes.hpp"
#include "harness/oracle/geometry.hpp"
#include "props/engine.hpp"

namespace vicinity::props::overlap_test {
namespace {

constexpr const char* overlap_is_stock = "stock Detour's overlap test does not keep this rule";

void expect_answer(const subjects::Subject& subject, const model::OverlapCase& pair, bool expected,
                   const char* check, const std::string& how) {
    const auto word = [](bool overlap) { return overlap ? "they overlap" : "they are apart"; };
    for (const bool actual : subject.overlap(pair.a, pair.b, pair.tolerance)) {
        if (actual != expected)
            check::stop(check, how + "\nexpected: " + word(expected) + "\ncame:     " + word(actual));
    }
}

TEST(Overlap, OfRectanglesIsWhetherTheShortestMoveThatPartsThemPassesTheTolerance) {
    const subjects::Subject& subject = chosen_trial().subject;
    if (subject.traits().stock_queries()) GTEST_SKIP() << overlap_is_stock;
    expect_law_of_drawn(2000, subject, [&](model::Case& drawn) {
        // Quarters make ties common, and stay exact however far out.
        const auto quarters = [](int least, int most) {
            return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(least, most))) / 4;
        };
        const float far = *rc::gen::element(0.0F, -4096.0F, 1e6F);
        const auto rectangle = [&] {
            const std::array sizes{far + quarters(0, 8), far + quarters(0, 8), quarters(1, 9),
                                   quarters(1, 9)};
            return model::shapes::rectangle(sizes[0], sizes[1], sizes[0] + sizes[2], sizes[1] + sizes[3])
                .corners;
        };
        const model::OverlapCase pair{rectangle(), rectangle(), quarters(0, 4)};
        drawn = {"overlap", pair};
        const auto& [a, b, tolerance] = pair;
        const float depth = std::min({a[2].x - b[0].x, b[2].x - a[0].x, a[2].z - b[0].z, b[2].z - a[0].z});
        expect_answer(subject, pair, depth > tolerance, "overlap-depth", "two rectangles");
    });
}

TEST(Overlap, WithNoToleranceMatchesRelate) {
    const subjects::Subject& subject = chosen_trial().subject;
    if (subject.traits().stock_queries()) GTEST_SKIP() << overlap_is_stock;
    expect_law("overlap", 3000, subject, [&](const model::Case& tried) {
        const auto& pair = std::get<model::OverlapCase>(tried.body);
        expect_answer(subject, {pair.a, pair.b, 0}, oracle::interiors_meet(pair.a, pair.b), "overlap-relate",
                      "two polygons at tolerance 0");
    });
}

TEST(Overlap, IgnoresOrderWindingFirstCornerAndHeight) {
    const subjects::Subject& subject = chosen_trial().subject;
    if (subject.traits().stock_queries()) GTEST_SKIP() << overlap_is_stock;
    expect_law("overlap", 5000, subject, [&](const model::Case& tried) {
        auto pair = std::get<model::OverlapCase>(tried.body);
        const bool first = subject.overlap(pair.a, pair.b, pair.tolerance).front();
        for (int side = 0; side < 2; ++side) {
            std::swap(pair.a, pair.b);
            expect_answer(subject, pair, first, "overlap-symmetry", "the polygons swapped");
            std::reverse(pair.a.begin(), pair.a.end());
            expect_answer(subject, pair, first, "overlap-winding", "one polygon wound the other way");
            for (std::size_t turn = 1; turn < pair.a.size(); ++turn) {
                std::rotate(pair.a.begin(), pair.a.begin() + 1, pair.a.end());
                expect_answer(subject, pair, first, "overlap-first-corner", "one started at another corner");
            }
            for (model::Point& corner : pair.a) corner.y = 1000 - corner.z;
            expect_answer(subject, pair, first, "overlap-height", "one polygon lifted and tilted");
        }
    });
}

}  // namespace
}  // namespace vicinity::props::overlap_test
