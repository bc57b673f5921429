// Opens reports in headless Chromium, with browser_test.js appended to use them as a reader would.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "cli/report/report_page.hpp"
#include "harness/draw/markup.hpp"
#include "tests/draw/picture_fixtures.hpp"

namespace vicinity::draw::browser_test {
namespace {

using namespace model;
using namespace report;
namespace fs = std::filesystem;

std::string contents_of(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

fs::path find_chromium() {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
            fs::path program = fs::path(folder) / name;
            if (access(program.c_str(), X_OK) == 0) return program;
        }
    }
    return {};
}

class Browser : public testing::Test {
protected:
    void SetUp() override {
        if (chromium_.empty()) GTEST_SKIP() << "No chromium on PATH. On Debian: apt-get install chromium";
        fs::create_directories(folder_);
    }

    void TearDown() override {
        std::error_code ignored;  // Chromium's helper processes may still be writing its profile
        fs::remove_all(folder_, ignored);
    }

    /// "passed", or what went wrong. The page is in a frame, since no window is as narrow as a phone.
    std::string run(const AuditReport& report, std::string_view scenario, int width = 1200) const {
        std::ofstream(folder_ / "report.html")
            << report_page(report) << "<script>"
            << contents_of(VICINITY_SOURCE_DIR "/tests/draw/browser_test.js") << "run(" << scenario
            << ");</script>";
        const fs::path page = folder_ / "frame.html";
        std::ofstream(page) << "<output></output><iframe src=report.html height=800 frameborder=0 width="
                            << width << "></iframe>";
        const std::string command =
            shell_word(chromium_.string()) + (geteuid() == 0 ? " --no-sandbox" : "") +
            " --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            " --disable-component-update --disable-sync --allow-file-access-from-files "
            "--window-size=1300,900 --user-data-dir=" +
            shell_word((folder_ / "profile").string()) + " --dump-dom " + shell_word(page.string()) + " >" +
            shell_word((folder_ / "dom").string()) + " 2>" + shell_word((folder_ / "log").string());
        const int status = std::system(command.c_str());
        const std::string dom = contents_of(folder_ / "dom");
        const std::string_view mark = "<output>";
        const std::size_t at = dom.rfind(mark);
        if (status != 0 || at == std::string::npos)
            return "no result from Chromium:\n" + contents_of(folder_ / "log");
        return dom.substr(at + mark.size(), dom.rfind("</output>") - at - mark.size());
    }

private:
    fs::path chromium_ = find_chromium();
    fs::path folder_ = fs::temp_directory_path() / ("vicinity-browser-" + std::to_string(getpid()));
};

TEST_F(Browser, TheMapPansZoomsAndChoosesFloors) {
    EXPECT_EQ(run(fixtures::two_floor_report(), "useTheMap"), "passed");
}

TEST_F(Browser, TextFromUsersStaysText) {
    EXPECT_EQ(run(fixtures::two_floor_report(), "readAwkwardText"), "passed");
}

TEST_F(Browser, APlaceIsReachedByKeyboardPinnedAndCopied) {
    AuditReport report = fixtures::two_floor_report();
    for (Point& corner : report.graph.nodes[1].corners) corner.y = 2 * (corner.x - 1'000'001);
    fixtures::set_wrong(report, 10, {0, 9, 0});
    report.command = "vicinity query";
    EXPECT_EQ(run(report, "pinPlaces"), "passed");
}

TEST_F(Browser, BadGroundShowsUnderASoundFloorAndConnectionsKeepToTheirs) {
    AuditReport report = fixtures::two_floor_report();
    report.graph.nodes.insert(
        report.graph.nodes.begin() + 2,
        {3, {{1e6F + 0.125F, 4, 1e6F + 0.25F}, {1e6F + 1.875F, 4, 1e6F + 0.25F}}, 1, true, {{~Ref{0}}}});
    fixtures::set_wrong(report, 10, {9, 0});
    EXPECT_EQ(run(report, "lookThroughFloors"), "passed");
}

TEST_F(Browser, ThePageLeadsWithWhatWasNotChecked) {
    AuditReport report = fixtures::two_floor_report();
    report.subject = "detour";
    report.unchecked = {"91 of 169 tiles failed to load."};
    report.settings = {{"Radius", "1.5"}};
    report.not_asked = {"Only the move query was asked."};
    report.by_query[0].method = "moveAlongSurface";
    report.by_query[0].symptom = "An agent is thrown.";
    EXPECT_EQ(run(report, "readTheSummary"), "passed");
}

TEST_F(Browser, ANarrowPageCanBeRead) {
    for (const int width : {390, 900})
        EXPECT_EQ(run(fixtures::two_floor_report(), "readNarrow", width), "passed") << width;
}

TEST_F(Browser, OneBadPolygonInAQuarterOfAMillionShows) {
    AuditReport report{.queries = 1, .wrong = 1, .graph = fixtures::grid(501)};
    std::vector<std::uint32_t> wrong(report.graph.nodes.size());
    wrong[wrong.size() / 2] = 1;
    fixtures::set_wrong(report, 1, wrong);
    EXPECT_EQ(run(report, "findTheMiddleOfAHugeLevel"), "passed");
}

}  // namespace
}  // namespace vicinity::draw::browser_test
