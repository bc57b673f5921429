#include "vicinity/audit/flaws.hpp"

#include <algorithm>
#include <set>

#include "vicinity/oracle/geometry.hpp"

namespace vicinity::audit {

using model::Node;

namespace {

enum class Among : std::uint8_t { ground, connections, all };

bool repeats_a_corner(const Node& node) {
    for (std::size_t i = 0; i < node.corners.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (node.corners[i].x == node.corners[j].x && node.corners[i].z == node.corners[j].z) return true;
        }
    }
    return false;
}

bool has_one_way_link(const model::Graph& graph, const Node& node) {
    return std::ranges::any_of(node.links, [&](const model::Link& link) {
        const Node& target = *graph.find(link.target);
        return !target.off_mesh && std::ranges::count(target.links, node.ref, &model::Link::target) == 0;
    });
}

}  // namespace

std::vector<model::Flaw> find_flaws(const check::JudgedLinks& links, float tolerance) {
    const model::Graph& graph = links.verdict.right;
    using Kind = oracle::LinkFault::Kind;
    std::set<std::pair<model::Ref, Kind>> faults;
    for (const oracle::LinkFault& fault : links.verdict.faults) faults.emplace(fault.from, fault.kind);

    std::vector<model::Flaw> flaws;
    const auto look_for = [&](const char* kind, const char* meaning, Among among, auto has_it) {
        model::Flaw flaw{kind, meaning};
        for (const Node& node : graph.nodes) {
            if ((among == Among::all || node.off_mesh == (among == Among::connections)) && has_it(node))
                flaw.polygons.push_back(node.ref);
        }
        if (!flaw.polygons.empty()) flaws.push_back(std::move(flaw));
    };
    look_for("concave-polygon", "Concave by more than the tolerance. Vicinity takes its convex hull.",
             Among::ground, [&](const Node& node) {
                 return oracle::concavity(node.corners) >
                        oracle::pair_tolerance(node.corners, node.corners, tolerance);
             });
    look_for("empty-polygon", "Has no area seen from above. It can be walked through, and overlaps nothing.",
             Among::ground, [](const Node& node) { return !oracle::has_area(node.corners); });
    look_for("repeated-corner", "Has two corners in one place. Stock Detour then sees no overlap with it.",
             Among::ground, repeats_a_corner);
    look_for("one-way-link", "Links to a neighbour that has no link back.", Among::ground,
             [&](const Node& node) { return has_one_way_link(graph, node); });
    look_for("missing-link",
             "Faces a polygon across a tile border, or holds an end of a connection, and the subject's "
             "linker made no link for it.",
             Among::all, [&](const Node& node) { return faults.contains({node.ref, Kind::missing}); });
    look_for("false-link",
             "Touches a polygon across a tile border only at a corner, and the subject's linker joined them.",
             Among::ground,
             [&](const Node& node) { return faults.contains({node.ref, Kind::through_corner}); });
    look_for("loose-connection", "An off-mesh connection with an end that finds no ground.",
             Among::connections,
             [](const Node& node) { return std::ranges::count(node.links, 1, &model::Link::edge) == 0; });
    return flaws;
}

}  // namespace vicinity::audit
