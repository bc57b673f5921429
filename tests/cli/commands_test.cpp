// Each command from end to end, on the samples and on files written here.

#include "harness/check/cases.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"

namespace vicinity::cli::commands_test {
namespace {

using namespace io::writers;
using Causes = std::set<std::string>;

class Command : public CommandTest {
protected:
    /// Three unit squares along x, whose refs are 64, 65 and 66.
    std::string write_row(const std::string& file, float at) const {
        const io::Level level{.options = {.origin = {at, 0, at},
                                          .tile_width = 3,
                                          .max_tiles = 4,
                                          .refs = RefLayout::narrow(4, 16)},
                              .tiles = {{subjects::to_library(model::shapes::grid(3, 1, {at, 0, at}))}}};
        return write(file, samples::must(io::write_level(level)));
    }

    /// Far enough out for the stock search to drop the start's neighbour.
    std::string write_case(const std::string& file, const std::string& subject) const {
        const model::WorldCase world{{},
                                     {model::AddTile{0, model::shapes::grid(3, 3, {4096, 0, 4096})},
                                      model::Ask{{0, 4}, {.centre = {4097.5F, 0, 4097.5F}, .radius = 9}}}};
        return write(file, check::to_text({"neighbourhood", world, subject}));
    }

    const std::string near = write_row("near", -3);
    const std::string far = write_row("far", 4096);
    const Words query{"query", near, "--centre", "-2.5,0,-2.5", "--radius", "9"};
};

TEST_F(Command, GivesHelpAndItsVersion) {
    const std::string help = run(0, {"--help"}).out;
    for (const char* name :
         {"info", "query", "audit", "bench", "verify", "replay", "show", "minimise", "hash"}) {
        EXPECT_TRUE(contains(help, name));
        EXPECT_TRUE(contains(run(0, {name, "--help"}).out, "Usage"));
    }
    EXPECT_TRUE(contains(run(0, {"--version"}).out, "."));
    expect_refusal({}, "Usage");
    expect_refusal({"dance"}, "dance");
}

TEST_F(Command, InfoSaysWhatAFileHolds) {
    const Json about = json(0, {"info", near});
    EXPECT_EQ(about.at("format"), "mset");
    EXPECT_EQ(about.at("ref_bits"), 32);
    EXPECT_EQ(about.at("tiles"), 1);
    EXPECT_EQ(about.at("polygons"), 3);
    EXPECT_EQ(about.at("bounds").dump(), R"({"max":[0.0,0.0,-2.0],"min":[-3.0,0.0,-3.0]})");
    EXPECT_TRUE(contains(run(0, {"info", near}).out, "takes no polygon here to overlap"));
    EXPECT_TRUE(contains(run(0, {"info", far}).out, "drops a neighbour of 3 polygons"));
}

TEST_F(Command, QueryAnswersOnEverySubject) {
    const Json expected = Json::parse(R"({"flags": [], "polygons": [{"ref": "64", "parent": "0"},
        {"ref": "65", "parent": "64"}, {"ref": "66", "parent": "65"}],
        "verdict": {"right": true, "cause": null, "abstained": false}})");
    EXPECT_EQ(json(0, query), expected);
    EXPECT_EQ(json(0, {"query", "--center=-2.5,-0,-2.5", "--radius=9", near}), expected);
    for (const subjects::Subject* subject : subjects::all_subjects())
        EXPECT_EQ(json(0, query + Words{"--subject", std::string(subject->traits().name)}), expected);
    EXPECT_EQ(run(0, query).out, "3 polygons\n  64\n  65  from 64\n  66  from 65\nverdict: right\n");
}

TEST_F(Command, QueryHeedsItsOptions) {
    const auto refs_with = [&](const Words& options) { return column(json(0, query + options), "ref"); };
    EXPECT_EQ(refs_with({"--start", "66"}), (Words{"66", "65", "64"}));
    EXPECT_EQ(refs_with({"--exclude", "0x1"}), Words{"64"});
    EXPECT_EQ(refs_with({"--include", "2"}), Words{"64"});
    EXPECT_EQ(column(json(0, {"query", near, "--centre", "-.5,0,-2.5", "--radius", "0.5"}), "ref"),
              (Words{"66", "65"}));

    const Json cut = json(0, query + Words{"--max-results", "2"});
    EXPECT_EQ(column(cut, "ref"), (Words{"64", "65"}));
    EXPECT_EQ(cut.at("flags").get<Words>(), Words{"buffer_too_small"});
}

