#include "harness/check/cases.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

#include "harness/casefile/case_text.hpp"
#include "harness/check/runner.hpp"
#include "harness/model/answer.hpp"

namespace vicinity::check::text_test {
namespace {

using namespace model;
using casefile::looks_like_text;
using casefile::TextError;
// Files like these are in users' hands: they must keep their meaning in every release.
const std::string world_text = R"(vicinity-case 1
target neighbourhood
subject drop-in

world origin -1 2 3.5 tile-size 8 4 salt-bits 16 tile-bits 6 polygon-bits 10 tolerance 0.01
add-tile 7 cell -1 2 layer 3 climb 0.9
  polygon 0
    corner 0 0 0 wall
    corner 0 0 1 inner 1
    corner 1 0 0 border 6
  polygon 1 flags 0x8002
    corner 1 0 0 inner 0
    corner 0 0 1 border 2
    corner 1 0.25 1 border 0
  connection 2 from 0.1 0 0.1 to 9 1 0 radius 0.5 ways 1 side 0 flags 0x4
  connection 3 from 0 0 0 to 1 0 1 radius 0 ways 2
set-flags tile 7 polygon 1 flags 0x0
ask tile 7 polygon 0 centre 0.25 0 0.5 radius 2
remove-tile 7
ask tile 7 polygon 99 centre 0 0 0 radius -1 include 0x3 exclude 0x4 max-results 0 max-nodes 1 ref-xor 0x400
end
)";

const std::string second_version_text = R"(vicinity-case 2
target portal
subject detour
expect links.missing-link

world origin 0 0 0 tile-size 8 8 salt-bits 16 tile-bits 6 polygon-bits 10 tolerance 0.01
add-tile 0 cell 0 0 layer 0 climb 1
  polygon 0
    corner 0 0 0 wall
    corner 0 0 4 wall
    corner 4 0 0 wall
    detail 1 -3 1
    triangle 0 1 3
    triangle 1 2 3
remove-tile 0
add-tile 1 cell 0 0 layer 0 climb 1 restores 0
end
)";

const std::string pool_text = R"(vicinity-case 1
target node_pool

pool ref-bits 64 capacity 65536 buckets 3
get 18446744073709551615 state 3
find 5 state 0
find-all 5
clear
fill 1 state 2 count 70000
end
)";

const std::string overlap_text = R"(vicinity-case 1
target overlap

tolerance 0
outline a
  corner -0 1e-45 3.4028235e+38
outline b
end
)";

Case world_case() {
    using enum Edge::Kind;
    const model::Tile tile{
        -1,
        2,
        3,
        0.9F,
        {{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{wall, 0}, {inner, 1}, {border, 6}}, 1},
         {{{1, 0, 0}, {0, 0, 1}, {1, 0.25F, 1}}, {{inner, 0}, {border, 2}, {border, 0}}, 0x8002}},
        {{{0.1F, 0, 0.1F}, {9, 1, 0}, 0.5F, false, 0, 4}, {{0, 0, 0}, {1, 0, 1}, 0, true, no_side, 1}}};
    const WorldCase world{{{-1, 2, 3.5F}, 8, 4, 16, 6, 10, 0.01F},
                          {AddTile{7, tile}, SetFlags{{7, 1}, 0}, Ask{{7, 0}, {0, {0.25F, 0, 0.5F}, 2}},
                           RemoveTile{7}, Ask{{7, 99}, {0x400, {}, -1, 3, 4, 0, 1}}}};
    return {"neighbourhood", world, "drop-in"};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string repeated(std::string_view piece, std::size_t times) {
    std::string text;
    for (std::size_t i = 0; i < times; ++i) text += piece;
    return text;
}

std::string refusal(std::string_view text) {
    try {
        from_text(text);
    } catch (const TextError& error) {
        return error.what();
    }
    return "accepted";
}

struct Mistake {
    std::string from;
    std::string to;
    int line;
    std::string message_part;
};

void expect_refused(const std::string& text, const std::vector<Mistake>& mistakes) {
    for (const Mistake& mistake : mistakes) {
        const std::string message = refusal(replaced(text, mistake.from, mistake.to));
        EXPECT_TRUE(message.starts_with("line " + std::to_string(mistake.line) + ": ") &&
                    message.find(mistake.message_part) != std::string::npos)
            << mistake.to.substr(0, 60) << " gave: " << message;
    }
}

