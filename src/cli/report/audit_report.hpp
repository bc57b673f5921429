#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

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
};

struct Finding {
    std::string cause;    ///< a stable name, such as "false-overlap"
    std::string meaning;  ///< one sentence
    std::string cure;     ///< a few lines
    std::uint64_t count = 0;
    bool accepted = false;  ///< the user has accepted this cause, so it does not fail the audit
    std::vector<Example> examples;
    std::string query;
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
