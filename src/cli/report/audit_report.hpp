#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "harness/model/graph.hpp"

// What an audit found in one level, ready to be printed or drawn.
namespace vicinity::report {

struct ShownAnswer {
    std::size_t polygons = 0;
    std::string text;     ///< one line
    std::string picture;  ///< SVG; empty if no page is wanted
    std::string brief;    ///< a few words, where the number of polygons would say little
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
};

struct Finding {
    std::string cause;    ///< a stable name, such as "false-overlap"
    std::string meaning;  ///< one sentence
    std::string cure;     ///< a few lines
    std::uint64_t count = 0;
    bool accepted = false;  ///< the user has accepted this cause, so it does not fail the audit
    std::vector<Example> examples;
    std::string query;
    std::string function;  ///< the one of Detour that is at fault in its worst example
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

/// The queries that started in one polygon.
struct Tally {
    std::uint32_t queries = 0;
    std::uint32_t wrong = 0;
};

struct AuditedQuery {
    std::string name;
    Tally tally;
    std::string_view method;   ///< Detour's
    std::string_view symptom;  ///< what a player sees when it is wrong
    std::string asked_for;     ///< such as "the polygons within 2 of a point"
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
    std::vector<Tally> tallies;  ///< one for each of the graph's nodes
    std::vector<Finding> findings;
    std::vector<Flaw> flaws;
    std::vector<AuditedQuery> by_query;
    std::optional<Routes> routes;
    std::vector<std::string> unchecked;  ///< a sentence for each part of the level that was left out
    bool is_filtered_out = false;        ///< the filter let too little through for answers to show anything
    std::vector<std::pair<std::string, std::string>> settings;
    std::optional<std::array<unsigned, 3>>
        chosen_refs;  ///< the bits that --refs gave, which a pinned ref needs too
};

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
