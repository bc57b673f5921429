// Laws of the overlap test.

#include <gtest/gtest.h>

#include <algorithm>

#include "props/engine.hpp"
#include "vicinity/oracle/geometry.hpp"

namespace vicinity::props {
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
}  // namespace vicinity::props