TEST(Text, VersionOneKeepsItsMeaning) {
    using enum PoolStep::Kind;
    const PoolCase pool{
        64, 65536, 3, {{get, ~Ref{0}, 3}, {find, 5}, {find_all, 5}, {clear}, {fill, 1, 2, 70000}}};
    using Float = std::numeric_limits<float>;
    const std::vector<std::pair<std::string, Case>> pinned{
        {world_text, world_case()},
        {pool_text, {"node_pool", pool}},
        {overlap_text, {"overlap", OverlapCase{{{-0.0F, Float::denorm_min(), Float::max()}}, {}, 0}}},
        {"vicinity-case 1\ntarget hash\n\nvalue 0x0\nvalue 0xff\nend\n", {"hash", HashCase{{0, 255}}}},
        {"vicinity-case 1\ntarget mesh_file\n\nhex 5445534d ff\nend\n",
         {"mesh_file", BytesCase{"TESM\xff"}}}};
    for (const auto& [text, value] : pinned) {
        EXPECT_TRUE(from_text(text) == value) << text;
        EXPECT_EQ(to_text(value), text);
    }
}

TEST(Text, VersionTwoKeepsItsMeaning) {
    const model::Polygon hollow{
        {{0, 0, 0}, {0, 0, 4}, {4, 0, 0}}, {{}, {}, {}}, 1, {{1, -3, 1}}, {{0, 1, 3}, {1, 2, 3}}};
    const WorldCase world{{{}, 8, 8},
                          {AddTile{0, {0, 0, 0, 1, {hollow}}}, RemoveTile{0}, AddTile{1, {0, 0, 0, 1}, 0}}};
    const Case pinned{"portal", world, "detour", "links.missing-link"};
    EXPECT_TRUE(from_text(second_version_text) == pinned);
    EXPECT_EQ(to_text(pinned), second_version_text);
}

TEST(Text, RefusesBadLinesOfVersionTwo) {
    expect_refused(second_version_text, {{"case 2", "case 1", 4, "'expect'"},
                                         {"expect links.missing-link", "expect", 4, "expected"},
                                         {"1 -3 1", "1 nan 1", 12, "finite"},
                                         {"triangle 1 2 3", "triangle 1 2 4", 14, "0 to 3"},
                                         {"detail 1 -3 1", "", 13, "0 to 2"},
                                         {"restores 0", "restores 1", 16, "added earlier"}});
}

TEST(Text, VersionThreeHasTreesRimsGoalsAndQueues) {
    const std::string text = R"(vicinity-case 3
target path

world origin 0 0 0 tile-size 8 8 salt-bits 16 tile-bits 6 polygon-bits 10 tolerance 0.01
add-tile 0 cell 0 0 layer 0 climb 0.5
  tree low 0 0 0 high 8 1 8 steps-per-unit 4 spare-node
  polygon 0 leaf 0 0 0 32 4 32
    corner 0 0 0 wall
    corner 0 0 8 wall
    corner 8 1 8 wall
    triangle 0 1 2 rim 5
ask tile 0 polygon 0 centre 1 0 4 to 2 0 7 goal 0 0 interrupted slice 3
end
)";
    const Case read = from_text(text);
    const std::vector<Step>& steps = std::get<WorldCase>(read.body).steps;
    const model::Tile& tile = std::get<AddTile>(steps[0]).tile;
    EXPECT_EQ(tile.tree, (Tree{{}, {8, 1, 8}, 4, true}));
    EXPECT_EQ(tile.polygons[0].leaf[3], 32);
    EXPECT_EQ(tile.polygons[0].rim_flags, std::vector<std::uint8_t>{5});
    EXPECT_TRUE(std::get<Ask>(steps[1]).question.interrupted);
    EXPECT_EQ(from_text(to_text(read)), read);
    expect_refused(text, {{" leaf 0 0 0 32 4 32", "", 7, "leaf"},
                          {"32 4 32", "32 4 65536", 7, "65535"},
                          {"steps-per-unit 4", "steps-per-unit -4", 6, "steps"},
                          {"goal 0 0", "goal 1 0", 12, "added earlier"}});

    const std::string queue =
        "vicinity-case 3\ntarget node_queue\n\nqueue capacity 9\npush 1.5\nfill 3 2\nlower 1 "
        "0.5\npop\nclear\nend\n";
    EXPECT_EQ(to_text(from_text(queue)), queue);
    expect_refused(queue, {{"push 1.5", "push -1", 5, "total"}, {"capacity 9", "capacity 0", 4, "capacity"}});
}

