#include <map>
#include <set>

#include "harness/draw/markup.hpp"
#include "harness/draw/pictures.hpp"
#include "harness/targets/neighbourhood/neighbourhood.hpp"

namespace vicinity::neighbourhood {

using namespace draw;
using namespace model;

namespace {

/// What a polygon is to the query. Of several the last one holds, and later ones are drawn on top.
enum class Role : std::uint8_t {
    too_far,
    filtered,
    off_mesh,
    no_node,
    no_room,
    found,
    start,
    overlaps,
    missing,
    extra
};

struct RoleLook {
    Look look;
    std::string_view tag;
    std::string_view ink;
};

constexpr std::array<RoleLook, 10> role_looks{{
    {{"left out: too far", "#dfe3e8", "#a3adb8"}, "too far", faint_ink},
    {{"left out: filtered", "#f7f0a0", "#a39a1c"}, "filtered", ink},
    {off_mesh_look, "off-mesh", "#005c43"},
    {{"left out: node pool full", "#a8e0cf", "#007a59"}, "pool full", ink},
    {{"left out: buffer full", "#a8e0cf", "#007a59"}, "buffer full", ink},
    {{"in the answer", "#bfe1f6", "#4b9ccc"}, "", ink},
    {{"start", "#6fbcea", "#0072b2", 1.5}, "start", ink},
    {{"left out: overlaps", "#cc79a7", "#9c3f73", 1.5, "5 3", 0.22}, "overlaps", "#7c2a58"},
    {{"missing", "#f2b23e", "#c25400", 1.5, "5 3", 0.55}, "missing", warning_ink},
    {{"should not be there", "#cc79a7", "#7c2a58", 2.5, "none", 0.65}, "extra", "#5e1640"},
}};

constexpr Look ground_look{"not reached", "#f4f6f8", "#d5dae0"};
constexpr Look crossed_look{"portal crossed", "none", "#0072b2", 3};
constexpr Look far_portal_look{"portal out of reach", "none", "#55616e", 2, "3 3"};
constexpr Look tree_look{"search tree", "none", ink, 1.1};
constexpr Look joint_look{"", ink};
constexpr Look circle_look{"radius", "none", ink, 1.5};
constexpr Look centre_look{"centre", ink, "#fff", 1.5};

const RoleLook& look_of(Role role) {
    return role_looks.at(static_cast<std::size_t>(role));
}

/// By `Outcome`.
constexpr std::array<std::optional<Role>, 8> role_of_outcome{std::nullopt,  Role::off_mesh, Role::filtered,
                                                             Role::too_far, Role::overlaps, std::nullopt,
                                                             Role::no_node, Role::no_room};

std::set<Ref> refs_of(const Answer& answer) {
    std::set<Ref> refs;
    for (const Found& found : answer.found) refs.insert(found.ref);
    return refs;
}

std::string flags_of(const Answer& answer) {
    std::string text;
    for (const std::string_view flag : flag_names(answer)) text += fmt::format(", {}", flag);
    return text;
}

struct Part {
    const Node* node = nullptr;
    Role role = Role::too_far;
    Ref under = 0;
};

struct QueryPicture {
    const Graph& graph;
    const Question& question;
    const Trace& expected;
    const Answer* actual;
    const Answer& shown = actual != nullptr ? *actual : expected.answer;
    std::set<Ref> wanted = refs_of(expected.answer);
    std::set<Ref> given = refs_of(shown);
    std::map<Ref, Part> by_ref;
    bool cut_short = false;

    std::string draw() {
        cast_parts();
        const Box frame = subject();
        Canvas canvas(frame);
        std::vector<Part> parts;
        parts.reserve(by_ref.size());
        for (const auto& [ref, part] : by_ref) parts.push_back(part);
        std::sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) {
            return std::pair(a.role, a.node->ref) < std::pair(b.role, b.node->ref);
        });