TEST_F(Command, QueryAndShowDraw) {
    run(0, query + Words{"--svg", "new folder/query.svg"});
    EXPECT_TRUE(contains(read("new folder/query.svg"), "</svg>"));
    const Said shown = run(0, {"show", write_case("a.case", "classic"), "--svg", "case.svg"});
    EXPECT_TRUE(contains(shown.out, "# query-answer.false-overlap"));
    EXPECT_EQ(check::from_text(shown.out), check::from_text(read("a.case")));
    EXPECT_TRUE(contains(read("case.svg"), "</svg>"));
}

TEST_F(Command, RefusesBadArgumentsByName) {
    for (const char* centre : {"1,2", "1,2,3,4", "1,2,3,", "nan,0,0", "0,inf,0", "0,0,1e39", "a,b,c", ""})
        expect_refusal({"query", near, "--radius", "1", "--centre", centre}, "--centre");
    for (const char* radius : {"-1", "nan", "inf", "1,5", "1m"})
        expect_refusal({"query", near, "--centre", "0,0,0", "--radius", radius}, "--radius");
    expect_refusal({"query", near, "--centre", "0,0,0"}, "--radius");
    expect_refusal(query + Words{"--start", "67"}, "--start 67");
    expect_refusal(query + Words{"--start", "-1"}, "--start");
    expect_refusal(query + Words{"--max-results", "99999999999"}, "--max-results");
    expect_refusal(query + Words{"--subject", "other"}, "no subject 'other'");
    expect_refusal({"audit", "--query", "neighbourhood", near, "--accept", "unexplained"},
                   "cannot accept 'unexplained'");
    expect_refusal({"audit", "--query", "neighbourhood", near, "--max-results", "0"}, "--max-results");
    expect_refusal({"audit", "--query", "neighbourhood", near, "--jobs", "0"}, "--jobs");
    expect_refusal({"bench", near, "--tolerance", "-1"}, "--tolerance");
}

TEST_F(Command, RefusesWhatIsNoNavmesh) {
    fs::create_directory(folder / "empty folder");
    const std::string whole = read(near);
    for (const std::string& path :
         {std::string("missing"), std::string("empty folder"), write("empty", std::string()),
          write("cut", whole.substr(0, whole.size() - 9)),
          write("level.obj", std::string("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"))}) {
        for (const char* name : {"info", "audit", "bench"}) expect_refusal({name, path}, path);
        expect_refusal({"query", path, "--centre", "0,0,0", "--radius", "1"}, path);
    }
}

TEST_F(Command, FailsWhenAnOutputCannotBeWritten) {
    const std::string under_a_file = near + "/out";
    expect_refusal(query + Words{"--svg", under_a_file}, under_a_file);
    expect_refusal({"audit", "--query", "neighbourhood", near, "--report", under_a_file}, under_a_file);
    expect_refusal({"minimise", write_case("a.case", "classic"), "-o", under_a_file}, under_a_file);
    EXPECT_EQ(json(0, {"info", near}).at("polygons"), 3);

    if (!fs::exists("/dev/full")) return;
    environment = {"sh", "-c", "\"$@\" >/dev/full", "sh"};
    expect_refusal({"info", near}, "could not be written");
}

TEST_F(Command, NeverDrawsOverItsInputOrToAnEmptyPath) {
    const std::string before = read(near);
    expect_refusal(query + Words{"--svg", "./" + near}, "names the input");
    EXPECT_EQ(read(near), before);
    expect_refusal(query + Words{"--svg", ""}, "empty");
    expect_refusal({"audit", "--query", "neighbourhood", near, "--report", ""}, "empty");
}

TEST_F(Command, AnAuditOfNoGroundIsNoPass) {
    const std::string empty = write("empty", samples::must(io::write_level({.tiles = {io::StoredTile{}}})));
    const Said said = run(2, {"audit", "--query", "neighbourhood", empty});
    EXPECT_TRUE(contains(said.errors, "nothing was checked"));
    EXPECT_FALSE(contains(said.out, "None of"));
}