TEST(Text, FloatsKeepTheirBits) {
    // A prime stride reaches every exponent, with varied mantissas.
    for (std::uint64_t bits = 0; bits <= 0xffffffff; bits += 1'000'003) {
        const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        if (!std::isfinite(value)) continue;
        const Case read = from_text(to_text({"overlap", OverlapCase{{{value, 0, 0}}}}));
        ASSERT_EQ(std::bit_cast<std::uint32_t>(std::get<OverlapCase>(read.body).a[0].x), bits);
    }
    EXPECT_EQ(to_text(from_text(overlap_text)), overlap_text) << "the sign of zero";
}

TEST(Text, AnAskMayHoldAnyFloat) {
    const std::string text = replaced(world_text, "0.25 0 0.5 radius 2", "nan -nan -inf radius inf");
    EXPECT_EQ(to_text(from_text(text)), text);
}

TEST(Text, BytesOfEveryValueAndLengthComeBack) {
    BytesCase body;
    for (int byte = 0; byte <= 256; ++byte) {
        const Case written{"case_text", body};
        ASSERT_TRUE(from_text(to_text(written)) == written) << byte;
        body.bytes += static_cast<char>(byte);
    }
}

TEST(Text, SurvivesEditors) {
    for (const std::string& text :
         {replaced(world_text, "\n", "\r\n"), replaced(world_text, "\n", "\r"), "\xef\xbb\xbf" + world_text,
          replaced(world_text, "\n", " \n\n"), replaced(world_text, " ", "\t "),
          replaced(world_text, " ", "\xc2\xa0"), "\n# note\n" + replaced(world_text, "\n", "# end\n"),
          replaced(world_text, "end\n", "end"),
          replaced(world_text, "layer 3 climb 0.9", "climb +9E-1 layer +3"),
          replaced(world_text, "radius 2", "radius 2.0 max-nodes unlimited"),
          replaced(world_text, "ways 2", "side none ways 2"), "# caf\xe9\n" + world_text}) {
        EXPECT_TRUE(looks_like_text(text)) << text;
        EXPECT_TRUE(from_text(text) == world_case()) << text;
    }
}

TEST(Text, InAnotherEncodingIsRefusedWithHowToSaveIt) {
    std::string wide = "\xff\xfe";
    for (const char c : world_text) wide += {c, '\0'};
    for (const std::string& text : {wide, wide.substr(2),
                                    replaced(world_text, " climb",
                                             "\xa0"
                                             "climb")}) {
        try {
            from_text(text);
            ADD_FAILURE();
        } catch (const TextError& error) {
            EXPECT_NE(std::string(error.what()).find("UTF-8"), std::string::npos) << error.what();
        }
    }
}

TEST(Text, OtherBytesDoNotLookLikeText) {
    for (const char* bytes :
         {"", "\xff\xfe", "\xff\xfe\x01\x02", "# vicinity-case 1", "vicinity-cases", "TESM"}) {
        EXPECT_FALSE(looks_like_text(bytes)) << bytes;
    }
    EXPECT_TRUE(looks_like_text("vicinity-case 2"));
}

TEST(Text, EveryCutIsNoticed) {
    for (const std::string& text : {world_text, pool_text, overlap_text}) {
        for (std::size_t length = 0; length + 1 < text.size(); ++length) {
            EXPECT_NE(refusal(text.substr(0, length)), "accepted") << length;
        }
    }
    expect_refused(world_text, {{"end\n", "", 20, "cut off"}});
}

TEST(Text, RefusesABadFrame) {
    expect_refused(world_text, {{"case 1", "case 4 new-key", 1, "newer release"},
                                {"case 1", "case 0", 1, "'0'"},
                                {"neighbourhood", "neighborhood", 2, "node_pool"},
                                {"neighbourhood", "hash", 5, "'value' or 'end', but found 'world'"},
                                {"drop-in", "drop in", 3, "end of the line, but found 'in'"},
                                {"drop-in", "\x1b[2J", 3, "'\\x1b[2J'"},
                                {"drop-in", std::string(65, 'a'), 3, "aaa...'"},
                                {"end\n", "end\nend\n", 22, "nothing after"}});
    expect_refused(replaced(world_text, "\n", "\r\n"), {{"0.9", "x", 6, "'x'"}});
}

