#include "vicinity/scene/picture.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "vicinity/scene/markup.hpp"
#include "vicinity/scene/picture_parts.hpp"

namespace vicinity::scene {
namespace {

// Fills are see-through, so that stacked floors show as darker patches.
constexpr Look polygon_look{"polygon", "#b4bec9", "#55616e", 1, "none", 0.3};
constexpr Look marked_look{"marked", "#f2b23e", "#c25400", 2.5, "none", 0.55};
constexpr Look inner_portal_look{"portal", "none", "#56b4e9", 2};
constexpr Look border_portal_look{"portal across a tile border", "none", "#0072b2", 2};
constexpr Look one_way_look{"no link back", "none", "#9c3f73", 2};

void draw_links(Sketch& sketch, const Graph& graph, const Node& node) {
    for (const Link& link : node.links) {
        const std::optional<Opening> opening = opening_of(node, link);
        if (!opening) {
            sketch.dot(spot_of(link.landing), 3.5, {"linked end", off_mesh_look.stroke, "#fff"});
            continue;
        }
        // Each side draws its own portal, a little way in, so that the two can be told apart.
        const Spot inward = inward_of(node.corners, link.edge) * sketch.world_length(2.5);
        sketch.line(opening->left + inward, opening->right + inward,
                    link.side == no_side ? inner_portal_look : border_portal_look);

        const Node* target = graph.find(link.target);
        const auto leads_back = [&node](const Link& back) { return back.target == node.ref; };
        if (target == nullptr || std::none_of(target->links.begin(), target->links.end(), leads_back)) {
            sketch.arrow(opening->middle() + inward * 6, opening->middle() - inward * 6, one_way_look);
        }
    }
}

/// Blue for never, white for half the time, orange for always.
std::string chance_colour(double chance) {
    if (std::isnan(chance)) return "#888";
    constexpr std::array<double, 3> blue{0, 84, 147};
    constexpr std::array<double, 3> orange{194, 72, 0};
    // The root spreads out the small biases, which are the ones to look for.
    const double strength = std::sqrt(std::min(1.0, std::abs(2 * chance - 1)));
    std::string colour = "#";
    for (const double full : chance < 0.5 ? blue : orange)
        colour += fmt::format("{:02x}", std::lround(255 + (full - 255) * strength));
    return colour;
}

std::string chance_scale(double left, double top, double width) {
    constexpr int steps = 101;
    std::string text;
    for (int i = 0; i < steps; ++i) {
        text +=
            fmt::format("<rect x=\"{:.2f}\" y=\"{:.1f}\" width=\"{:.2f}\" height=\"12\" fill=\"{}\"/>\n",
                        left + width * i / steps, top, width / steps + 0.5, chance_colour(i / (steps - 1.0)));
    }
    for (const double chance : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        text += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\">{}{}</text>\n", left + width * chance, top + 27,
                            chance, chance == 0.5 ? " (ideal)" : "");
    }
    return text;
}

}  // namespace

std::string draw_graph(const Graph& graph, std::span<const Ref> marked) {
    const std::set<Ref> marks(marked.begin(), marked.end());
    std::vector<const Node*> nodes;
    nodes.reserve(graph.nodes.size());
    for (const Node& node : graph.nodes) nodes.push_back(&node);
    const Node* focus = marked.empty() ? nullptr : graph.find(marked.front());
    if (focus == nullptr && !nodes.empty()) focus = nodes.front();
    if (focus != nullptr) keep_nearest(nodes, box_of(focus->corners).middle());
    // Marked polygons are drawn last and labelled first.
    const auto rank = [&marks](const Node* node) { return std::pair(marks.contains(node->ref), node->ref); };
    std::sort(nodes.begin(), nodes.end(),
              [&rank](const Node* a, const Node* b) { return rank(a) < rank(b); });

    Box box;
    for (const Node* node : nodes) box.add(node->corners);
    Sketch sketch(box);
    for (const Node* node : nodes) {
        const bool is_marked = marks.contains(node->ref);
        if (!node->off_mesh || is_marked)
            sketch.polygon(node->corners, is_marked ? marked_look : polygon_look, tooltip_of(*node));
    }
    for (const Node* node : nodes) {
        if (node->off_mesh) draw_connection(sketch, *node);
    }
    for (const Node* node : nodes) draw_links(sketch, graph, *node);
    std::reverse(nodes.begin(), nodes.end());
    for (const Node* node : nodes) {
        sketch.label(middle_of(spots_of(node->corners)), {std::to_string(node->ref)},
                     marks.contains(node->ref) ? warning_ink : ink);
    }

    std::vector<std::string> notes;
    if (!box.empty())
        notes.push_back(fmt::format("x from {:.7g} to {:.7g}, z from {:.7g} to {:.7g}", box.low.x, box.high.x,
                                    box.low.z, box.high.z));
    if (nodes.size() < graph.nodes.size())
        notes.push_back(
            fmt::format("Only the {} nearest to {} are drawn.", grouped(nodes.size()), focus->ref));
    return sketch.finish("A mesh of " + counted(graph.nodes.size(), "polygon"), notes);
}

