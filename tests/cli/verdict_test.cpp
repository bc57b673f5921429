// From a place in a report to a verdict and a case.

#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::cli::verdict_test {
namespace {

class Verdicts : public CommandTest {
protected:
    const Words in_harbour{
        "query", samples::path_of("harbour_far"), "--centre", "4997.9,1.2,4997.4", "--radius", "7.2"};
};

TEST_F(Verdicts, AQueryIsJudgedAndKeepsItsExitCode) {
    const Json right = json(0, in_harbour);
    EXPECT_EQ(right.at("verdict").at("right"), true);
    EXPECT_EQ(right.at("verdict").at("cause"), nullptr);
    const Json wrong = json(0, in_harbour + Words{"--subject", "classic"}).at("verdict");
    EXPECT_EQ(wrong.at("right"), false);
    EXPECT_EQ(wrong.at("cause"), "false-overlap");
    EXPECT_EQ(wrong.at("expected").at("polygons"), right.at("polygons"));
    EXPECT_TRUE(
        contains(run(0, in_harbour + Words{"--subject", "classic"}).out, "the right answer: 19 polygons"));
}

TEST_F(Verdicts, ASavedCaseNamesItsSubjectAndGivesTheSameVerdict) {
    run(0, in_harbour + Words{"--subject", "classic", "--save-case", "wrong.case"});
    EXPECT_TRUE(contains(read("wrong.case"), "subject classic"));
    EXPECT_LT(read("wrong.case").size(), 1500U);
    EXPECT_EQ(causes_in(json(1, {"replay", "wrong.case"})), std::set<std::string>{"false-overlap"});
    run(0, {"replay", "wrong.case", "--subject", "vicinity"});

    run(0, in_harbour + Words{"--save-case", "right.case"});
    run(0, {"replay", "right.case"});
    run(1, {"replay", "right.case", "--subject", "classic"});
    write("mine.case", std::string("notes"));
    run(2, in_harbour + Words{"--save-case", "mine.case"});
    EXPECT_EQ(read("mine.case"), "notes");
}

TEST_F(Verdicts, EveryCommandOfAnAuditFailsAsItSays) {
    if (!has_detour()) GTEST_SKIP() << "This build has no Detour.";
    fs::copy_file(samples::path_of("market"), folder / "it's a level");
    const Json report = json(1, {"audit", "it's a level"});
    ASSERT_GE(report.at("findings").size(), 5U);
    for (const Json& finding : report.at("findings")) {
        const Json& place = finding.at("places").at(0);
        EXPECT_GT(place.at("difference").get<std::string>().size(), 20U);
        const std::string command = place.at("command");
        EXPECT_EQ(json_of_printed(0, command + " --save-case found.case").at("verdict").at("cause"),
                  finding.at("cause"))
            << command;
        EXPECT_TRUE(causes_in(json(1, {"replay", "found.case"})).contains(finding.at("cause"))) << command;
    }
}

TEST_F(Verdicts, AnAuditKeepsEvenAndAimedQuestionsApart) {
    const Json all = json(0, {"audit", samples::path_of("tower"), "--subject", "vicinity"});
    EXPECT_EQ(all.at("by_query").size(), 10U);
    EXPECT_GT(all.at("aimed").at("queries"), 1000);
    EXPECT_EQ(all.at("queries"),
              all.at("even").at("queries").get<int>() + all.at("aimed").at("queries").get<int>());
    const Json some = json(0, {"audit", samples::path_of("tower"), "--subject", "vicinity", "--query", "move",
                               "--sample", "50", "--report", "out"});
    EXPECT_EQ(some.at("even").at("queries"), 50);
    EXPECT_EQ(some.at("aimed").at("queries"), 0);
    EXPECT_EQ(some.at("not_asked").size(), 2U);
    EXPECT_FALSE(contains(read("out/index.html"), "questions aimed"));
}

TEST_F(Verdicts, AnAuditLooksAtOnePlace) {
    const Words audit{"audit", samples::path_of("harbour_far"), "--subject", "classic", "--within", "2",
                      "--near"};
    const Json report = json(1, audit + Words{"4997.9,1.2,4997.4"});
    EXPECT_GE(report.at("queries"), 2000);
    for (const Json& place : report.at("findings").at(0).at("places"))
        EXPECT_LE(std::hypot(place.at("centre")[0].get<double>() - 4997.9,
                             place.at("centre")[2].get<double>() - 4997.4),
                  2.001);
    expect_refusal(audit + Words{"4997.9,50,4997.4"}, "The nearest is at");
    expect_refusal(audit + Words{"0,0,0"}, "no ground within 2 of 0,0,0");
}

}  // namespace
}  // namespace vicinity::cli::verdict_test
