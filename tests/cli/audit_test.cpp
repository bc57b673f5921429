// Flaws of the mesh, blocks, and the report's folder.

#include "cli/audit/audit.hpp"

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/writers.hpp"

namespace vicinity::cli::audit_test {
namespace {

using namespace model::shapes;

class Audits : public CommandTest {
protected:
    static io::Level level_of(const std::vector<model::Tile>& tiles, float cell = 8) {
        io::Level level{
            .options = {
                .tile_width = cell, .tile_depth = cell, .max_tiles = 8, .refs = RefLayout::narrow(8, 64)}};
        for (const model::Tile& tile : tiles) level.tiles.push_back({subjects::to_library(tile)});
        return level;
    }

    std::string file_of(const io::Level& level, const std::string& name = "level") const {
        return write(name, samples::must(io::write_level(level)));
    }

    /// On every subject. They fail only a strict audit.
    void expect_flaws(const std::string& file, const Words& expected) const {
        for (const std::string subject : {"vicinity", "detour"}) {
            if (subjects::find_subject(subject) == nullptr) continue;
            const Words audit{"audit", "--query", "neighbourhood", file, "--subject", subject};
            const Json report = json(0, audit);
            Words kinds;
            for (const Json& flaw : report.at("flaws")) {
                kinds.push_back(flaw.at("kind"));
                EXPECT_FALSE(flaw.at("places").empty() || flaw.at("remedy").get<std::string>().empty());
            }
            EXPECT_EQ(kinds, expected) << subject;
            run(expected.empty() ? 0 : 1, audit + Words{"--strict"});
        }
    }