TEST_F(Command, AnswersAlikeInEveryFileLayout) {
    // With one tile, a ref less the start's is a polygon's index at either width.
    for (const LayoutFile& file : every_layout(sample_level(1))) {
        if (file.tile_count == 0) continue;
        SCOPED_TRACE(file.name);
        const Json answer =
            json(0, {"query", write("level", file.bytes), "--centre", "1,0,4", "--radius", "9"});
        const Words refs = column(answer, "ref");
        ASSERT_EQ(refs.size(), 3U);
        EXPECT_EQ(std::stoull(refs[1]), std::stoull(refs[0]) + 1);
        EXPECT_EQ(std::stoull(refs[2]), std::stoull(refs[0]) + 2);
        EXPECT_EQ(column(answer, "parent"), (Words{"0", refs[0], refs[1]}));

        const Json about = json(0, {"info", "level"});
        EXPECT_EQ(about.at("format"), file.format);
        EXPECT_EQ(about.at("ref_bits"), file.ref_bits);
    }
}

TEST_F(Command, AuditPassesAHealthyLevel) {
    const Json report = json(0, {"audit", "--query", "neighbourhood", samples::path_of("keep")});
    EXPECT_EQ(report.at("subject"), has_detour() ? "detour" : "classic");
    EXPECT_GT(report.at("queries"), 100);
    EXPECT_EQ(report.at("failed"), 0);
    EXPECT_EQ(causes_in(report), Causes{});
    for (const char* name : samples::names)
        EXPECT_EQ(
            json(0, {"audit", "--query", "neighbourhood", samples::path_of(name), "--subject", "vicinity"})
                .at("failed"),
            0);
}

TEST_F(Command, AuditNamesTheCauseAndTheCure) {
    const Json report = json(1, {"audit", "--query", "neighbourhood", far});
    EXPECT_EQ(causes_in(report), Causes{"false-overlap"});
    EXPECT_GT(report.at("failed"), 0);
    EXPECT_EQ(report.at("findings").at(0).at("count"), report.at("failed"));
    EXPECT_TRUE(
        contains(run(1, {"audit", "--query", "neighbourhood", far}).out, "vicinity_cure_detour(Detour)"));

    EXPECT_EQ(json(1, {"audit", "--query", "neighbourhood", far, "--accept", "missing-link"}).at("failed"),
              report.at("failed"));
    for (const char* causes : {"known", "missing-link,false-overlap"}) {
        const Json accepted = json(0, {"audit", "--query", "neighbourhood", "--accept", causes, far});
        EXPECT_EQ(accepted.at("failed"), 0);
        EXPECT_EQ(accepted.at("wrong"), report.at("failed"));
    }
}

TEST_F(Command, AuditGivesOneReportOnAnyNumberOfThreads) {
    const Words audit{"audit",    "--query", "neighbourhood", samples::path_of("harbour_far"),
                      "--sample", "600",     "--jobs"};
    const Json alone = json(1, audit + Words{"1"});
    EXPECT_EQ(alone.at("queries"), 600);
    EXPECT_EQ(json(1, audit + Words{"3"}), alone);
}

TEST_F(Command, AuditWritesAReportWhoseCasesReplay) {
    const std::string mesh = write_row("it's \"far\" <i>&.bin", 4096);
    const std::string report = "a <b>report's \"folder\"";
    const Said said = run(1, {"audit", "--query", "neighbourhood", mesh, "--report", report});
    EXPECT_TRUE(contains(said.out, "vicinity replay " + draw::shell_word(report + "/false-overlap-1.case")));
    EXPECT_EQ(json(1, {"audit", "--query", "neighbourhood", mesh}).at("file"), mesh);

    const std::string page = read(report + "/index.html");
    EXPECT_TRUE(contains(page, "&lt;i&gt;&amp;.bin"));
    EXPECT_FALSE(contains(page, "<i>&.bin"));

    const Json replayed = json(1, {"replay", report});
    EXPECT_EQ(replayed.at("failed"), replayed.at("cases"));
    EXPECT_EQ(causes_in(replayed), Causes{"false-overlap"});
    EXPECT_EQ(json(0, {"replay", report, "--subject", "vicinity"}).at("failed"), 0);
}

