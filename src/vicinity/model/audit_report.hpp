#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vicinity/model/graph.hpp"

// What an audit found in one level, ready to be printed or drawn.
namespace vicinity::model {

struct ShownAnswer {
    std::size_t polygons = 0;
    std::string text;     ///< one line
    std::string picture;  ///< SVG; empty if no page is wanted
    std::string brief;    ///< a few words, where the number of polygons would say little
};

struct Example {
    Ref start = 0;
    Point centre;
    ShownAnswer expected;
    ShownAnswer actual;
    std::string case_text;  ///< a cut-down text case that fails in the same way; empty if none does
    std::string case_file;  ///< its file's name, in the report's folder
};

struct Finding {
    std::string cause;    ///< a stable name, such as "false-overlap"
    std::string meaning;  ///< one sentence
    std::string cure;     ///< one sentence
    std::uint64_t count = 0;
    bool accepted = false;  ///< the user has accepted this cause, so it does not fail the audit
    std::vector<Example> examples;
    std::string query;
};

/// A fault of the mesh itself, whatever searches it.
struct Flaw {
    std::string kind;  ///< a stable name, such as "concave-polygon"
    std::string meaning;
    std::vector<Ref> polygons;
};

/// The queries that started in one polygon.
struct Tally {
    std::uint32_t queries = 0;
    std::uint32_t wrong = 0;
};

struct AuditReport {
    std::string mesh_name;
    std::string subject;
    float radius = 0;
    std::uint64_t queries = 0;
    std::uint64_t wrong = 0;
    std::uint64_t abstained = 0;  ///< too close to the radius to judge a subject that computes in floats
    Graph graph;                  ///< linked as the contract says
    std::vector<Tally> tallies;   ///< one for each of the graph's nodes
    std::vector<Finding> findings;
    std::vector<Flaw> flaws;
    std::string asked_for;  ///< such as "the polygons within 2 of a point"
    std::vector<std::pair<std::string, Tally>> by_query;
};

}  // namespace vicinity::model
