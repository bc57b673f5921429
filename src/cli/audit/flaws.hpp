#pragma once

#include "cli/audit/blocks.hpp"
#include "cli/report/audit_report.hpp"

// What is odd or wrong about the mesh itself.
namespace vicinity::audit {

/// Between a border edge of a block's own tiles and one that it faces.
struct BorderFlaw {
    model::Ref polygon;
    model::Point place;
    double length;
};

/// Edges that would be linked, were they not this far apart.
std::vector<BorderFlaw> find_seam_gaps(const LoadedBlock& block);

/// Linked edges that are this far apart in height at an end of their opening, which is over the climb.
std::vector<BorderFlaw> find_steep_links(const LoadedBlock& block);

struct LooseEnd {
    model::Point place;
    std::string reason;  ///< such as "its start is 2 above the ground"
    std::string_view remedy;
};

/// Of an off-mesh connection that has not landed at both ends: the first that has not, and why.
LooseEnd find_loose_end(const LoadedBlock& block, const model::Node& connection);

struct FlawKind {
    const char* name;
    const char* meaning;
    const char* remedy;  ///< empty if each place has its own
};

struct FoundFlaw {
    model::Ref polygon;  ///< the file's
    model::Point place;
    std::string detail;
    std::string_view remedy;
};

using Flaws = std::map<const FlawKind*, std::vector<FoundFlaw>>;

void find_flaws(const LoadedBlock& block, Flaws& flaws);
std::vector<report::Flaw> list_flaws(Flaws flaws);

}  // namespace vicinity::audit
