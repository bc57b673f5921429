// Where stock's nearest polygon is right, the cure gives the same, bit for bit.

#include <gtest/gtest.h>

#include <random>

#include "harness/check/runner.hpp"
#include "harness/subjects/loaded_level.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::nearest_test {
namespace {

TEST(CuredNearest, IsStocksWhereverThatIsRight) {
    int compared = 0;
    for (const char* name : {"keep", "market", "downs_far", "harbour_far", "town"}) {
        const io::Level level = samples::read(name);
        const subjects::LoadedLevel stock(level, subjects::subject_named("detour"));
        const check::JudgedLinks links(level, stock);
        check::Runner runner(check::target_named("nearest"), *stock.world);
        runner.use_links(links);
        const auto cured = stock.world->caller("nearest", subjects::Implementation::cure);
        std::mt19937 random(1);
        for (int i = 0; i < 3000; ++i) {
            // Corners and edges are where polygons tie.
            const model::Outline& corners =
                links.claimed.nodes[random() % links.claimed.nodes.size()].corners;
            model::Question asked{
                .centre = generate::between(corners[0], corners[1], static_cast<double>(random() % 3) / 2),
                .extents = {2, 4, 2}};
            for (const auto axis : {&model::Point::x, &model::Point::y, &model::Point::z})
                asked.centre.*axis += i % 2 == 0 ? 0 : static_cast<float>(random() % 41) / 10 - 2;
            if (i % 5 == 0) asked.options[model::list] = {0};
            check::Judgement judged = runner.judge(asked, false);
            if (judged.failure) continue;
            ++compared;
            model::Answer answer = cured->ask(asked);
            // Stock's spare node may add a tile's first polygon, which by luck is near enough to pass.
            for (model::Answer* listing : {&answer, &judged.actual})
                std::erase_if(listing->polygons,
                              [&](model::Ref ref) { return links.linker->placed(ref).ref == ref; });
            ASSERT_EQ(answer, judged.actual) << name << " at " << check::spelt(asked.centre) << "\n"
                                             << check::describe(answer, runner.query.gives) << "\n"
                                             << check::describe(judged.actual, runner.query.gives);
        }
    }
    EXPECT_GT(compared, 14000);
}

}  // namespace
}  // namespace vicinity::nearest_test
