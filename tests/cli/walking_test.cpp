// --query, on the commands that take a level.

#include "harness/check/target.hpp"
#include "harness/draw/pictures.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::cli::walking_test {
namespace {

using Queries = CommandTest;

const std::string market = samples::path_of("market");

Words ask(const std::string& query, const Words& more) {
    return Words{"query", market, "--query", query} + more;
}

std::string text_of(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

TEST_F(Queries, EachGiveTheirAnswerAndAPicture) {
    // The square's edge is at x = 23.1, an agent's radius and a cell in from 24.
    const Words here{"--centre", "22.6,0.2,-20", "--svg", "picture.svg"};
    const auto answer = [&](const std::string& query, const Words& more = {}) {
        const Json reply = json(0, ask(query, here + more));
        EXPECT_EQ(reply.at("flags"), Json::array()) << query;
        const std::string svg = text_of(folder / "picture.svg");
        EXPECT_EQ(draw::find_svg_fault(svg), std::nullopt) << query;
        EXPECT_TRUE(contains(svg, "<polygon ")) << query;
        return reply;
    };
    EXPECT_NEAR(answer("distance", {"--radius", "3"}).at("distance").get<double>(), 0.5, 1e-4);
    EXPECT_NEAR(answer("move", {"--end", "30,0.2,-20"}).at("position").at(0).get<double>(), 23.1, 1e-4);
    EXPECT_NEAR(answer("height").at("height").get<double>(), 0.2, 1e-4);
    EXPECT_NEAR(answer("boundary", {"--radius", "3"}).at("segments").at(0).at("from").at(0).get<double>(),
                23.1, 1e-4);
    EXPECT_NEAR(answer("ray", {"--end", "23.6,0.2,-20", "--costs"}).at("cost").get<double>(), 0.5 * 64, 1e-2);
    const Json points = answer("straight", {"--end", "0,0.2,9"}).at("points");
    EXPECT_EQ(points.back().at("kind"), "end");
    EXPECT_GT(answer("straight", {"--end", "0,0.2,9", "--crossings", "all"}).at("points").size(),
              points.size());
    EXPECT_EQ(answer("straight", {"--end", "0,0.2,9", "--corridor", points.at(0).at("polygon")})
                  .at("points")
                  .size(),
              2U);
    EXPECT_GT(answer("walls", {"--openings"}).at("segments").size(), answer("walls").at("segments").size());
}

TEST_F(Queries, AStraightPathGoesAnyDistanceAndSaysWhatItCannotReach) {
    // A lane, cut off from its last square.
    model::Tile lane = model::shapes::grid(3001, 1);
    lane.polygons[2999].edges[model::shapes::high_x] = lane.polygons[3000].edges[model::shapes::low_x] = {};
    write("lane", samples::must(io::write_level(
                      {.options = {.tile_width = 4000, .max_tiles = 1, .refs = RefLayout::narrow(1, 4096)},
                       .tiles = {{subjects::to_library(lane)}}})));
    for (const char* subject : {"vicinity", "detour"}) {
        if (subjects::find_subject(subject) == nullptr) continue;
        const Words path{"query",     "lane",  "--query",  "straight",
                         "--subject", subject, "--centre", "0.5,0,0.5"};
        const auto expect_end = [&](const Words& more, double x, const Words& flags) {
            const Json answer = json(0, path + more);
            EXPECT_EQ(answer.at("points").back().at("position").at(0), x) << subject;
            EXPECT_EQ(answer.at("flags").get<Words>(), flags) << subject;
            return answer.at("points").size();
        };
        expect_end({"--end", "2999.5,0,0.5"}, 2999.5, {});
        EXPECT_EQ(
            expect_end({"--end", "900.5,0,0.5", "--via", "600.5,0,0.5", "--crossings", "all"}, 900.5, {}),
            902U);
        expect_end({"--end", "3000.5,0,0.5"}, 3000, {"partial"});
        expect_end({"--end", "9.5,0,50"}, 9.5, {"partial"});
        expect_end({"--end", "9.5,0,0.5", "--exclude", "1"}, 1, {"partial"});
        expect_end({"--end", "9.5,0,0.5", "--via", "4.5,0,50"}, 9.5, {"partial"});
        EXPECT_TRUE(
            contains(run(0, path + Words{"--end", "3000.5,0,0.5"}).out, "3000.5,0,0.5 cannot be reached"));
    }
}

TEST_F(Queries, RefuseOptionsThatAreMissingOrNotTheirs) {
    const Words here{"--centre", "0,0,9"};
    EXPECT_TRUE(contains(run(2, ask("move", here)).errors, "--end is required"));
    EXPECT_TRUE(contains(run(2, ask("height", here + Words{"--radius", "1"})).errors, "takes no --radius"));
    EXPECT_TRUE(contains(run(2, ask("move", here + Words{"--end", "0,0,0", "--max-results", "0"})).errors,
                         "1 or more"));
    EXPECT_TRUE(contains(run(2, ask("height", here + Words{"--costs"})).errors, "takes no --costs"));
    EXPECT_TRUE(contains(run(2, ask("straight", here + Words{"--crossings", "some"})).errors,
                         "not one of areas, all"));
    EXPECT_TRUE(contains(run(2, ask("straight", here + Words{"--end", "0,0,0", "--corridor", "7"})).errors,
                         "--corridor has 7"));
    EXPECT_TRUE(contains(run(2, ask("all", here)).errors, "'all' is not one of neighbourhood, walls"));
    EXPECT_TRUE(
        contains(run(2, ask("walls", here + Words{"--subject", "classic"})).errors, "has no query 'walls'"));
}

TEST_F(Queries, AreAllRightInOurSubjectsOnTheSamplesThatStockGetsWrong) {
    for (const char* level : {"market", "downs_far"}) {
        for (const char* subject : {"vicinity", "drop-in"}) {
            if (subjects::find_subject(subject) == nullptr) continue;
            const Json report = json(0, {"audit", samples::path_of(level), "--query", "all", "--subject",
                                         subject, "--noticeable", "0"});
            EXPECT_EQ(report.at("by_query").size(),
                      std::ranges::count_if(check::all_queries(), [&](const check::Target* query) {
                          return query->runs_on(subjects::subject_named(subject));
                      }));
            for (const Json& tally : report.at("by_query")) EXPECT_GT(tally.at("queries"), 100);
        }
    }
}

#ifdef VICINITY_FORKS
TEST_F(Queries, ShowStocksFaultsInOneReportWithCasesThatReplay) {
    const Json report = json(1, {"audit", market, "--query", "all", "--report", "report"});
    const std::set<std::string> causes = causes_in(report);
    for (const char* cause :
         {"lost-step", "part-open-edge", "unseen-wall", "boundary-cut-short", "rim-refused"})
        EXPECT_TRUE(causes.contains(cause)) << cause;
    EXPECT_FALSE(causes.contains("unexplained"));
    EXPECT_TRUE(contains(text_of(folder / "report/index.html"), "part-open-edge in move"));
    EXPECT_EQ(causes_in(json(1, {"replay", "report"})), causes);

    EXPECT_EQ(causes_in(json(1, {"audit", samples::path_of("downs_far"), "--query", "move"})),
              std::set<std::string>{"lost-step"});
    EXPECT_EQ(json(0, {"audit", market, "--query", "move", "--noticeable", "99"}).at("wrong"), 0);
}
#endif

TEST_F(Queries, AreAskedByAPlainAuditAndCanBeTimed) {
    EXPECT_TRUE(
        contains(run(0, {"audit", market, "--subject", "vicinity", "--sample", "5"}).out, "straight"));
    const Json timed = json(0, {"bench", market, "--query", "move", "--queries", "50"});
    EXPECT_FALSE(timed.at("subjects").contains("classic"));
    EXPECT_GE(timed.at("subjects").at("vicinity").at("mean_polygons"), 1);
}

}  // namespace
}  // namespace vicinity::cli::walking_test
