#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "harness/check/verdict.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/subject.hpp"

namespace vicinity::cli {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

inline bool has_detour() {
    return subjects::find_subject("detour") != nullptr;
}

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << part << "' is not in:\n" << text.substr(0, 2000);
}

/// The refs, or the parents, of a query's answer.
inline Words column(const Json& answer, const char* key) {
    Words values;
    for (const Json& polygon : answer.at("polygons")) values.push_back(polygon.at(key).get<std::string>());
    return values;
}

inline std::set<std::string> causes_in(const Json& report) {
    std::set<std::string> causes;
    for (const Json& finding : report.at("findings")) causes.insert(finding.at("cause").get<std::string>());
    return causes;
}

inline Words lines_of(const std::string& text) {
    Words lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) lines.push_back(line);
    return lines;
}

inline std::string joined(const Words& lines, const char* end = "\n") {
    std::string text;
    for (const std::string& line : lines) (text += line) += end;
    return text;
}

/// Each wrong line of a log, with its cause.
inline std::map<std::size_t, std::string> wrong_lines(const Json& report) {
    std::map<std::size_t, std::string> causes;
    for (const Json& finding : report.at("findings"))
        for (const Json& line : finding.at("lines")) causes[line] = finding.at("cause");
    return causes;
}

/// For --accept.
inline std::string all_causes_but(std::string_view left_out) {
    std::string names;
    for (const check::Cause* cause : check::known_causes()) {
        if (cause->name != left_out) (names += cause->name) += ',';
    }
    return names;
}

/// Runs the built command in a folder of the test's own.
class CommandTest : public testing::Test {
protected:
    struct Said {
        std::string out;
        std::string errors;
    };

    CommandTest() {
        std::string name = fs::temp_directory_path() / "vicinity test XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no temporary folder");
        folder = name;
    }

    ~CommandTest() override {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }

    std::string read(const fs::path& file) const {
        std::ostringstream text;
        text << std::ifstream(folder / file, std::ios::binary).rdbuf();
        return text.str();
    }

    template <class Bytes>
    std::string write(const std::string& file, const Bytes& bytes) const {
        fs::create_directories((folder / file).parent_path());
        std::ofstream(folder / file, std::ios::binary)
            .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
        return file;
    }

    Said run(int expected_code, const Words& arguments) const {
        std::string line = "cd " + draw::shell_word(folder.string()) + " &&";
        for (const std::string& word :
             Words{"env", "-u", "VICINITY_FINDINGS"} + environment + Words{program} + arguments)
            line += " " + draw::shell_word(word);
        const int status = std::system((line + " >.out 2>.errors").c_str());
        Said said{read(".out"), read(".errors")};
        EXPECT_EQ(WIFEXITED(status) ? WEXITSTATUS(status) : -1, expected_code)
            << line << '\n'
            << said.out.substr(0, 2000) << said.errors;
        return said;
    }

    Json json(int expected_code, const Words& arguments) const {
        return Json::parse(run(expected_code, arguments + Words{"--json"}).out);
    }

    /// Runs a command that the program has printed, as a shell would.
    Json json_of_printed(int expected_code, const std::string& command) {
        const std::string ours = std::exchange(program, "sh");
        const Said said = run(expected_code,
                              {"-c", draw::shell_word(ours) + command.substr(command.find(' ')) + " --json"});
        program = ours;
        return Json::parse(said.out);
    }

    void expect_refusal(const Words& arguments, const std::string& reason) const {
        EXPECT_TRUE(contains(run(2, arguments).errors, reason));
    }

#ifdef VICINITY_FORKS
    /// From now on the command runs on this stand-in for a fork of Detour.
    void use_fork(const std::string& name) {
        // LD_PRELOAD cannot name a path with a space in it.
        if (!fs::exists(folder / "forks.so")) fs::create_symlink(VICINITY_FORKS, folder / "forks.so");
        environment = {"LD_PRELOAD=./forks.so", "FORK=" + name};
    }
#endif

    std::string program = VICINITY_COMMAND;
    fs::path folder;
    Words environment;  ///< each as NAME=VALUE
};

}  // namespace vicinity::cli
