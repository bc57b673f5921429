// No command destroys a file that it did not write as it stands.

#include <csignal>
#include <map>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::cli::own_files_test {
namespace {

class OwnFiles : public CommandTest {
protected:
    /// Far from the origin, stock has false overlaps.
    std::string level_at(float at, const std::string& file, int side = 2) const {
        const io::Level level{
            .options = {.origin = {at, 0, at}, .tile_width = 64, .tile_depth = 64},
            .tiles = {{subjects::to_library(model::shapes::grid(side, side, {at, 0, at}))}}};
        return write(file, samples::must(io::write_level(level)));
    }

    std::map<fs::path, std::string> files_in(const std::string& part) const {
        std::map<fs::path, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / part)) {
            if (entry.is_regular_file()) files[entry.path()] = read(entry.path());
        }
        return files;
    }

    std::string edit(const std::string& file) const { return read(write(file, read(file) + "# mine\n")); }

    /// What it prints goes through a pipe, which has no limit.
    void limit_files_to(std::size_t bytes) {
        environment = {"bash", "-c",
                       "set -o pipefail; prlimit --fsize=" + std::to_string(bytes) + " \"$@\" | cat", "bash"};
    }

    const std::string near = level_at(0, "near.bin");
    const std::string far = level_at(4096, "maps/far.bin");
    const std::string failing = VICINITY_SOURCE_DIR "/corpus/regressions/detour-unchecked-sibling.case";
    const Words audit{"audit", "--query", "neighbourhood", far, "--subject", "classic", "--report", "report"};
    const std::string example = "report/false-overlap-1.case";
    /// Each lacks only its file.
    const std::vector<Words> writers{{"query", "maps", "--centre", "4096,0,4096", "--radius", "1", "--svg"},
                                     {"show", failing, "--subject", "classic", "--svg"},
                                     {"hash", "--samples", "64", "--svg"},
                                     {"minimise", failing, "--subject", "classic", "-o"}};
};

TEST_F(OwnFiles, NoOutputReplacesAUsersFileByAnyPath) {
    const std::string before = read(far);
    fs::create_symlink(far, folder / "soft");
    fs::create_directory_symlink("maps", folder / "linked");
    fs::create_hard_link(folder / far, folder / "hard");
    for (const Words& writer : writers) {
        for (const char* path :
             {"maps/far.bin", "new/../maps/far.bin", "new/../linked/far.bin", "soft", "hard"}) {
            fs::remove(folder / "new");
            expect_refusal(writer + Words{path}, "in the way");
            ASSERT_EQ(read(path), before) << writer[0] << ' ' << path;
        }
    }
}

TEST_F(OwnFiles, AnOutputIsReplacedUntilItIsEditedOrCopied) {
    for (const Words& writer : writers) {
        const std::string file = write(writer[0], std::string());
        run(0, writer + Words{file});
        run(0, writer + Words{file});
        expect_refusal(writer + Words{write("copy", read(file))}, "in the way");
        const std::string edited = edit(file);
        EXPECT_NE(run(2, writer + Words{file}).out, "") << "the answer is printed all the same";
        EXPECT_EQ(read(file), edited);
    }
    run(0, writers[0] + Words{"out"});
    run(0, writers[2] + Words{"out"});
    EXPECT_TRUE(contains(read("out"), "ref hash"));
    expect_refusal(writers[3] + Words{"out"}, "in the way");
    EXPECT_TRUE(contains(run(0, writers[2] + Words{"/dev/stdout"}).out, "</svg>"));
}

TEST_F(OwnFiles, AReportKeepsUsersCasesAndEditedExamples) {
    run(1, audit);
    const std::string copy = read(write("report/false-overlap-7.case", read(example)));
    run(0, writers[3] + Words{"report/false-overlap-8.case"});
    const std::string edited = edit(example);

    const std::string fresh = json(1, audit).at("findings").at(0).at("places").at(0).at("case");
    EXPECT_NE(fresh, example);
    EXPECT_TRUE(contains(read("report/index.html"), fs::path(fresh).filename()));
    EXPECT_EQ(causes_in(json(1, {"replay", fresh})), std::set<std::string>{"false-overlap"});
    const auto files = files_in("report");
    run(1, audit);
    EXPECT_EQ(files_in("report"), files);

    run(0, {"audit", "--query", "neighbourhood", near, "--report", "report"});
    EXPECT_FALSE(fs::exists(folder / fresh));
    EXPECT_EQ(read(example), edited);
    EXPECT_EQ(read("report/false-overlap-7.case"), copy);
    EXPECT_TRUE(fs::exists(folder / "report/false-overlap-8.case"));

    const std::string page = edit("report/index.html");
    expect_refusal(audit, "index.html: it is in the way");
    EXPECT_EQ(read("report/index.html"), page);
}