        draw_ground(canvas, frame.middle());
        for (const Part& part : parts)
            if (!part.node->off_mesh)
                canvas.polygon(part.node->corners, look_of(part.role).look,
                               tooltip_of(*part.node, reason_for(part)));
        for (const Part& part : parts)
            if (part.node->off_mesh) draw_connection(canvas, *part.node);
        draw_far_portals(canvas);
        draw_tree(canvas);
        canvas.circle(spot_of(question.centre), question.radius, circle_look);
        canvas.dot(spot_of(question.centre), 4.5, centre_look);
        draw_labels(canvas, std::move(parts));
        return canvas.finish(title(), notes(canvas));
    }

    void cast(Ref ref, Role role, Ref under = 0) {
        const Node* node = graph.find(ref);
        if (node == nullptr) return;
        // Faults have room of their own, so that a huge answer cannot crowd them out.
        if (!by_ref.contains(ref) && by_ref.size() >= most_polygons_drawn * (role >= Role::missing ? 2 : 1)) {
            cut_short = true;
            return;
        }
        Part& part = by_ref[ref];
        part = {node, std::max(part.role, role), under != 0 ? under : part.under};
    }

    void cast_parts() {
        cast(question.start, Role::start);
        for (const Found& found : expected.answer.found)
            cast(found.ref, given.contains(found.ref) ? Role::found : Role::missing);
        for (const Found& found : shown.found)
            if (!wanted.contains(found.ref)) cast(found.ref, Role::extra);
        for (const Visit& visit : expected.visits)
            if (const std::optional<Role> role = role_of_outcome.at(static_cast<std::size_t>(visit.outcome)))
                cast(visit.target, *role, visit.under);
    }

    /// The polygons that matter, with the centre and the circle unless those would dwarf them.
    Box subject() const {
        Box box;
        for (const auto& [ref, part] : by_ref)
            if (part.role >= Role::no_node) box.add(part.node->corners);
        const Spot centre = spot_of(question.centre);
        const double reach = box.empty() ? Box::infinity : 3 * box.extent();
        if ((centre - box.middle()).length() <= reach) {
            box.add(centre);
            if (question.radius > 0 && question.radius <= reach) {
                box.add(centre - Spot{question.radius, question.radius});
                box.add(centre + Spot{question.radius, question.radius});
            }
        }
        if (box.extent() == 0 && !graph.nodes.empty()) box.add(graph.nodes.front().corners);
        return box;
    }

    /// The floor nearest to the start's height is drawn last, and hides the others.
    void draw_ground(Canvas& canvas, Spot middle) const {
        std::vector<const Node*> ground;
        for (const Node& node : graph.nodes)
            if (!node.off_mesh && canvas.shows(box_of(node.corners)) && !by_ref.contains(node.ref))
                ground.push_back(&node);
        keep_nearest(ground, middle);
        const Node* start = graph.find(question.start);
        const double height = start != nullptr ? height_of(start->corners) : 0;
        const auto rank = [height](const Node* node) {
            return std::pair(-std::abs(height_of(node->corners) - height), node->ref);
        };
        std::sort(ground.begin(), ground.end(),
                  [&rank](const Node* a, const Node* b) { return rank(a) < rank(b); });
        for (const Node* node : ground) canvas.polygon(node->corners, ground_look, tooltip_of(*node));
    }

    std::optional<PortalLine> portal_at(const Visit& visit) const {
        const Node* from = graph.find(visit.from);
        if (from == nullptr || visit.link >= from->links.size()) return std::nullopt;
        return portal_line(*from, from->links[visit.link]);
    }

    void draw_far_portals(Canvas& canvas) const {
        for (const Visit& visit : expected.visits) {
            if (visit.outcome != Outcome::too_far || !by_ref.contains(visit.from)) continue;
            if (const auto portal = portal_at(visit))
                canvas.line(portal->left, portal->right, far_portal_look);
        }
    }

    /// An answer does not say which link it took: the expected one if the parent is the same, else the first.
    std::optional<PortalLine> crossing(const Node& parent, Ref child,
                                       const std::map<Ref, Visit>& accepted) const {
        const auto visit = accepted.find(child);
        if (visit != accepted.end() && visit->second.from == parent.ref) return portal_at(visit->second);
        for (const Link& link : parent.links)
            if (link.target == child) return portal_line(parent, link);
        return std::nullopt;
    }

