// What byte format 3 reaches. Each kind is seen in the question that was made.

#include "harness/check/runner.hpp"
#include "harness/oracle/plane.hpp"
#include "props/census.hpp"
#include "props/engine.hpp"

namespace vicinity::props::census_habits_test {
namespace {

/// Whether two links of one edge lead to ground that lies more than `climb` apart in height.
bool has_two_floors(const model::Graph& graph, const model::Node& node, double climb) {
    for (const model::Link& a : node.links) {
        for (const model::Link& b : node.links) {
            if (a.edge == b.edge && a.side != model::no_side && a.from < b.to && b.from < a.to &&
                graph.find(a.target)->corners[0].y - graph.find(b.target)->corners[0].y > climb)
                return true;
        }
    }
    return false;
}

TEST(Census, WorldsOfVersion3AreAskedAsGamesAsk) {
    const subjects::Subject& subject = subjects::subject_named("vicinity");
    Census census;
    const auto count = [&](const model::Case& tried) {
        census.next_case();
        const model::Settings& settings = std::get<model::WorldCase>(tried.body).settings;
        const double unit = settings.tile_width / 8;
        const check::Verdict verdict = check::run_case(tried, subject, [&](const check::Moment& moment) {
            const model::Node* const start =
                moment.judged ? moment.graph->find(moment.judged->question.start) : nullptr;
            if (start == nullptr || !oracle::is_finite(moment.judged->question.centre)) return;
            const model::Question& asked = moment.judged->question;
            const double outside = oracle::distance(oracle::spot_of(asked.centre), *start);
            census.note("a start beside its polygon", outside > 0.05 * unit && outside < unit, 0.2);
            census.note("a start on a connection", start->off_mesh);
            census.note("a goal above", asked.end.y > asked.centre.y + 2 * unit, 0.2);
            census.note("a goal below", asked.end.y < asked.centre.y - 2 * unit, 0.1);
            census.note("room for 3 or fewer", asked.max_results <= 3, 0.2);
            census.note("a ledge over a floor", has_two_floors(*moment.graph, *start, unit));
        });
        if (const check::Failure* failure = verdict.first_not({})) throw check::Stop{*failure};
    };
    expect_law_of_generated("move", 1000, subject, count, 3);
    if (!HasFailure()) census.expect_every_kind(6);
}

}  // namespace
}  // namespace vicinity::props::census_habits_test
