// What the worlds for the queries that search reach.

#include "harness/check/runner.hpp"
#include "props/census.hpp"
#include "props/engine.hpp"

namespace vicinity::props::census_searching_test {
namespace {

void note_tile(const model::Tile& tile, Census& census) {
    census.note("no tree", !tile.tree, 0.1);
    census.note("a spare node", tile.tree && tile.tree->has_spare_node, 0.1);
    for (const model::Polygon& polygon : tile.polygons) {
        census.note("an area that costs more", polygon.area != 0, 0.3);
        if (!tile.tree || polygon.detail_points.empty()) continue;
        const float top =
            tile.tree->low.y + static_cast<float>(polygon.leaf[4] + 1) / tile.tree->steps_per_unit;
        const bool is_hill =
            polygon.detail_points[0].y > std::ranges::max(polygon.corners, {}, &model::Point::y).y;
        census.note("a hill within its leaf", is_hill && polygon.detail_points[0].y <= top, 0.1);
        census.note("a hill above its leaf", polygon.detail_points[0].y > top);
    }
}

TEST(Census, WorldsForSearchingHaveTreesHillsIslandsAndChanges) {
    const subjects::Subject* const subject = subjects::find_subject("detour");
    if (subject == nullptr) GTEST_SKIP() << "this build has no Detour";
    Census census;
    const auto count = [&](const model::Case& tried) {
        census.next_case();
        for (const model::Step& step : std::get<model::WorldCase>(tried.body).steps)
            if (const auto* add = std::get_if<model::AddTile>(&step)) note_tile(add->tile, census);
        check::run_case(tried, *subject, [&](const check::Moment& moment) {
            if (moment.judged == nullptr) return;
            const model::Answer& answer = moment.judged->actual;
            const auto& route = moment.judged->ruling.route;
            census.note("a goal on another island", route && !route->is_reachable, 0.2);
            census.note("a heap of five levels",
                        std::ranges::count(answer.nodes, true, &model::SearchNode::is_open) >= 16,
                        Census::rare);
            census.note("a pool that runs out", answer.out_of_nodes);
            census.note("a change between slices", answer.was_interrupted);
        });
    };
    expect_law_of_generated("path", 1000, *subject, count);
    if (!HasFailure()) census.expect_every_kind(9);
}

}  // namespace
}  // namespace vicinity::props::census_searching_test
