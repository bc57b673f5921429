#include <set>

#include "harness/draw/pictures.hpp"

namespace vicinity::draw {

using namespace model;

namespace {

constexpr Look ground_look{"ground", "#f4f6f8", "#b4bec9", 1, "none", 0.7};
constexpr Look listed_look{"polygon in the answer", "#bfe1f6", "#4b9ccc", 1, "none", 0.7};
constexpr Look start_look{"start", "#6fbcea", "#0072b2", 1.5, "none", 0.7};
constexpr Look link_look{"link across a border", "none", "#0072b2", 2, "3 3"};
constexpr Look wall_look{"wall", "none", "#c25400", 3};
constexpr Look opening_look{"opening", "none", "#007a59", 3};
constexpr Look circle_look{"radius", "none", ink, 1.5};
constexpr Look centre_look{"asked from", ink, "#fff", 1.5};
constexpr Look step_look{"step asked for", "none", ink, 1.5};
constexpr Look result_look{"result", "#f2b23e", "#c25400", 1.5};
constexpr Look path_look{"path", "none", "#c25400", 2.5};
constexpr Look normal_look{"normal", "none", "#9c3f73", 2};

constexpr Look region_look{"region asked about", "none", ink, 1.5};
constexpr Look parent_look{"from its parent", "none", "#0072b2", 1};

/// A box or a shape. Empty for a disc, or for none.
Outline region_of(const Question& question, const Arguments& taken) {
    if (taken.radius && taken.goal && question.options[corners]) return shape_of(question);
    const auto [x, y, z] = question.centre;
    const auto [wide, tall, deep] = question.extents;
    if (!taken.extents) return {};
    return {
        {x - wide, y, z - deep}, {x - wide, y, z + deep}, {x + wide, y, z + deep}, {x + wide, y, z - deep}};
}

Box frame_of(const Graph& graph, const Question& question, const Arguments& taken, const Answer& one,
             const Answer& other) {
    Box box;
    if (const Node* start = graph.find(question.start)) box.add(start->corners);
    // A point that is far off would leave nothing else to see.
    const Box start = box;
    const auto add = [&](const Point& point) {
        if (start.empty() || taken.needs_goal ||
            (spot_of(point) - start.middle()).length() <= 100 * start.extent())
            box.add(spot_of(point));
    };
    if (taken.centre) add(question.centre);
    if (taken.end) add(question.end);
    for (const Point& corner : region_of(question, taken)) add(corner);
    for (const Answer* answer : {&one, &other}) {
        for (const Found& found : answer->found)
            if (const Node* node = graph.find(found.ref)) add(node->middle());
        if (answer->position) add(*answer->position);
        for (const Waypoint& point : answer->points) add(point.position);
        for (const Segment& segment : answer->segments) {
            add(segment.from);
            add(segment.to);
        }
    }
    return box;
}

}  // namespace

std::string draw_walk(const Graph& graph, std::span<const Ref> involved, const Question& question,
                      const Arguments& taken, const Answer& shown, const Answer& other,
                      std::string_view title, const std::vector<std::string>& notes) {
    const Box frame = frame_of(graph, question, taken, shown, other);
    Canvas canvas(frame);
    std::set<Ref> listed(shown.polygons.begin(), shown.polygons.end());
    listed.insert(question.corridor.begin(), question.corridor.end());
    for (const Found& found : shown.found) listed.insert(found.ref);
    if (shown.polygon) listed.insert(*shown.polygon);
    std::set<Ref> refs(involved.begin(), involved.end());
    refs.insert(listed.begin(), listed.end());
    std::vector<const Node*> nodes;
    for (const Ref ref : refs) {
        const Node* const node = graph.find(ref);
        if (node != nullptr && canvas.shows(box_of(node->corners))) nodes.push_back(node);
    }
    keep_nearest(nodes, frame.middle());

    for (const Node* node : nodes) {
        const Look& look = node->ref == question.start  ? start_look
                           : listed.contains(node->ref) ? listed_look
                                                        : ground_look;
        canvas.polygon(node->corners, look, tooltip_of(*node));
        if (node->off_mesh) draw_connection(canvas, *node);
    }
    for (const Node* node : nodes) {
        for (const Link& link : node->links) {
            const std::optional<PortalLine> portal = portal_line(*node, link);
            if (portal && link.side != no_side) canvas.line(portal->left, portal->right, link_look);
        }
        canvas.label(canvas.visible_middle(node->corners), {std::to_string(node->ref)}, faint_ink);
    }

    for (const Segment& segment : shown.segments)
        canvas.arrow(spot_of(segment.from), spot_of(segment.to),
                     segment.beyond == 0 ? wall_look : opening_look);
    const Spot centre = spot_of(question.centre);
    const Outline region = region_of(question, taken);
    if (!region.empty()) canvas.polygon(region, region_look);
    if (taken.radius && region.empty()) canvas.circle(centre, question.radius, circle_look);
    for (const auto& [ref, parent] :
         std::span(shown.found).first(std::min(shown.found.size(), most_polygons_drawn)))
        if (graph.find(ref) != nullptr && graph.find(parent) != nullptr)
            canvas.arrow(spot_of(graph.find(parent)->middle()), spot_of(graph.find(ref)->middle()),
                         parent_look);
    if (taken.end && !taken.corridor && !taken.goal) canvas.arrow(centre, spot_of(question.end), step_look);
    for (std::size_t i = 1; taken.end && i < shown.points.size(); ++i)
        canvas.arrow(spot_of(shown.points[i - 1].position), spot_of(shown.points[i].position), path_look);
    for (const Waypoint& point : shown.points) canvas.dot(spot_of(point.position), 3.5, result_look);

    std::optional<Spot> result;
    if (shown.position) result = spot_of(*shown.position);
    // With an end, a value is a share of the way there.
    if (taken.end && !taken.goal && shown.value)
        result = centre + (spot_of(question.end) - centre) * std::min(*shown.value, 1.0F);
    if (result) canvas.dot(*result, 6, result_look);
    if (result && shown.normal)
        canvas.arrow(*result, *result + spot_of(*shown.normal) * canvas.world_length(40), normal_look);
    if (taken.centre) canvas.dot(centre, 3.5, centre_look);
    return canvas.finish(title, notes);
}

}  // namespace vicinity::draw
