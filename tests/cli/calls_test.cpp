// Logs of calls that are written by hand, as a port would.

#include <zlib.h>

#include <boost/beast/core/detail/base64.hpp>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::cli::calls_test {
namespace {

using Causes = std::map<std::size_t, std::string>;

class Calls : public CommandTest {
protected:
    Calls() {
        const io::Level level{
            .options = {.tile_width = 2, .tile_depth = 2, .max_tiles = 4, .refs = RefLayout::narrow(4, 1024)},
            .tiles = {{tile}}};
        write("level", samples::must(io::write_level(level)));
    }

    Json audit(int code, const std::string& log, const Words& more = {"level"}) const {
        return json(code, Words{"audit", "--calls", write("log", log)} + more);
    }

    static std::string move(const std::string& answer, const std::string& start = "4096") {
        return R"({"query": "move", "start": ")" + start +
               R"(", "centre": [0.5, 0, 0.5], "end": [1.5, 0, 0.5], "answer": )" + answer + "}";
    }

    const Tile tile = subjects::to_library(model::shapes::grid(2, 1));
    const std::string right =
        move(R"({"flags": [], "position": [1.5, 0, 0.5], "polygons": ["4096", "4097"]})");
    const std::string stuck = move(R"({"flags": [], "position": [1, 0, 0.5], "polygons": ["4096"]})");
};

TEST_F(Calls, AWrongAnswerIsNamedByItsLine) {
    const std::string unanswered = R"({"query": "height", "centre": [0.7, 0, 0.6]})";
    const std::string rounded = move(R"({"position": [1.500001, 0, 0.5]})");
    const Json report = audit(1, joined({right, "", stuck, unanswered, rounded}));
    EXPECT_EQ(wrong_lines(report), (Causes{{3, "unexplained"}}));
    EXPECT_EQ(report.at("queries"), 4);
    EXPECT_EQ(report.at("calls").at("answered"), 3);
    EXPECT_EQ(report.at("calls").at("cure_changes"), 1);
    EXPECT_EQ(json_of_printed(1, report.at("findings")[0].at("places")[0].at("command")).at("queries"), 1);
}