    void draw_tree(Canvas& canvas) const {
        std::map<Ref, Visit> accepted;
        for (const Visit& visit : expected.visits)
            if (visit.outcome == Outcome::accepted) accepted.emplace(visit.target, visit);
        for (const Found& found : shown.found) {
            if (!by_ref.contains(found.ref) || !by_ref.contains(found.parent)) continue;
            const Node& parent = *by_ref.at(found.parent).node;
            Spot from = canvas.visible_middle(parent.corners);
            if (found.parent == question.start) canvas.dot(from, 2.5, joint_look);
            if (const auto portal = crossing(parent, found.ref, accepted)) {
                canvas.line(portal->left, portal->right, crossed_look);
                canvas.line(from, portal->middle(), {"", "none", tree_look.stroke, tree_look.width});
                from = portal->middle();
            }
            const Spot to = canvas.visible_middle(by_ref.at(found.ref).node->corners);
            canvas.arrow(from, to, tree_look);
            canvas.dot(to, 1.5, joint_look);
        }
    }

    static std::string reason_for(const Part& part) {
        const std::string_view legend = look_of(part.role).look.legend;
        if (part.under == 0) return std::string(legend);
        return fmt::format("{}{} {}", legend, part.role == Role::overlaps ? "" : ", as it overlaps",
                           part.under);
    }

    /// The most telling labels go first, while there is room.
    static void draw_labels(Canvas& canvas, std::vector<Part> parts) {
        constexpr std::size_t most_labelled = 200;
        if (parts.size() > most_labelled) return;
        std::reverse(parts.begin(), parts.end());
        for (const Part& part : parts) {
            const RoleLook& look = look_of(part.role);
            std::vector<std::string> lines{std::to_string(part.node->ref)};
            if (!look.tag.empty() && part.role != Role::overlaps) lines.emplace_back(look.tag);
            if (part.under != 0) lines.push_back(fmt::format("overlaps {}", part.under));
            canvas.label(canvas.visible_middle(part.node->corners), lines, look.ink);
        }
    }

    std::string title() const {
        std::string text = fmt::format("{}: {}{}", actual != nullptr ? "Actual answer" : "Right answer",
                                       counted(shown.found.size(), "polygon"), flags_of(shown));
        const std::size_t shared =
            std::count_if(given.begin(), given.end(), [this](Ref ref) { return wanted.contains(ref); });
        if (shared < wanted.size()) text += fmt::format(", {} missing", grouped(wanted.size() - shared));
        if (shared < given.size()) text += fmt::format(", {} extra", grouped(given.size() - shared));
        return text;
    }

    std::vector<std::string> notes(const Canvas& canvas) const {
        const Point& centre = question.centre;
        std::vector<std::string> lines{fmt::format("Start {}, centre ({}, {}, {}), radius {}", question.start,
                                                   centre.x, centre.y, centre.z, question.radius)};
        const Box centre_box = box_of({centre});
        if (!centre_box.empty() && !canvas.shows(centre_box))
            lines.emplace_back("The centre lies outside the picture.");
        if (graph.find(question.start) == nullptr)
            lines.emplace_back("The start is no polygon of this mesh.");
        const std::size_t unknown =
            std::count_if(given.begin(), given.end(), [this](Ref ref) { return graph.find(ref) == nullptr; });
        if (unknown > 0)
            lines.push_back(
                fmt::format("The answer has {} that the mesh does not.", counted(unknown, "ref")));
        if (wanted == given && shown.found != expected.answer.found) {
            lines.emplace_back(
                "These are the right polygons, but repeated, out of order or with other parents.");
        }
        if (const std::string right = flags_of(expected.answer); right != flags_of(shown))
            lines.push_back(fmt::format("The right flags: {}.", right.empty() ? "none" : right.substr(2)));
        if (cut_short)
            lines.push_back(
                fmt::format("Only {} of the search are drawn.", counted(by_ref.size(), "polygon")));
        return lines;
    }
};

}  // namespace

std::string draw_query(const Graph& graph, const Question& question, const Trace& expected,
                       const Answer* actual) {
    return QueryPicture{graph, question, expected, actual}.draw();
}

}  // namespace vicinity::neighbourhood