TEST_F(OwnFiles, AReportKeepsWhatALinkLeadsToAndACopyOfAMapsFolder) {
    const Words of_folder{"audit", "--query", "neighbourhood", "maps", "--subject", "classic", "--report"};
    const std::string before = read(near);
    fs::create_directories(folder / "report/far.bin");
    fs::create_symlink(folder / near, folder / "report/far.bin/false-overlap-1.case");
    run(1, of_folder + Words{"report"});
    EXPECT_EQ(read(near), before);

    fs::copy(folder / "report/far.bin", folder / "report/saved");
    const auto saved = files_in("report/saved");
    run(1, of_folder + Words{"report"});
    EXPECT_EQ(files_in("report/saved"), saved);

    expect_refusal(of_folder + Words{"maps/new/.."}, "a folder of its own");
}

TEST_F(OwnFiles, AReportWithoutSealsIsRenewedAndLosesNothing) {
    const std::string page = "<!DOCTYPE html>\n<title>far.bin - Vicinity audit</title>\n";
    for (const std::string file : {"report/index.html", "report/manual.html", example.c_str()})
        write(file, page);
    run(1, audit);
    run(1, audit);
    EXPECT_TRUE(contains(read("report/index.html"), "false-overlap"));
    EXPECT_EQ(std::ranges::count(files_in("report"), page, [](const auto& file) { return file.second; }), 3);
}

TEST_F(OwnFiles, AReportThatDoesNotFitLeavesTheOldOneWholeAndGivesItsVerdict) {
    run(1, audit);
    const auto old = files_in("report");
    level_at(4096, far, 30);
    limit_files_to(read("report/manual.html").size() + 1000);
    const Json report = json(2, audit + Words{"--sample", "20", "--radius", "1"});
    EXPECT_EQ(files_in("report"), old);
    EXPECT_GT(report.at("wrong"), 0);
    EXPECT_EQ(report.at("findings").at(0).at("places").at(0).at("case"), nullptr);
}

TEST_F(OwnFiles, AKilledAuditLeavesTheOldReportWhole) {
    const Words of_folder{"audit",     "--query", "neighbourhood", "maps",
                          "--subject", "classic", "--report",      "report"};
    run(1, of_folder);
    const auto old = files_in("report");
    level_at(4096, "maps/a.bin");
    // It dies of a closed pipe, once it has something to say.
    environment = {"python3", "-c",
                   "import os, subprocess, sys; r, w = os.pipe(); os.close(r); "
                   "sys.exit(-subprocess.call(sys.argv[1:], stdout=w))"};
    run(SIGPIPE, of_folder);
    for (const auto& [file, text] : old) EXPECT_EQ(read(file), text) << file;

    environment.clear();
    fs::remove(folder / "maps/a.bin");
    run(1, of_folder);
    EXPECT_EQ(files_in("report"), old);
}

TEST_F(OwnFiles, AnEditedFindingIsKept) {
    const auto save = [&] {
        run(1, {"verify", "--seconds", "1", "--subject", "classic", "--accept",
                all_causes_but("unchecked-sibling")});
    };
    environment = {"VICINITY_FINDINGS=found"};
    save();
    ASSERT_EQ(files_in("found").size(), 1U);
    const std::string file = files_in("found").begin()->first;
    const std::string edited = edit(file);
    save();
    EXPECT_EQ(read(file), edited);
    EXPECT_EQ(files_in("found").size(), 2U);
}

#ifdef VICINITY_FORKS
TEST_F(OwnFiles, AnAuditKeepsAnEditedCrashAndGivesItsVerdictWithNowhereToSave) {
    use_fork("search-crashes");
    run(1, {"audit", "--query", "neighbourhood", near});
    const std::string edited = edit("vicinity-findings/crash-1.case");
    run(1, {"audit", "--query", "neighbourhood", near});
    EXPECT_EQ(read("vicinity-findings/crash-1.case"), edited);

    environment.push_back("VICINITY_FINDINGS=" + near);
    EXPECT_EQ(causes_in(json(2, {"audit", "--query", "neighbourhood", near})),
              std::set<std::string>{"crash"});
}
#endif

}  // namespace
}  // namespace vicinity::cli::own_files_test
