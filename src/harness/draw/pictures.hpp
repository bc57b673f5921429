#pragma once

#include <fmt/core.h>

#include "harness/draw/canvas.hpp"
#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"

// What the pictures of queries and of whole meshes share. The hues are Okabe and Ito's, which stay apart
// for colour-blind readers; dashes and labels repeat what they say.
namespace vicinity::draw {

/// More than this makes a picture slow to open, and no clearer.
inline constexpr std::size_t most_polygons_drawn = 1500;

inline constexpr std::string_view ink = "#1c2530";
inline constexpr std::string_view faint_ink = "#55616e";
inline constexpr std::string_view warning_ink = "#8a3300";

inline constexpr Look off_mesh_look{"off-mesh connection", "none", "#007a59", 2, "2 3"};
inline constexpr Look landing_look{"", "#fff", "#007a59", 2};

struct PortalLine {
    Spot left;
    Spot right;
    Spot middle() const { return (left + right) * 0.5; }
};

/// None unless the link leaves by one of the polygon's edges.
inline std::optional<PortalLine> portal_line(const model::Node& from, const model::Link& link) {
    if (from.off_mesh || link.edge >= from.corners.size()) return std::nullopt;
    const Spot start = spot_of(from.corners[link.edge]);
    const Spot edge = spot_of(from.corners[(link.edge + 1U) % from.corners.size()]) - start;
    return PortalLine{start + edge * (link.from / 255.0), start + edge * (link.to / 255.0)};
}

inline std::string tooltip_of(const model::Node& node, std::string_view remark = {}) {
    return fmt::format("{}, at height {:.6g}{}{}", node.ref, height_of(node.corners),
                       remark.empty() ? "" : ": ", remark);
}

inline void draw_connection(Canvas& canvas, const model::Node& node) {
    if (node.corners.empty()) return;
    canvas.line(spot_of(node.corners.front()), spot_of(node.corners.back()), off_mesh_look);
    for (const model::Point& end : node.corners) canvas.dot(spot_of(end), 3, landing_look);
}

/// Keeps the `most_polygons_drawn` that are nearest to the spot.
inline void keep_nearest(std::vector<const model::Node*>& nodes, Spot spot) {
    if (nodes.size() <= most_polygons_drawn) return;
    std::vector<std::pair<double, const model::Node*>> by_distance;
    by_distance.reserve(nodes.size());
    for (const model::Node* node : nodes)
        by_distance.emplace_back((box_of(node->corners).middle() - spot).length(), node);
    std::sort(by_distance.begin(), by_distance.end());
    nodes.resize(most_polygons_drawn);
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = by_distance[i].second;
}

/// A standalone SVG of a small mesh with its portals, off-mesh links and refs. Of a large one, the part
/// around the marked polygons.
std::string draw_graph(const model::Graph& graph, std::span<const model::Ref> marked = {});

/// An answer of a query that walks, over the polygons that it depends on. The frame holds the other answer
/// too, so that the pictures of the two can be compared.
std::string draw_walk(const model::Graph& graph, std::span<const model::Ref> involved,
                      const model::Question& question, const model::Arguments& taken,
                      const model::Answer& shown, const model::Answer& other, std::string_view title,
                      const std::vector<std::string>& notes);

/// The first thing that would keep a viewer from showing one of our pictures: a tag or a quote left open, a
/// stray `<` or `&`, or a place that is no number or lies far off the page.
std::optional<std::string> find_svg_fault(std::string_view svg);

}  // namespace vicinity::draw