std::string draw_overlap(const OverlapCase& overlap) {
    Box box = box_of(overlap.a);
    box.add(overlap.b);
    Sketch sketch(box);
    std::vector<std::string> notes;
    const auto draw = [&](const Outline& outline, char name, const Look& look, double dot_size) {
        sketch.polygon(outline, look);
        for (const Point& corner : outline) sketch.dot(spot_of(corner), dot_size, {"", look.stroke});
        const Box bounds = box_of(outline);
        notes.push_back(fmt::format("{}: {}", name, counted(outline.size(), "corner")));
        if (bounds.empty()) return;
        notes.back() += fmt::format(", x from {:.9g} to {:.9g}, z from {:.9g} to {:.9g}", bounds.low.x,
                                    bounds.high.x, bounds.low.z, bounds.high.z);
    };
    const auto label = [&sketch](const Outline& outline, char name, std::string_view colour) {
        for (std::size_t i = 0; i < outline.size(); ++i)
            sketch.label(spot_of(outline[i]), {fmt::format("{}{}", name, i)}, colour);
    };
    draw(overlap.a, 'a', {"outline a", "#56b4e9", "#0072b2", 2, "none", 0.4}, 4.5);
    draw(overlap.b, 'b', {"outline b", "#e69f00", "#c25400", 2, "6 3", 0.35}, 2.5);
    label(overlap.a, 'a', "#005493");
    label(overlap.b, 'b', warning_ink);
    return sketch.finish(fmt::format("Two outlines, at tolerance {}", overlap.tolerance), notes);
}

std::string draw_avalanche(const std::vector<std::vector<double>>& flips, std::string_view title) {
    std::size_t columns = 1;
    for (const std::vector<double>& row : flips) columns = std::max(columns, row.size());
    constexpr double left = 48;
    constexpr double top = 40;
    constexpr double width = 544;
    constexpr std::size_t bits_per_tick = 4;
    const Spot cell{width / static_cast<double>(columns),
                    width / static_cast<double>(std::max(flips.size(), columns))};
    const double height = cell.z * static_cast<double>(flips.size());
    const auto corner = [cell](std::size_t row, std::size_t column) {
        return Spot{left + cell.x * static_cast<double>(column), top + cell.z * static_cast<double>(row)};
    };

    std::string body = "<g text-anchor=\"middle\" shape-rendering=\"crispEdges\">\n";
    double least = 1;
    double most = 0;
    for (std::size_t row = 0; row < flips.size(); ++row) {
        for (std::size_t column = 0; column < flips[row].size(); ++column) {
            const double chance = flips[row][column];
            least = std::min(least, chance);
            most = std::max(most, chance);
            const Spot at = corner(row, column);
            body += fmt::format(R"(<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" fill="{}">)"
                                "<title>input {}, output {}: {:.3f}</title></rect>\n",
                                at.x, at.z, cell.x, cell.z, chance_colour(chance), row, column, chance);
        }
    }
    for (std::size_t row = 0; row < flips.size(); row += bits_per_tick) {
        body += fmt::format("<text x=\"{}\" y=\"{:.1f}\">{}</text>\n", left - 13,
                            corner(row, 0).z + cell.z / 2 + 4, row);
    }
    for (std::size_t column = 0; column < columns; column += bits_per_tick) {
        body += fmt::format("<text x=\"{:.1f}\" y=\"{}\">{}</text>\n", corner(0, column).x + cell.x / 2,
                            top - 6, column);
    }
    body += fmt::format(
        "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{3:.1f}\" fill=\"none\" stroke=\"#c9d0d8\"/>\n"
        "<text x=\"{4}\" y=\"14\">output bit</text>\n"
        "<text transform=\"translate(12 {5:.1f}) rotate(-90)\">input bit</text>\n{6}</g>\n",
        left, top, width, height, left + width / 2, top + height / 2,
        chance_scale(left, top + height + 18, width));

    std::string note = "The chance that flipping an input bit flips an output bit";
    if (least <= most) note += fmt::format(": {:.3f} to {:.3f}", least, most);
    return svg_document(heading_height(1) + top + height + 60, title, {note}, body);
}

}  // namespace vicinity::scene