    const model::Tile square = grid(1, 1, {}, 8);
};

TEST_F(Audits, FindASeamThatIsTooWideAtAnyScale) {
    for (const float side : {8.0F, 800.0F, 80000.0F}) {
        const auto with_gap = [&](float gap, float y) {
            return file_of(
                level_of({grid(1, 1, {}, side), placed(grid(1, 1, {side + gap, y, 0}, side), 1, 0)}, side));
        };
        expect_flaws(with_gap(0.008F, 0), {});
        expect_flaws(with_gap(0.03F, 3), {});
        expect_flaws(with_gap(-0.03F, 0), {"seam-gap"});
        expect_flaws(with_gap(0.03F, 0), {"seam-gap"});
    }
    const Json flaw = json(0, {"audit", "--query", "neighbourhood", "level"}).at("flaws").at(0);
    EXPECT_EQ(flaw.at("polygons").get<Words>(), (Words{"512", "576"}));
    EXPECT_EQ(flaw.at("places").at(0), (Json{80000, 0, 40000}));
}

TEST_F(Audits, FindASeamThatIsLevelAtOnlyOneEnd) {
    model::Tile slope = placed(grid(1, 1, {8.05F, 0, 0}, 8), 1, 0);
    slope.polygons[0].corners[1].y = slope.polygons[0].corners[2].y = 4;
    expect_flaws(file_of(level_of({square, slope})), {"seam-gap"});
}

TEST_F(Audits, FindGroundOutsideItsCell) {
    expect_flaws(file_of(level_of({placed(grid(1, 1, {}, 0.002F), 3, 0)}, 0.002F)), {"outside-cell"});
    model::Tile wrapped = square;
    wrapped.polygons[0].corners[0].x = -3;
    expect_flaws(file_of(level_of({wrapped})), {"outside-cell"});
    expect_flaws(file_of(level_of({placed(square, 0, 2)})), {"outside-cell"});
    expect_flaws(write("alone", io::writers::tile_file(io::writers::sample_tile(5))), {});
}

TEST_F(Audits, FindALinkUpALedge) {
    const auto with_slope = [&](float rise) {
        model::Tile east = east_strip(0, 8);
        east.polygons[0].corners[1].y = east.polygons[0].corners[2].y = rise;
        return file_of(level_of({square, east}));
    };
    expect_flaws(with_slope(0.5F), {});
    expect_flaws(with_slope(1.7F), {"steep-link"});
    EXPECT_EQ(json(0, {"audit", "--query", "neighbourhood", "level"}).at("flaws").at(0).at("places").at(0),
              (Json{8, 0, 8}));
}

TEST_F(Audits, FindATileWhoseLinksRunOut) {
    model::Tile tile = square;
    tile.connections.push_back({{1, 0, 1}, {3, 0, 3}, 0.5F, false});
    io::Level level = level_of({tile});
    level.tiles[0].tile.max_link_count = 3;
    expect_flaws(file_of(level), {});
    level.tiles[0].tile.max_link_count = 2;
    expect_flaws(file_of(level), {"links-exhausted"});
}

TEST_F(Audits, FindATileThatTheGuardRefuses) {
    Tile tile = io::writers::sample_tile();
    tile.detail_meshes[1].triangle_count = 0;
    expect_flaws(write("tile", io::writers::tile_file(tile)), {"unsafe-for-detour"});
    EXPECT_TRUE(contains(run(0, {"audit", "--query", "neighbourhood", "tile"}).out, "such as 5 at 4,0,0"));

    io::Level level = io::writers::sample_level(1);
    level.tiles[0].tile.polygons[0].neighbours[1] = 1;
    expect_flaws(write("recast4j", io::writers::set_file(level, {0x8802, {0x8809, 64}})),
                 {"unsafe-for-detour"});
}

TEST_F(Audits, PlaceALooseEndAndSayWhyItIsLoose) {
    struct Loose {
        model::Connection connection;
        bool is_start;
        std::string reason;
        std::string remedy;
    };
    const model::Point on{1, 0, 1};
    const std::vector<Loose> all{
        {{on, {3, 2, 3}, 0.5F}, false, "far end is too high: 2 above", "Lower"},
        {{{3, -2, 3}, on, 0.5F}, true, "start is too low: 2 below", "Raise"},
        {{on, {6, 0, 3}, 0.5F}, false, "too far from the ground: 2,", "widen"},
        {{on, {6, 3, 3}, 0.5F}, false, "2 to the side, and 3 above", "in height too"},
        {{on, {3, 0, 10}, 0.5F, true, 2}, false, "no tile", "load the tile"},
        {{on, {20, 0, 3}, 0.5F, true, 0}, false, "beyond the next tile", "split it"},
        {{on, {10, 0, 3}, 0.5F}, false, "outside the cell", "true bounds"},
        {{{10, 0, 3}, on, 0.5F}, true, "another tile", "holds its start"}};
    model::Tile tile = grid(1, 1, {}, 4);
    const auto audit = [&] {
        return Words{"audit", "--query", "neighbourhood",
                     file_of(level_of({tile, placed(grid(1, 1, {8, 0, 0}, 8), 1, 0)}))};
    };
    for (const auto& [connection, is_start, reason, remedy] : all) {
        tile.connections = {connection};
        const Json flaw = json(0, audit()).at("flaws").back();
        const auto [x, y, z] = is_start ? connection.start : connection.end;
        EXPECT_EQ(flaw.at("kind"), "loose-connection");
        EXPECT_EQ(flaw.at("places").at(0), (Json{x, y, z}));
        EXPECT_TRUE(contains(flaw.at("remedy"), remedy));
        EXPECT_EQ(static_cast<bool>(contains(flaw.at("remedy"), "radius")), remedy == "widen");
        EXPECT_TRUE(contains(run(0, audit()).out, reason));
    }
    tile.connections.clear();
    for (const Loose& loose : all) tile.connections.push_back(loose.connection);
    const Json flaw = json(0, audit()).at("flaws").back();
    for (const Loose& loose : all) EXPECT_TRUE(contains(flaw.at("remedy"), loose.remedy));
}

TEST_F(Audits, AreNotCleanIfTheFilterLetsNextToNothingThrough) {
    const auto with_flags_on = [&](int count, int stride = 1) {
        model::Tile tile = grid(5, 5);
        for (int i = 0; i < 25; ++i) tile.polygons[i].flags = i % stride == 0 && i / stride < count ? 1 : 0;
        return Words{"audit",    "--query", "neighbourhood", file_of(level_of({tile}), "maps/a.bin"),
                     "--report", "report"};
    };
    for (const auto& [count, stride] : {std::pair{0, 1}, {2, 1}, {13, 2}}) {
        const Said said = run(2, with_flags_on(count, stride));
        EXPECT_FALSE(contains(said.out, "None of"));
        EXPECT_TRUE(contains(said.errors, "nothing was checked"));
        EXPECT_FALSE(contains(read("report/index.html"), "notice fine"));
    }
    file_of(level_of({square}), "maps/b.bin");
    EXPECT_TRUE(contains(
        json(2, {"audit", "--query", "neighbourhood", "maps", "--report", "report"}).at("errors").at(0),
        "a.bin"));
    EXPECT_FALSE(contains(read("report/index.html"), "notice fine"));

    EXPECT_TRUE(contains(json(0, with_flags_on(20)).at("unchecked").at(0), "5 of 25 polygons have no flags"));
    EXPECT_EQ(json(0, with_flags_on(25)).at("unchecked"), Json::array());
}

TEST_F(Audits, OfAllQueriesNameThoseThatTheSubjectLacks) {
    const Json report =
        json(0, {"audit", file_of(level_of({square})), "--query", "all", "--subject", "classic"});
    EXPECT_TRUE(contains(report.at("unchecked").dump(), "straight"));
}

/// All that a reader could tell two reports apart by.
std::string digest_of(const report::AuditReport& report) {
    std::ostringstream text;
    text << report.queries << ' ' << report.wrong << ' ' << report.abstained << '\n';
    for (const auto& [ref, place] : std::map(report.places.begin(), report.places.end()))
        text << ref << ':' << place.tally().queries << '/' << place.tally().wrong << ' ';
    for (const report::Finding& finding : report.findings) {
        text << '\n' << finding.query << ' ' << finding.cause << ' ' << finding.count;
        for (const report::Example& example : finding.examples)
            text << '\n'
                 << example.start << ' ' << example.centre.x << ' ' << example.actual.text
                 << example.expected.text;
    }
    for (const report::Flaw& flaw : report.flaws)
        text << '\n' << flaw.kind << testing::PrintToString(flaw.polygons);
    return text.str();
}

TEST_F(Audits, InBlocksFindWhatOnePieceDoes) {
    const subjects::Subject& subject = subjects::subject_named(has_detour() ? "detour" : "vicinity");
    std::vector<const check::Target*> queries;
    for (const check::Target* query : check::all_queries()) {
        // These two reach across the whole block that they start in.
        if (query->runs_on(subject) && query->name != "path" && query->name != "random")
            queries.push_back(query);
    }
    const io::Level level = samples::read("downs_far");
    for (const std::uint64_t sample : {0, 200}) {
        audit::Options options{
            .question = {.radius = 1.2F}, .sample = sample, .jobs = 2, .for_page = sample != 0};
        const report::AuditReport whole = run_audit(level, queries, subject, options);
        options.block_polygons = 1;
        EXPECT_EQ(digest_of(run_audit(level, queries, subject, options)), digest_of(whole));
        EXPECT_TRUE(whole.wrong > (sample == 0 ? 100 : 20) || !has_detour());
    }
}

TEST_F(Audits, TakeALevelThatIsTooLargeForNarrowRefs) {
    // 13 bits for tiles and 12 for polygons.
    io::Level level{.options = {.tile_width = 64, .tile_depth = 64}};
    level.tiles.push_back({subjects::to_library(grid(46, 46))});
    for (int x = 1; x < 4100; ++x)
        level.tiles.push_back(
            {subjects::to_library(placed(grid(2, 1, {64.0F * static_cast<float>(x), 0, 0}), x, 0))});
    const Words audit{"audit",    "--query", "neighbourhood", file_of(level),
                      "--sample", "2000",    "--radius",      "1"};
    const Json report = json(1, audit);
    EXPECT_EQ(report.at("queries"), 2000);
    EXPECT_EQ(causes_in(report), std::set<std::string>{"false-overlap"});
    EXPECT_EQ(report.at("wrong"), json(1, audit + Words{"--subject", "classic"}).at("wrong"));
}

TEST_F(Audits, RankAFoldersMapsAndLeaveNoOldCase) {
    const model::Tile far = placed(grid(2, 1, {4096, 0, 4096}), 512, 512);
    file_of(level_of({square}), "maps/a.bin");
    file_of(level_of({far}), "maps/b.bin");
    file_of(level_of({far}), "maps/c.bin");
    const Words audit{"audit", "--query", "neighbourhood", "maps", "--report", "report"};
    run(1, audit);
    const std::string index = read("report/index.html");
    EXPECT_LT(index.find("./b.bin/index.html"), index.find("./a.bin/index.html"));
    EXPECT_TRUE(contains(index, "./a.bin/index.html"));
    EXPECT_TRUE(contains(read("report/b.bin/index.html"), "../manual.html#the-cure"));
    EXPECT_TRUE(contains(read("report/manual.html"), "id=\"the-cure\""));
    EXPECT_TRUE(contains(read("report/manual.html"), "id=\"keeping-the-old-answers\""));
    ASSERT_TRUE(fs::exists(folder / "report/b.bin/false-overlap-1.case"));

    write("report/b.bin/mine-1.case", index);
    file_of(level_of({square}), "maps/b.bin");
    write("maps/c.bin", std::string("TESM"));
    run(2, audit);
    EXPECT_FALSE(fs::exists(folder / "report/b.bin/false-overlap-1.case"));
    EXPECT_TRUE(fs::exists(folder / "report/b.bin/mine-1.case"));
    EXPECT_FALSE(fs::exists(folder / "report/c.bin"));
    EXPECT_TRUE(contains(read("report/index.html"), "Not checked: 1 bad file"));

    run(0, {"audit", "--query", "neighbourhood", "maps/a.bin", "--report", "report/another"});
    run(0, {"audit", "--query", "neighbourhood", "maps/b.bin", "--report", "report"});
    EXPECT_FALSE(fs::exists(folder / "report/a.bin"));
    EXPECT_TRUE(fs::exists(folder / "report/another/index.html"));
}

TEST_F(Audits, SayInTheIndexThatFlawsFailAStrictAudit) {
    file_of(level_of({placed(square, 0, 2)}), "maps/a.bin");
    run(1, {"audit", "--query", "neighbourhood", "maps", "--report", "report", "--strict"});
    EXPECT_TRUE(contains(read("report/index.html"), "flaws that fail the audit in 1"));
    EXPECT_FALSE(contains(read("report/index.html"), "notice fine"));
}

TEST_F(Audits, SayFirstThatTheReportCannotBeWritten) {
    const Said said = run(
        2, {"audit", "--query", "neighbourhood", file_of(level_of({square})), "--report", "level/report"});
    EXPECT_EQ(said.out, "");
    EXPECT_TRUE(contains(said.errors, "level/report/manual.html: cannot make its folder: Not a directory"));
    file_of(level_of({square}), "maps/index.html/a.bin");
    expect_refusal({"audit", "--query", "neighbourhood", "level", "--report", "maps"},
                   "index.html: it is in the way");
    expect_refusal({"audit", "--query", "neighbourhood", "maps/index.html", "--report", "maps/index.html/."},
                   "a folder of its own");
}

TEST_F(Audits, LeaveOtherPeoplesPagesAlone) {
    file_of(level_of({square}), "maps/a.bin");
    for (const std::string page : {"index.html", "manual.html", "a.bin/index.html"}) {
        fs::remove_all(folder / "site");
        write("site/" + page, std::string("<title>Mine</title>"));
        EXPECT_TRUE(contains(run(2, {"audit", "--query", "neighbourhood", "maps", "--report", "site"}).errors,
                             page + ": it is in the way"));
        EXPECT_EQ(read("site/" + page), "<title>Mine</title>");
    }
}

TEST_F(Audits, LeadWithTheTilesThatWereNotChecked) {
    write("000.mmap", io::writers::mmap_file(io::writers::sample_level().options));
    write("0000000.mmtile", io::writers::mmtile_file(io::writers::sample_tile()));
    write("0000001.mmtile", std::string("PAMM"));
    EXPECT_TRUE(contains(json(2, {"audit", "--query", "neighbourhood", "000.mmap", "--report", "report"})
                             .at("unchecked")
                             .at(0),
                         "1 of 2 tiles"));
    EXPECT_TRUE(contains(read("report/index.html"), "a wrong answer, in the part that was checked"));
}

}  // namespace
}  // namespace vicinity::cli::audit_test