TEST_F(Command, AuditOfAServersFolderCarriesOnPastABadTile) {
    for (const std::string map : {"mmaps/000", "mmaps/001"}) {
        write(map + ".mmap", mmap_file(sample_level().options));
        write(map + "0000.mmtile", mmtile_file(sample_tile(0)));
        write(map + "0001.mmtile", mmtile_file(sample_tile(1)));
    }
    EXPECT_EQ(json(0, {"info", "mmaps"}).at("tiles"), 4);
    EXPECT_EQ(json(0, {"audit", "--query", "neighbourhood", "mmaps"}).at("maps").size(), 2U);
    expect_refusal({"query", "mmaps", "--centre", "0,0,0", "--radius", "1"}, "name one");

    Tile bad = sample_tile(0);
    bad.polygons[0].vertices[3] = 999;
    write("mmaps/0000000.mmtile", mmtile_file(bad));
    const Said said = run(2, {"audit", "--query", "neighbourhood", "mmaps"});
    EXPECT_TRUE(contains(said.errors, "0000000.mmtile"));
    EXPECT_TRUE(contains(said.errors, "vertex index is 999"));
    EXPECT_TRUE(contains(said.out, "In all: 2 maps, 1 bad file. 0 of"));
    EXPECT_TRUE(contains(said.out, "1 bad file."));
    EXPECT_EQ(json(2, {"info", "mmaps"}).at("tiles"), 3);
}

#ifdef VICINITY_FORKS
TEST_F(Command, AuditOfAFaultyForkFinishesAndSavesACase) {
    for (const auto& [fault, cause] : {std::pair{"start-only", "unexplained"},
                                       {"search-crashes", "crash"},
                                       {"search-asserts", "crash"},
                                       {"count-past-buffer", "crash"},
                                       {"adding-crashes", "crash"},
                                       {"search-never-ends", "hang"}}) {
        SCOPED_TRACE(fault);
        use_fork(fault);
        const Json report =
            json(1, {"audit", "--query", "neighbourhood", near, "--accept", "known", "--report", fault});
        EXPECT_EQ(causes_in(report), Causes{cause});
        EXPECT_GT(report.at("failed"), 0);
        EXPECT_GE(report.at("failed"), report.at("queries"));
        const Json replayed = json(1, {"replay", fault}).at("findings").at(0);
        EXPECT_EQ(replayed.at(replayed.at("check") == "hang" ? "check" : "cause"), cause);

        environment.clear();
        EXPECT_EQ(json(0, {"replay", fault}).at("failed"), 0);
    }
}

TEST_F(Command, TakesALoopOrABlockedCallForAHangButNotTimeInWhichItCouldNotRun) {
    const Words replay{"replay", write_case("a.case", "detour"), "--accept", "known", "--timeout", "1"};
    for (const char* held_up : {"search-suspended", "search-starved"}) {
        use_fork(held_up);
        EXPECT_EQ(json(0, replay).at("failed"), 0) << held_up;
    }
    for (const char* hanging : {"search-blocks", "search-never-ends"}) {
        use_fork(hanging);
        EXPECT_EQ(json(1, replay).at("findings").at(0).at("check"), "hang") << hanging;
    }
}
#endif

TEST_F(Command, ReplayCountsAndGroupsFailures) {
    write_case("cases/one.case", "classic");
    write_case("cases/deeper/two", "classic");
    write_case("cases/three.case", "");
    write("cases/bytes", std::string("\x89V\x01\x02"
                                     "choices"));
    write("cases/README.md", std::string("No case."));

    for (const Words& mode : {Words{}, Words{"--in-process"}}) {
        const Json replayed = json(1, Words{"replay", "cases"} + mode);
        EXPECT_EQ(replayed.at("cases"), 4);
        EXPECT_EQ(replayed.at("failed"), 2);
        EXPECT_EQ(replayed.at("findings").size(), 1U);
    }
    EXPECT_TRUE(contains(run(1, {"replay", "cases"}).out,
                         "FINDING query-answer.false-overlap (subject classic, 2 cases)"));
    EXPECT_EQ(json(0, {"replay", "cases", "--accept", "false-overlap"}).at("accepted"), 2);
    EXPECT_EQ(json(0, {"replay", "cases/one.case", "cases/bytes", "--subject", "vicinity"}).at("cases"), 2);
}

TEST_F(Command, ReplayHoldsACaseToTheFailureThatItExpects) {
    const std::string kept = run(0, {"show", "--expect", write_case("a.case", "classic")}).out;
    EXPECT_TRUE(contains(
        kept, "vicinity-case 2\ntarget neighbourhood\nsubject classic\nexpect query-answer.false-overlap\n"));
    EXPECT_EQ(json(0, {"replay", write("kept.case", kept)}).at("expected"), 1);
    EXPECT_EQ(causes_in(json(1, {"replay", "kept.case", "--subject", "classic"})), Causes{"false-overlap"});
    EXPECT_EQ(json(0, {"replay", "kept.case", "--subject", "vicinity"}).at("expected"), 0);

    model::Case mended = check::from_text(kept);
    mended.subject = "vicinity";
    EXPECT_TRUE(
        contains(run(1, {"replay", write("mended.case", check::to_text(mended)), "--accept", "known"}).out,
                 "FINDING expected-failure"));
}