TEST_F(Calls, ABadLineIsNamedAndTheRestIsJudged) {
    const Words bad{"not JSON",
                    "[1]",
                    R"({"query": "fly"})",
                    R"({"query": "move", "centre": [0, 0, 0]})",
                    R"({"query": "height", "centre": [0, 0]})",
                    move(R"({"flags": ["odd"]})"),
                    move("{}"),
                    R"({"remove_tile": "8192"})",
                    R"({"add_tile": "AAAA"})",
                    std::string(100'000, '['),
                    right.substr(0, 40)};
    const Json report = audit(2, joined(bad + Words{stuck}) + right.substr(0, 60));
    EXPECT_EQ(wrong_lines(report), (Causes{{12, "unexplained"}}));
    EXPECT_EQ(report.at("calls").at("bad").at("lines"), Json({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13}));
    EXPECT_TRUE(contains(report.at("errors")[3], R"(line 4: "end" is missing)"));
    EXPECT_TRUE(contains(report.at("errors")[11], "line 13: it is cut short"));
    expect_refusal({"audit", "level", "--calls", write("log", std::string())}, "no call");
    expect_refusal({"audit", "level", "--calls", "absent"}, "absent: cannot be read");
    expect_refusal({"audit", "--calls", write("log", right)}, "no MESH");
}

TEST_F(Calls, ALogIsTheSameHoweverItIsSaved) {
    const Words lines{right, "", " \t" + stuck + " ", R"({"who": "café", )" + stuck.substr(1)};
    const auto wide = [&](const char* mark, std::size_t low) {
        std::string text = mark;
        for (const char c : joined(lines, "\r\n")) text += std::string(2, '\0').replace(low, 1, 1, c);
        return text;
    };
    const Causes expected{{3, "unexplained"}, {4, "unexplained"}};
    for (const std::string& log : {joined(lines), joined(lines, "\r\n") + "\x1a", joined(lines, "\r"),
                                   "\xef\xbb\xbf" + joined(lines), wide("\xff\xfe", 0), wide("\xfe\xff", 1)})
        EXPECT_EQ(wrong_lines(audit(1, log)), expected);
    gzFile packed = gzopen((folder / "log.gz").c_str(), "wb");
    gzputs(packed, joined(lines).c_str());
    gzclose(packed);
    EXPECT_EQ(wrong_lines(json(1, {"audit", "level", "--calls", "log.gz"})), expected);
}

TEST_F(Calls, EachIsJudgedOnTheMeshAsItThenWas) {
    const std::vector<std::byte> bytes = samples::must(io::write_tile(tile, 32));
    std::string text(boost::beast::detail::base64::encoded_size(bytes.size()), ' ');
    boost::beast::detail::base64::encode(text.data(), bytes.data(), bytes.size());
    const std::string add = R"({"add_tile": ")" + text + "\"}";
    const std::string refused = move(R"({"flags": ["invalid_param"]})");
    const Json report = audit(
        1,
        joined({R"({"init": {"origin": [0, 0, 0], "tile_width": 2, "tile_depth": 2, "refs": [20, 2, 10]}})",
                refused, add, right, refused, R"({"set_flags": "4097", "flags": 0})", stuck, right,
                R"({"remove_tile": "4096"})", refused, right, add,
                move(R"({"position": [1.5, 0, 0.5], "polygons": [8192, 8193.0]})", "8192")}),
        {"--report", "out"});
    EXPECT_EQ(wrong_lines(report), (Causes{{5, "unexplained"}, {8, "unexplained"}, {11, "unexplained"}}));
    EXPECT_TRUE(contains(read("out/index.html"), "\"--line 5\""));
}

TEST_F(Calls, NonsenseHasNoKnownCause) {
    const std::string to_wall =
        R"({"query": "move", "centre": [0.5, 0, 0.5], "end": [0.5, 0, -1], "answer": )";
    const std::string distance = R"({"query": "distance", "centre": [0.5, 0, 0.2], "radius": 1, "answer": )";
    const std::string path =
        R"({"query": "path", "centre": [0.5, 0, 0.5], "end": [1.5, 0, 0.5], "max_results": 1, "answer": )";
    const Words lines{to_wall + R"({"position": [0.5, 500, 0]}})",
                      to_wall + R"({"flags": ["out_of_nodes"], "position": [0.5, 0, 0]}})",
                      to_wall + R"({"flags": ["partial"], "position": [0.5, 0, 0]}})",
                      distance + R"({"distance": 0.5, "position": [0, 0, 0.2], "normal": null}})",
                      path + R"({"flags": ["buffer_too_small"], "polygons": []}})",
                      path + R"({"flags": ["buffer_too_small"], "polygons": ["4097"]}})",
                      path + R"({"flags": ["failure"]}})"};
    const Json report = audit(
        1, joined(lines), {"level", "--accept", "known", "--subject", has_detour() ? "detour" : "vicinity"});
    EXPECT_EQ(report.at("wrong"), lines.size());
    EXPECT_EQ(causes_in(report), std::set<std::string>{"unexplained"});
}

TEST_F(Calls, NamesNeedNotBeAscii) {
    const std::string init =
        R"({"init": {"origin": [0, 0, 0], "tile_width": 2, "tile_depth": 2, "refs": [20, 2, 10]}, "mesh": "城堡"})";
    EXPECT_EQ(audit(0, joined({init, R"({"mesh": "高塔", )" + right.substr(1)})).at("queries"), 1);
}

TEST_F(Calls, WhatQueryPrintsIsAnAnswer) {
    const std::string place = R"("centre": [12.5, 0.2, 28.6], )";
    const Words at{"query", samples::path_of("town"), "--centre", "12.5,0.2,28.6", "--query"};
    const std::string end = R"("end": [28, 0.2, -10.4], )";
    const Words to{"--end", "28,0.2,-10.4"};
    const std::string radius = R"("radius": 6, )";
    const Words within{"--radius", "6"};
    const std::vector<std::tuple<std::string, std::string, Words>> calls{
        {"neighbourhood", radius, within},
        {"walls", R"("openings": true, )", {"--openings"}},
        {"distance", radius, within},
        {"boundary", radius, within},
        {"move", end, to},
        {"height", "", {}},
        {"straight", end, to},
        {"ray", end + R"("costs": true, )", to + Words{"--costs"}},
        {"nearest", "", {}},
        {"nearest", R"("list": true, )", {"--list"}},
        {"path", end, to},
        {"around", radius, within},
        {"random", radius, within}};
    Words lines;
    for (const auto& [query, keys, options] : calls) {
        if (!has_detour() && (query == "around" || query == "random")) continue;
        Json answer = json(0, at + Words{query} + options);
        // So that it is not taken for the subject's own.
        if (query == "around")
            answer["polygons"].back()["cost"] = answer["polygons"].back()["cost"].get<double>() + 0.01;
        lines.push_back(
            fmt::format(R"({{"query": "{}", {}{}"answer": {}}})", query, place, keys, answer.dump()));
    }
    const Json report = audit(0, joined(lines),
                              {samples::path_of("town"), "--subject", has_detour() ? "detour" : "vicinity"});
    EXPECT_EQ(report.at("queries"), lines.size());
    EXPECT_EQ(report.at("unchecked"), Json::array());
}

}  // namespace
}  // namespace vicinity::cli::calls_test
