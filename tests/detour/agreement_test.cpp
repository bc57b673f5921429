// Games are tuned to stock Detour, so where its path or ray is right, ours must be the same. Each level gets
// 2,000 of each, times VICINITY_SCALE rounded up.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "tests/core/samples.hpp"
#include "vicinity/check/walk_judge.hpp"
#include "vicinity/queries/ray/oracle.hpp"
#include "vicinity/queries/ray/parts.hpp"
#include "vicinity/queries/straight/oracle.hpp"
#include "vicinity/queries/straight/parts.hpp"

namespace vicinity {
namespace {

using model::Question;
using model::WalkAnswer;

/// `rounding` is a length, and `reach` is that of a ray.
bool are_alike(WalkAnswer ours, const WalkAnswer& stock, double rounding, double reach) {
    const auto adopt = [](auto& mine, const auto& theirs, bool is_near) { mine = is_near ? theirs : mine; };
    const auto gap = [](const model::Point& a, const model::Point& b) {
        return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
    };
    for (std::size_t i = 0; i < std::min(ours.points.size(), stock.points.size()); ++i)
        adopt(ours.points[i].position, stock.points[i].position,
              gap(ours.points[i].position, stock.points[i].position) <= rounding);
    if (ours.value && stock.value)
        adopt(ours.value, stock.value, std::abs(*ours.value - *stock.value) * reach <= rounding);
    if (ours.normal && stock.normal)
        adopt(ours.normal, stock.normal, gap(*ours.normal, *stock.normal) <= 1e-6);
    if (ours.cost && stock.cost)
        adopt(ours.cost, stock.cost, std::abs(*ours.cost - *stock.cost) <= 64 * rounding);
    return ours == stock;
}

/// Stock gives a corner several times if tiles round it apart, and gives corners that the path only passes.
/// Where it has more points than `ours`, this drops those.
bool drop_needless_points(std::vector<model::Waypoint>& points, const std::vector<model::Waypoint>& ours,
                          double rounding) {
    const std::size_t before = points.size();
    const auto at = [&](std::size_t i) { return oracle::spot_of(points[i].position); };
    for (std::size_t i = 1; points.size() > ours.size() && i + 1 < points.size();) {
        const bool is_ours = i < ours.size() && points[i].polygon == ours[i].polygon;
        if (!is_ours && oracle::distance(at(i), std::array{at(i - 1), at(i + 1)}) <= rounding) {
            points.erase(points.begin() + static_cast<std::ptrdiff_t>(i));
        } else {
            ++i;
        }
    }
    return points.size() != before;
}

struct Tally {
    std::size_t asked = 0;
    std::size_t stock_wrong = 0;
    std::size_t needless_points = 0;
    std::size_t close_calls = 0;  ///< they differ, and each is right within rounding
};

void compare_on(const char* name, bool as_rays, std::size_t count, Tally& tally) {
    const io::Level level = samples::read(name);
    const subjects::LoadedLevel stock(level, subjects::subject_named("detour"));
    const subjects::LoadedLevel cured(level, subjects::subject_named("drop-in"));
    const check::JudgedLinks links(level, stock);
    check::Terrain terrain(links, links.claimed, links.claimed, std::nullopt, 0);
    const auto make = as_rays ? ray::make_walker : straight::make_walker;
    const auto stocks = make(*stock.world);
    const auto ours = make(*cured.world);

    for (const auto& [node, centre, end] :
         generate::probe_at_random(links.claimed, count, 1, as_rays ? 10 : 25)) {
        Question question{.start = links.claimed.nodes[node].ref, .centre = centre, .end = end};
        if (const auto kind = static_cast<std::uint32_t>(tally.asked++ % 3); kind != 2)
            question.options[0] = {kind};
        if (!as_rays) straight::find_corridor(links.claimed, question);
        const WalkAnswer theirs = stocks->ask(question, false);
        const WalkAnswer mine = ours->ask(question, false);
        const double rounding = std::max(1e-3, 4 * oracle::float_step_at(centre));
        if (are_alike(mine, theirs, rounding,
                      oracle::distance(oracle::spot_of(centre), oracle::spot_of(end))))
            continue;
        if (WalkAnswer once = theirs;
            drop_needless_points(once.points, mine.points, rounding) && are_alike(mine, once, rounding, 0)) {
            ++tally.needless_points;
            continue;
        }
        const auto is_wrong = [&](const WalkAnswer& answer) {
            const auto crossings = static_cast<oracle::Crossings>(straight::crossings_of(question));
            return (as_rays ? rule_on_ray(terrain.ground(), question, ray::costs_of(question), answer, {})
                            : rule_on_straight_path(terrain.ground(), question, crossings, answer, {}))
                .complaint;
        };
        ASSERT_EQ(is_wrong(mine), std::nullopt) << name;
        const bool wrong = is_wrong(theirs).has_value();
        ++(wrong ? tally.stock_wrong : tally.close_calls);
    }
}

TEST(PathsAndRays, AreStocksOwnWhereThatIsRight) {
    const char* const scale = std::getenv("VICINITY_SCALE");
    const auto times = static_cast<std::size_t>(std::ceil(scale != nullptr ? std::stod(scale) : 1));
    for (const bool as_rays : {false, true}) {
        Tally tally;
        for (const char* name : {"keep", "tower", "market", "harbour_far", "downs_far"})
            compare_on(name, as_rays, 2000 * times, tally);
        fmt::print("{} {}: stock is wrong in {}, has a needless point in {}, and {} are close calls\n",
                   tally.asked, as_rays ? "rays" : "paths", tally.stock_wrong, tally.needless_points,
                   tally.close_calls);
        // They are on the far levels, where floats part one corner into several, and stock names another of
        // the polygons that meet there.
        EXPECT_LT(tally.close_calls, tally.asked / 100);
    }
}

}  // namespace
}  // namespace vicinity
