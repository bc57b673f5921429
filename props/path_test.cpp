// How long our paths are. No single one need be the shortest, so they are held to their share of detours.

#include <gtest/gtest.h>

#include <cmath>
#include <iostream>

#include "harness/check/runner.hpp"
#include "props/chance.hpp"
#include "props/engine.hpp"

namespace vicinity::props::path_test {
namespace {

struct Detours {
    int paths = 0;
    int too_long = 0;
};

/// By whether they have costs, and whether they are prepared.
std::array<Detours, 4> count_detours(const subjects::Subject& subject) {
    std::array<Detours, 4> counts;
    expect_law_of_generated("path", 1500, subject, [&](const model::Case& tried) {
        check::run_case(tried, subject, [&](const check::Moment& moment) {
            if (moment.judged == nullptr || !moment.judged->ruling.route) return;
            const oracle::RouteFigures& route = *moment.judged->ruling.route;
            const auto& options = moment.judged->question.options;
            Detours& count = counts.at((options[model::costs] ? 1 : 0) + (options[model::prepared] ? 2 : 0));
            count.paths += route.least_cost > 0 ? 1 : 0;
            count.too_long += route.cost > 1.05 * route.least_cost ? 1 : 0;
        });
    });
    return counts;
}

TEST(Paths, AreSeldomMuchDearerThanTheCheapest) {
    for (const char* name : {"vicinity", "drop-in"}) {
        if (subjects::find_subject(name) == nullptr) continue;
        const std::array<Detours, 4> counts = count_detours(subjects::subject_named(name));
        for (std::size_t kind = 0; kind < counts.size(); ++kind) {
            const auto [paths, too_long] = counts[kind];
            std::cout << name << (kind % 2 != 0 ? ", costs" : "") << (kind >= 2 ? ", prepared" : "") << ": "
                      << too_long << " of " << paths << '\n';
            // These worlds are far rougher than a level. Stock has 3% in them, and 11% with costs.
            EXPECT_LE(too_long, most_by_chance(kind % 2 != 0 ? 0.07 : 0.02, paths)) << "FINDING detours";
        }
    }
}

}  // namespace
}  // namespace vicinity::props::path_test
