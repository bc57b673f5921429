#pragma once

#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include "harness/model/graph.hpp"

// What an audit found in one level, ready to be printed or drawn.
namespace vicinity::report {

struct ShownAnswer {
    std::size_t polygons = 0;
    std::string text;     ///< one line
    std::string picture;  ///< SVG; empty if no page is wanted
    std::string narrow_picture;
};

struct Example {
    model::Ref start = 0;
    model::Point centre;
    ShownAnswer expected;
    ShownAnswer actual;
    std::string case_text;  ///< a cut-down text case that fails in the same way; empty if none does
    std::string case_file;  ///< its file's name, in the report's folder
    std::optional<model::Point> end;
    std::string function;
    std::string difference;  ///< between the two answers, in a sentence or two
    std::string options;     ///< that make the report's `command` fail in this way
    std::uint64_t line = 0;  ///< in a log
};

/// Rising numbers of a log's lines. They are kept in a temporary file, so that memory does not grow.
class Lines {
public:
    void add(std::uint64_t line);
    std::uint64_t size() const { return size_; }
    /// Until `visit` gives false.
    void all_of(const std::function<bool(std::uint64_t)>& visit) const;
    /// Such as "lines 3, 8 and 20 more".
    std::string in_words() const;

private:
    std::shared_ptr<std::FILE> file_;
    std::uint64_t size_ = 0;
};

struct Finding {
    std::string cause;    ///< a stable name, such as "false-overlap"
    std::string meaning;  ///< one sentence
    std::string cure;     ///< a few lines
    std::uint64_t count = 0;
    bool accepted = false;  ///< the user has accepted this cause, so it does not fail the audit
    std::vector<Example> examples;
    std::string query;
    std::string function;    ///< the one of Detour that is at fault in its worst example
    std::uint64_t even = 0;  ///< the part of `count` that evenly spread questions met
    Lines lines;
};

/// A fault of the mesh itself, whatever searches it.
struct Flaw {
    std::string kind;  ///< a stable name, such as "concave-polygon"
    std::string meaning;
    std::vector<model::Ref> polygons;  ///< by rising ref
    std::string remedy;
    std::vector<model::Point> places;  ///< in the first few polygons
    bool fails = false;                ///< the user has asked that it fail the audit
};

struct Tally {
    std::uint64_t queries = 0;
    std::uint64_t wrong = 0;

    void count(bool is_wrong) {
        ++queries;
        wrong += is_wrong ? 1 : 0;
    }
    friend Tally operator+(Tally a, Tally b) { return {a.queries + b.queries, a.wrong + b.wrong}; }
};

/// The questions that started in one polygon.
struct Place {
    struct Wrong {
        std::size_t query = 0;  ///< its index in `by_query`
        std::string_view cause;
        std::uint32_t count = 0;
        float harm = 0;  ///< the rest is of the worst
        model::Point centre;
        std::string options;
    };

    std::vector<std::uint32_t> asked;  ///< by query, as far as the last that was
    std::vector<Wrong> wrong;

    void count(std::size_t query, std::uint32_t times = 1);
    void add(Wrong more);
    Tally tally() const;
};

struct AuditedQuery {
    std::string name;
    Tally even;                      ///< questions that are evenly spread over the ground, or a log's calls
    std::string_view method;         ///< Detour's
    std::string_view symptom;        ///< what a player sees when it is wrong
    std::string asked_for;           ///< such as "the polygons within 2 of a point"
    Tally aimed;                     ///< at corners, seams and rims
    std::uint64_t cure_changes = 0;  ///< of a log's calls
};

/// What an audit of a log adds.
struct Log {
    std::string file;
    std::uint64_t lines = 0;
    std::uint64_t answered = 0;  ///< calls that came with an answer
    Lines bad;
    std::vector<std::string> errors;  ///< of the first of those
};

/// A cell of the grid that should have a tile.
struct MissingTile {
    model::Spot low;
    model::Spot high;
};

/// What an audit of paths adds.
struct Routes {
    struct Detour {
        model::Ref start = 0;
        model::Point from;
        model::Point to;
        double length = 0;
        double shortest = 0;  ///< the shortest that was found

        double ratio() const { return length / shortest; }
    };

    /// Ground whose polygons all lead to each other, and to which none leads from the largest such.
    struct Island {
        model::Ref polygon = 0;
        model::Point place;
        std::size_t polygons = 0;
        double area = 0;
    };

    std::size_t reachable = 0;
    std::size_t unreachable = 0;
    std::size_t measured = 0;
    std::size_t too_long = 0;  ///< by over 5%
    double mean_ratio = 1;
    std::vector<Detour> worst;
    std::size_t nodes = 0;
    std::size_t out_of_nodes = 0;    ///< of the reachable
    std::size_t nodes_for_most = 0;  ///< 99% of those
    std::size_t nodes_for_all = 0;
    double area = 0;
    std::vector<Island> islands;  ///< the largest first
};

/// In sentences. Each is followed by the places that it speaks of.
struct Remark {
    std::string text;
    std::vector<std::tuple<model::Ref, model::Point, std::string>> places;
};
std::vector<Remark> remarks_on(const Routes& routes);

struct AuditReport {
    std::string mesh_name;
    std::string subject;
    float radius = 0;
    std::uint64_t queries = 0;
    std::uint64_t wrong = 0;
    std::uint64_t abstained = 0;  ///< too close to call, or past the contract
    /// These two are empty if no page is wanted. Of a level in blocks, only connections have their links.
    model::Graph graph;
    std::unordered_map<model::Ref, Place> places;
    std::vector<Finding> findings;
    std::vector<Flaw> flaws;
    std::vector<AuditedQuery> by_query;
    std::optional<Routes> routes;
    std::vector<std::string> unchecked;  ///< a sentence for each part of the level that was left out
    bool is_filtered_out = false;        ///< the filter let too little through for answers to show anything
    std::vector<std::pair<std::string, std::string>> settings;
    std::vector<std::string> not_asked;  ///< what this kind of audit leaves out, and how to ask it
    std::vector<MissingTile> missing_tiles;
    std::optional<Log> log;
    std::string command;  ///< for a shell. With an example's or a place's options, it fails there.

    Tally even() const;
    Tally aimed() const;
    const AuditedQuery& query_of(const Finding& finding) const;
};

/// The verdict in a sentence or two, led by what a game meets.
std::vector<std::string> verdict_of(const AuditReport& report);

/// Those that have a case's file.
inline std::vector<Example*> examples_with_files(AuditReport& report) {
    std::vector<Example*> all;
    for (Finding& finding : report.findings) {
        for (Example& example : finding.examples)
            if (!example.case_file.empty()) all.push_back(&example);
    }
    return all;
}

/// Each cure, with the names of the causes that it is for.
inline std::map<std::string, std::string> causes_by_cure(const AuditReport& report) {
    std::map<std::string, std::string> causes;
    std::set<std::string> named;
    for (const Finding& finding : report.findings) {
        std::string& names = causes[finding.cure];
        if (named.insert(finding.cause).second) names += (names.empty() ? "" : ", ") + finding.cause;
    }
    return causes;
}

}  // namespace vicinity::report
