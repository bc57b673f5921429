// A game that records its calls, and the audit of its log.

#include <random>

#include "tests/cli/command.hpp"
#include "tests/core/samples.hpp"

#ifdef VICINITY_RECORDED_GAME
namespace vicinity::cli::record_test {
namespace {

class Recordings : public CommandTest {
protected:
    Said play(const Words& settings, int rounds, int threads = 1, const std::string& limit = "unlimited") {
        environment = settings;
        program = "sh";
        Said said = run(0, {"-c", "ulimit -f " + limit + " && exec \"$@\"", "sh", game,
                            samples::path_of("market"), std::to_string(rounds), std::to_string(threads)});
        environment.clear();
        program = VICINITY_COMMAND;
        return said;
    }

    Json audit(int code, const Words& more = {}) const {
        return json(code, Words{"audit", "--calls", "log"} + more);
    }

    std::string game = VICINITY_RECORDED_GAME;
    const Words recording{"VICINITY_RECORD=log"};
    const Words accepting{"--accept", "known"};
};

/// By a plain error in its main part. False if it has none.
bool alter(Json& call) {
    Json& answer = call["answer"];
    if (!answer["flags"].empty()) return false;
    for (const char* key : {"height", "distance"})
        if (answer.contains(key)) return (answer[key] = answer[key].get<double>() + 1).is_number();
    if (answer.contains("position"))
        return (answer["position"][0] = answer["position"][0].get<double>() + 1).is_number();
    for (const char* key : {"segments", "points", "polygons"}) {
        if (!answer.contains(key) || answer[key].empty()) continue;
        answer[key].erase(0);
        return true;
    }
    return false;
}

TEST_F(Recordings, ChangeNoAnswerAndHoldEveryThreadsMesh) {
    const std::string digests = play({}, 300, 3).out;
    EXPECT_FALSE(fs::exists(folder / "log"));
    EXPECT_EQ(play(recording, 300, 3).out, digests);
    const Json report = audit(0, accepting);
    EXPECT_EQ(report.at("by_query").size(), 9U);
    EXPECT_EQ(report.at("by_query").at("ray").at("queries"), 2 * 3 * 303);
    EXPECT_EQ(report.at("unchecked"), Json::array());
}

TEST_F(Recordings, OneAlteredAnswerInAThousandIsFoundAndNoOther) {
    play(recording, 3000);
    std::map<std::size_t, std::string> expected = wrong_lines(audit(1));
    EXPECT_GT(expected.size(), 10U);
    Words lines = lines_of(read("log"));
    std::set<std::size_t> altered;
    std::set<std::string> queries;
    for (std::size_t i = 500; i < lines.size(); ++i) {
        Json call = Json::parse(lines[i]);
        if (altered.size() > (i - 500) / 1000 || expected.contains(i + 1) || !call.contains("answer"))
            continue;
        if (queries.size() == 9) queries.clear();
        if (queries.contains(call["query"]) || !alter(call)) continue;
        queries.insert(call["query"].get<std::string>());
        lines[i] = call.dump();
        altered.insert(i + 1);
    }
    EXPECT_GE(altered.size(), 24U);
    write("log", joined(lines));
    std::map<std::size_t, std::string> found = wrong_lines(audit(1));
    for (const std::size_t line : altered) EXPECT_EQ(found.erase(line), 1U) << lines[line - 1];
    EXPECT_EQ(found, expected);
}

TEST_F(Recordings, RoundedAnswersKeepTheirVerdicts) {
    play(recording, 1000);
    const std::map<std::size_t, std::string> expected = wrong_lines(audit(1));
    Words lines = lines_of(read("log"));
    for (std::string& line : lines) {
        Json call = Json::parse(line);
        if (!call.contains("answer")) continue;
        const Json before = call["answer"].flatten();
        for (const auto& [path, value] : before.items())
            if (value.is_number_float())
                call["answer"][Json::json_pointer(path)] = std::round(value.get<double>() * 1e4) / 1e4;
        line = call.dump();
    }
    write("log", joined(lines));
    EXPECT_EQ(wrong_lines(audit(1)), expected);
}

TEST_F(Recordings, NoValueInALogHarmsTheAudit) {
    play(recording, 600);
    Words lines = lines_of(read("log"));
    std::mt19937 random(1);
    const Json odd{nullptr,       0,    -1, 1e30, 65536, "0", "4294967297", "18446744073709551615",
                   Json::array(), "end"};
    for (std::string& line : lines) {
        Json call = Json::parse(line);
        if (!call.contains("query")) continue;
        Json* part = &call;
        while (part->is_structured() && !part->empty() && (part == &call || random() % 8 != 0))
            part = &*std::next(part->begin(), static_cast<std::ptrdiff_t>(random() % part->size()));
        *part = odd[random() % odd.size()];
        line = call.dump();
    }
    write("log", joined(lines));
    const Json report = audit(2);
    EXPECT_GT(report.at("queries"), 1000);
    EXPECT_FALSE(causes_in(report).contains("crash"));
}

TEST_F(Recordings, CanBeSampledAndAddedTo) {
    play({"VICINITY_RECORD=all"}, 1000);
    play(recording + Words{"VICINITY_RECORD_EVERY=10"}, 1000);
    const auto calls = audit(0, accepting).at("queries").get<int>();
    EXPECT_NEAR(calls, json(0, Words{"audit", "--calls", "all"} + accepting).at("queries").get<double>() / 10,
                20);
    write("log", read("log") + R"({"query": "mo)");
    play(recording + Words{"VICINITY_RECORD_EVERY=10"}, 1000);
    const Json report = audit(2, accepting);
    EXPECT_EQ(report.at("queries"), 2 * calls);
    EXPECT_EQ(report.at("calls").at("bad").at("count"), 1);
}

TEST_F(Recordings, StopAtALimitAndNeverHarmTheGame) {
    const std::string digest = play({}, 1000).out;
    EXPECT_EQ(play(recording + Words{"VICINITY_RECORD_MEGABYTES=1"}, 1000).out, digest);
    EXPECT_NEAR(static_cast<double>(read("log").size()), 995'000, 5000);
    EXPECT_TRUE(contains(audit(0, accepting).at("unchecked").dump(), "size limit"));
    EXPECT_EQ(play({"VICINITY_RECORD=small"}, 1000, 1, "100").out, digest);

    write("notes", std::string(R"({"volume": 3})"));
    for (const auto& [setting, why] :
         std::map<std::string, std::string>{{"VICINITY_RECORD=/dev/full", "No space"},
                                            {"VICINITY_RECORD=no/log", "No such"},
                                            {"VICINITY_RECORD=notes", "not a log"},
                                            {"VICINITY_RECORD_EVERY=half", "whole numbers"}}) {
        const Said said = play(recording + Words{setting}, 1000);
        EXPECT_EQ(said.out, digest);
        EXPECT_TRUE(contains(said.errors, why));
    }
    EXPECT_EQ(read("notes"), R"({"volume": 3})");
}

#ifdef VICINITY_RECORDED_CURED_GAME
TEST_F(Recordings, OfACuredGameHaveNothingLeftToCure) {
    game = VICINITY_RECORDED_CURED_GAME;
    EXPECT_EQ(play(recording, 3000).out, play({}, 3000).out);
    const Json report = audit(0, {"--accept", "path"});
    EXPECT_GT(report.at("queries"), 24'000);
    EXPECT_EQ(report.at("calls").at("cure_changes"), 0);
}
#endif

}  // namespace
}  // namespace vicinity::cli::record_test
#endif
