#include <set>

#include "harness/draw/markup.hpp"
#include "harness/draw/pictures.hpp"

namespace vicinity::draw {

using namespace model;

namespace {

// Fills are see-through, so that stacked floors show as darker patches.
constexpr Look polygon_look{"polygon", "#b4bec9", "#55616e", 1, "none", 0.3};
constexpr Look marked_look{"marked", "#f2b23e", "#c25400", 2.5, "none", 0.55};
constexpr Look inner_portal_look{"portal", "none", "#56b4e9", 2};
constexpr Look border_portal_look{"portal across a tile border", "none", "#0072b2", 2};
constexpr Look one_way_look{"no link back", "none", "#9c3f73", 2};

void draw_links(Canvas& canvas, const Graph& graph, const Node& node) {
    for (const Link& link : node.links) {
        const std::optional<PortalLine> portal = portal_line(node, link);
        if (!portal) {
            canvas.dot(spot_of(link.landing), 3.5, {"linked end", off_mesh_look.stroke, "#fff"});
            continue;
        }
        // Each side draws its own portal, a little way in, so that the two can be told apart.
        const Spot inward = inward_of(node.corners, link.edge) * canvas.world_length(2.5);
        canvas.line(portal->left + inward, portal->right + inward,
                    link.side == no_side ? inner_portal_look : border_portal_look);

        const Node* target = graph.find(link.target);
        const auto leads_back = [&node](const Link& back) { return back.target == node.ref; };
        if (target == nullptr || std::none_of(target->links.begin(), target->links.end(), leads_back))
            canvas.arrow(portal->middle() + inward * 6, portal->middle() - inward * 6, one_way_look);
    }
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
    Canvas canvas(box);
    for (const Node* node : nodes) {
        const bool is_marked = marks.contains(node->ref);
        if (!node->off_mesh || is_marked)
            canvas.polygon(node->corners, is_marked ? marked_look : polygon_look, tooltip_of(*node));
    }
    for (const Node* node : nodes)
        if (node->off_mesh) draw_connection(canvas, *node);
    for (const Node* node : nodes) draw_links(canvas, graph, *node);
    std::reverse(nodes.begin(), nodes.end());
    for (const Node* node : nodes) {
        canvas.label(middle_of(spots_of(node->corners)), {std::to_string(node->ref)},
                     marks.contains(node->ref) ? warning_ink : ink);
    }

    std::vector<std::string> notes;
    if (!box.empty())
        notes.push_back(fmt::format("x from {:.7g} to {:.7g}, z from {:.7g} to {:.7g}", box.low.x, box.high.x,
                                    box.low.z, box.high.z));
    if (nodes.size() < graph.nodes.size())
        notes.push_back(
            fmt::format("Only the {} nearest to {} are drawn.", grouped(nodes.size()), focus->ref));
    return canvas.finish("A mesh of " + counted(graph.nodes.size(), "polygon"), notes);
}

}  // namespace vicinity::draw