TEST(Text, RefusesABadWorld) {
    expect_refused(world_text,
                   {{"3.5", "3,5", 5, "no commas), but found '3,5'"},
                    {"3.5", "1e39", 5, "'1e39'"},
                    {"3.5", "1e-46", 5, "'1e-46'"},
                    {"3.5", "+-3", 5, "'+-3'"},
                    {"3.5", "nan", 5, "finite"},
                    {"size 8", "size 0", 5, "above 0"},
                    {"salt-bits 16", "salt-bits 9", 5, "10 to 31"},
                    {"16 tile-bits 6 polygon-bits 10", "32 tile-bits 0 polygon-bits 0", 5, "10 to 31"},
                    {"tile-bits 6", "tile-bits 32", 5, "0 to 31"},
                    {"6 polygon-bits 10", "31 polygon-bits 18", 5, "found 65"},
                    {"0.01", "-0.01", 5, "not negative"},
                    {" climb 0.9", "", 6, "'climb'"},
                    {"layer 3", "layer 3 layer 3", 6, "twice"},
                    {"layer 3", "floor 3", 6, "(cell, climb, layer), but found 'floor'"},
                    {"layer 3", "layer 2147483648", 6, "'2147483648'"},
                    {"0 0 0 wall", "0 0 0", 8, "'wall'"},
                    {"inner 1", "inner 2", 9, "(0 to 1), but found 2"},
                    {"border 6", "border 5", 10, "'5'"},
                    {"corner 0 0 0 wall", "", 11, "at least 3"},
                    {"corner 0 0 0 wall\n", repeated("corner 0 0 0 wall\n", 11), 20, "at most 12"},
                    {"polygon 1 flags 0x8002", "polygon 2", 11, "next index, 1"},
                    {"0x8002", "0x10000", 11, "65535"},
                    {"side 0", "side 8", 15, "0 to 7"},
                    {"connection 3", "polygon 3", 16, "before its connections"},
                    {"remove-tile 7", "remove-tile 8", 19, "added earlier"},
                    {"remove-tile 7", "add-tile 7", 19, "7 again"},
                    {"max-nodes 1", "max-nodes 0", 20, "from 1 to"},
                    {"max-results 0", "max-results 1048577", 20, "1048576"}});
}

TEST(Text, RefusesOtherBadBodies) {
    expect_refused(pool_text, {{"bits 64", "bits 48", 4, "32 or 64"},
                               {"615", "616", 5, "a ref"},
                               {"state 3", "state 4", 5, "0 to 3"},
                               {"state 3", "count 3", 5, "'count'"},
                               {"clear", "clear 1", 8, "'1'"},
                               {"70000", "70001", 9, "70000"},
                               {"clear\n", repeated("fill 1 count 70000\n", 14), 22, "in all"}});
    expect_refused(overlap_text, {{"outline a", "outline b", 5, "'a'"},
                                  {"end", repeated("corner 0 0 0\n", 65), 72, "at most 64"}});
    expect_refused("vicinity-case 1\ntarget mesh_file\nhex 00\nend",
                   {{"00", "0 0", 3, "pairs"}, {"00", "0g", 3, "'0g'"}});
}

TEST(Text, RefusesWhatIsTooBig) {
    EXPECT_NE(refusal(world_text + std::string(casefile::text_limits::bytes, '\n')).find("bytes of text"),
              std::string::npos);
    Case crowded = world_case();
    model::Tile& tile = std::get<AddTile>(std::get<WorldCase>(crowded.body).steps[0]).tile;
    tile.connections.resize(casefile::text_limits::polygons_in_tile - 1);
    EXPECT_NE(refusal(to_text(crowded)).find("line 32013: expected at most 32000"), std::string::npos);
}

TEST(Text, TheDocumentedExampleReads) {
    std::ostringstream page;
    page << std::ifstream(VICINITY_SOURCE_DIR "/docs/cases.md").rdbuf();
    const std::string from_example = page.str().substr(page.str().find("vicinity-case 1\n"));
    const Case example = from_text(from_example.substr(0, from_example.find("```")));
    EXPECT_EQ(std::get<WorldCase>(example.body).steps.size(), 2U);
}

TEST(Text, SpellsAnswers) {
    EXPECT_EQ(describe({{}, true}, {.found = true}), "0 polygons; invalid_param");
    EXPECT_EQ(describe({{{4, 0}, {5, 4}}, false, true, true}, {.found = true}),
              "2 polygons: 4, 5 (from 4); buffer_too_small; out_of_nodes");
}

}  // namespace
}  // namespace vicinity::check::text_test
