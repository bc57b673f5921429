// What `verify` says. tests/forks has whether it passes and fails the right forks.

#include "harness/check/target.hpp"
#include "tests/cli/command.hpp"

namespace vicinity::cli::verify_test {
namespace {

using Verify = CommandTest;

const Words briefly{"verify", "--seconds", "1"};

TEST_F(Verify, PassesOurLibraryOnEveryTarget) {
    const Json report = json(0, briefly + Words{"--subject", "vicinity"});
    EXPECT_EQ(report.at("has"), Json::array());
    EXPECT_EQ(report.at("mended").size() + report.at("not_tested").size(), check::known_causes().size());
    for (const check::Target& target : check::all_targets())
        EXPECT_EQ(report.at("targets").contains(target.name),
                  target.subjects.front() != "detour" && (target.name != "differential" || has_detour()))
            << target.name;
}

TEST_F(Verify, CallsNoCauseMendedThatItDidNotTest) {
    const Words classic = briefly + Words{"--subject", "classic", "--accept", "known"};
    const Json report = json(0, classic);
    for (const check::Target& target : check::all_targets()) {
        for (const check::Cause* cause : target.causes) {
            const auto is_in = [&](const char* list) {
                return std::ranges::count(report.value(list, Words{}), cause->name) != 0;
            };
            EXPECT_EQ(is_in("has") || is_in("mended"), report.at("targets").contains(target.name))
                << cause->name;
            EXPECT_NE(is_in("has") || is_in("mended"), is_in("not_tested")) << cause->name;
        }
    }
    EXPECT_TRUE(contains(run(0, classic).out, "lost-step              not tested"));
}

TEST_F(Verify, GivesItsVerdictThoughNoFindingCanBeSaved) {
    environment = {"VICINITY_FINDINGS=" + write("file", std::string("mine"))};
    const Words classic =
        briefly + Words{"--subject", "classic", "--accept", all_causes_but("unchecked-sibling")};
    const Said said = run(2, classic);
    for (const char* part : {"FINDING query-answer.unchecked-sibling", "\nvicinity-case ", "\nFailed, by"})
        EXPECT_TRUE(contains(said.out, part));
    EXPECT_TRUE(contains(said.errors, "cannot write"));
    EXPECT_EQ(json(2, classic).at("findings").at(0).at("case"), nullptr);
}

#ifdef VICINITY_FORKS
/// Only a Detour that is older or newer than Debian's has them.
const Words of_other_ages{"doubled-link",      "old-landing", "old-height",     "ray-cut-short",
                          "old-closest-point", "first-128",   "unsorted-flood", "stray-point"};

TEST_F(Verify, FindsEveryKnownCauseInStockAndSavesThoseNotAccepted) {
    std::string accepted;
    for (const check::Cause* cause : check::known_causes()) {
        if (cause->name != "unchecked-sibling" && cause->name != "lost-step")
            (accepted += cause->name) += ',';
    }
    const Json report = json(1, briefly + Words{"--accept", accepted});
    EXPECT_EQ(report.at("mended").get<Words>(), of_other_ages);
    EXPECT_EQ(causes_in(report), (std::set<std::string>{"unchecked-sibling", "lost-step"}));
    EXPECT_EQ(causes_in(json(1, {"replay", "vicinity-findings"})), causes_in(report));
    EXPECT_EQ(report.at("notes"), Json::array());
    for (const Json& capacity : report.at("capacities"))
        EXPECT_EQ(capacity.at("measured"), capacity.at("stock"));
}

// Or else a short run on a slow machine would call it mended.
TEST_F(Verify, HasAFixedCaseForEveryKnownCause) {
    std::set<std::string_view> unshown;
    for (const check::Cause* cause : check::known_causes()) unshown.insert(cause->name);
    for (const check::Target& target : check::all_targets()) {
        for (const model::Body& body : target.fixed_cases()) {
            const check::Verdict verdict =
                check::run_case({std::string(target.name), body}, subjects::subject_named("detour"));
            for (const check::Failure& failure : verdict.failures) unshown.erase(failure.cause->name);
        }
    }
    EXPECT_EQ(unshown, std::set<std::string_view>(of_other_ages.begin(), of_other_ages.end()));
}

TEST_F(Verify, TellsWhatAForkHasChanged) {
    const auto report_on = [&](const char* fork) {
        use_fork(fork);
        return json(0, briefly + Words{"--accept", "known"});
    };
    EXPECT_EQ(report_on("tiny-pool-128").at("capacities").at("search-nodes").at("measured"), 128);
    EXPECT_EQ(report_on("links-per-edge-16").at("capacities").at("links-per-edge").at("measured"), 16);
    EXPECT_EQ(report_on("corner-links-mended").at("mended").get<Words>(),
              Words{"false-link"} + of_other_ages);
    EXPECT_TRUE(contains(report_on("stale-corridor-mended").at("mended").dump(), "stale-corridor"));
    EXPECT_TRUE(contains(report_on("inner-links-reversed").at("notes").dump(), "bit for bit"));
    // It keeps a rare false overlap, which a run this short may or may not meet.
    EXPECT_TRUE(contains(report_on("overlap-margin-0.01").at("mended").dump(), "missed-overlap"));
    EXPECT_TRUE(contains(report_on("ray-stops-when-full").at("has").dump(), "ray-cut-short"));
    EXPECT_TRUE(contains(report_on("hash-lowbias32").at("notes").dump(), "hash is not stock's"));
    // A Detour from before 2019 looks just the same, so the note cannot name the reason.
    const std::string notes = report_on("fast-maths").at("notes").dump();
    EXPECT_TRUE(contains(notes, "accepts an infinite position"));
    EXPECT_FALSE(contains(notes, "fast maths"));
}

TEST_F(Verify, NamesTheFunctionAtFaultAndWhatItDidNotCheck) {
    use_fork("queue-skips-last-slot");
    const Json report = json(1, {"verify", "--accept", "known"});
    EXPECT_TRUE(contains(report.at("unchecked").dump(), "dtCrowd"));
    EXPECT_FALSE(contains(report.at("unchecked").dump(), "findPath"));
    for (const Json& finding : report.at("findings")) EXPECT_NE(finding.at("function"), "");
    EXPECT_TRUE(contains(run(1, {"replay", "vicinity-findings"}).out, "at fault: "));
}

// A generator or a cause that changes makes it stale. docs/verify.md says how to write it again.
TEST_F(Verify, StocksBaselineIsWhatStockDoes) {
    run(0, {"verify", "--write-baseline", "stock.json"});
    const Json report = json(0, briefly + Words{"--accept", "known"});
    EXPECT_EQ(Json::parse(read("stock.json")).at("targets"),
              Json::parse(read(VICINITY_STOCK_BASELINE)).at("targets"));
    EXPECT_EQ(report.at("baseline").at("name"), "stock");
}

TEST_F(Verify, HoldsAForkToItsOwnBaseline) {
    use_fork("overlap-margin-0.01");
    run(0, {"verify", "--write-baseline", "ours.json"});
    const Words again{"verify", "--accept", "known", "--baseline", "ours.json", "--seconds", "3"};
    run(0, again);
    // It loses its mend, and is stock again.
    environment.clear();
    const Json report = json(1, again);
    EXPECT_TRUE(contains(report.at("findings").dump(), "worse-than-baseline"));
    run(1, {"replay", "vicinity-findings", "--accept", "known"});
    use_fork("overlap-margin-0.01");
    run(0, {"replay", "vicinity-findings", "--accept", "known"});
}

TEST_F(Verify, RefusesABaselineOrAnAdapterThatIsNone) {
    const std::string mine = write("notes.txt", std::string("mine"));
    for (const char* option : {"--baseline", "--write-baseline", "--adapter"})
        EXPECT_TRUE(contains(run(2, briefly + Words{option, mine}).errors, "notes.txt")) << option;
    EXPECT_EQ(read(mine), "mine");
    EXPECT_TRUE(contains(run(2, briefly + Words{"--adapter", VICINITY_FORKS}).errors, "not an adapter"));
}
#endif

#ifdef VICINITY_CURED_COMMAND
TEST_F(Verify, FindsOnlyTheLinkersCausesInTheCure) {
    program = VICINITY_CURED_COMMAND;
    const Json report =
        json(0, briefly + Words{"--accept", "missing-link,false-link,nearest,path,around,random,nav_mesh"});
    EXPECT_TRUE(contains(report.at("has").dump(), "missing-link"));
    for (const char* cured : {"false-link", "false-overlap", "lost-step", "hit-at-vertex"})
        EXPECT_TRUE(contains(report.at("mended").dump(), cured));
}
#endif

}  // namespace
}  // namespace vicinity::cli::verify_test