TEST_F(Command, AFindingOnEveryVectorPathIsBlamedOnNone) {
    if (!has_detour()) return;
    const std::string file = VICINITY_SOURCE_DIR "/corpus/regressions/detour-missing-link.case";
    EXPECT_FALSE(contains(run(1, {"replay", file, "--subject", "drop-in"}).out, "only when"));
}

TEST_F(Command, TakesNoTroubleOfTheMachineForAFinding) {
    const std::string failing = write_case("a.case", "classic");
    // No file may grow, so what it says goes through a pipe.
    environment = {"bash", "-c", "set -o pipefail; (ulimit -f 0; exec \"$@\") 2>&1 | cat >&2", "bash"};
    run(0, {"replay", failing, "--subject", "vicinity"});
    expect_refusal({"minimise", failing, "-o", "small.case"}, "small.case");

#if !defined(VICINITY_SANITIZED)  // a sanitizer cannot start under the limit
    const std::string large =
        write("large.case", std::string("vicinity-case 1\ntarget node_pool\n"
                                        "pool ref-bits 32 capacity 1 buckets 16777216\nend\n"));
    environment = {"bash", "-c", "ulimit -v 30000; exec \"$@\"", "bash"};
    for (const Words& command : {Words{"replay"}, Words{"replay", "--in-process"}, Words{"minimise"}}) {
        expect_refusal(command + Words{large}, "too little memory");
        if (has_detour()) expect_refusal(command + Words{large, "--subject", "detour"}, "too little memory");
    }
#endif
}

TEST_F(Command, ReplayRefusesWhatIsNoCase) {
    write("notes/README.md", std::string("No case."));
    expect_refusal({"replay", "notes"}, "holds no case");
    expect_refusal({"replay", "missing"}, "missing");
    expect_refusal({"replay", write("cut.case", std::string("vicinity-case 1\ntarget hash\nvalue 1\n"))},
                   "cut.case");
    expect_refusal({"replay", write("bare", std::string("bytes"))}, "--target");
    expect_refusal({"replay", "bare", "--target", "other"}, "no target 'other'");
    EXPECT_EQ(json(0, {"replay", "bare", "--target", "hash"}).at("cases"), 1);
}

TEST_F(Command, MinimiseKeepsTheFailureAndLittleElse) {
    run(0, {"minimise", write_case("large.case", "classic"), "-o", "small.case"});
    const auto world = std::get<model::WorldCase>(check::from_text(read("small.case")).body);
    EXPECT_EQ(std::get<model::AddTile>(world.steps.at(0)).tile.polygons.size(), 2U);
    EXPECT_EQ(causes_in(json(1, {"replay", "small.case"})), Causes{"false-overlap"});
    expect_refusal({"minimise", "large.case", "--subject", "vicinity"}, "does not fail");
}

TEST_F(Command, BenchReportsEverySubject) {
    const Json subjects =
        json(0, {"bench", near, "--queries", "50", "--radius", "9", "--max-results", "2"}).at("subjects");
    for (const subjects::Subject* subject : subjects::all_subjects()) {
        const Json& timing = subjects.at(std::string(subject->traits().name));
        EXPECT_TRUE(timing.at("ns_per_query").is_number());
        EXPECT_EQ(timing.at("mean_polygons"), 2);
    }
    EXPECT_TRUE(contains(run(0, {"bench", far, "--queries", "50"}).out, "too few polygons"));
}

TEST_F(Command, HashReportsItsBiasBesideABetterHash) {
    const Json hashes = json(0, {"hash", "--samples", "4096", "--svg", "matrix.svg"}).at("hashes");
    EXPECT_NEAR(hashes.at("ref32").at("bias").get<double>(), 108, 5);
    EXPECT_LT(hashes.at("lowbias32").at("bias"), hashes.at("ref64").at("bias"));
    EXPECT_TRUE(contains(read("matrix.svg"), "</svg>"));
    EXPECT_TRUE(contains(run(0, {"hash", "--samples", "64"}).out, "strict criterion"));
}

}  // namespace
}  // namespace vicinity::cli::commands_test
