// What `generate_question` and `reshape_world` make of given bytes is frozen, for saved inputs.

#include <map>
#include <utility>

#include "harness/targets/ray/ray.hpp"

namespace vicinity::ray {

using namespace generate;
using model::Point;

namespace {

Point through(const Point& from, const Point& aim, double times) {
    const auto on = [times](double a, double b) { return static_cast<float>(a + (b - a) * times); };
    return {on(from.x, aim.x), from.y, on(from.z, aim.z)};
}

struct BorderEdge {
    model::Place place;
    const model::Outline* corners;
    Point from;
    Point to;
};

/// Of the tiles that are there after the last step.
std::vector<BorderEdge> border_edges(const model::WorldCase& world) {
    std::map<std::uint32_t, const model::Tile*> present;
    for (const model::Step& step : world.steps) {
        if (const auto* add = std::get_if<model::AddTile>(&step)) present[add->id] = &add->tile;
        if (const auto* remove = std::get_if<model::RemoveTile>(&step)) present.erase(remove->id);
    }
    std::vector<BorderEdge> edges;
    for (const auto& [id, tile] : present) {
        for (std::uint32_t i = 0; i < tile->polygons.size(); ++i) {
            const model::Outline& corners = tile->polygons[i].corners;
            for (std::size_t edge = 0; edge < corners.size(); ++edge)
                if (tile->polygons[i].edges[edge].kind == model::Edge::Kind::border)
                    edges.push_back({{id, i}, &corners, corners[edge], corners[(edge + 1) % corners.size()]});
        }
    }
    return edges;
}

/// How far along the edge a point lies, if it is within a seam's width of it.
std::optional<double> share_beside(const BorderEdge& edge, const Point& point) {
    const double x = double{edge.to.x} - edge.from.x;
    const double z = double{edge.to.z} - edge.from.z;
    const double off_x = double{point.x} - edge.from.x;
    const double off_z = double{point.z} - edge.from.z;
    const double squared = x * x + z * z;
    const double along = x * off_x + z * off_z;
    const double aside = x * off_z - z * off_x;
    if (squared == 0 || along < 0 || along > squared || aside * aside > 2e-4 * squared) return std::nullopt;
    return along / squared;
}

/// Into the seam at a border edge, or through it, by a corner of the ground beyond.
std::optional<model::Ask> choose_crossing(Choices& choices, const std::vector<BorderEdge>& edges) {
    const std::size_t first = choices.below(edges.size());
    for (std::size_t i = 0; i < std::min<std::size_t>(edges.size(), 16); ++i) {
        const BorderEdge& own = edges[(first + i) % edges.size()];
        std::vector<std::pair<Point, Point>> beyond;  // a corner, and its edge's other end
        for (const BorderEdge& other : edges) {
            if (other.place.tile == own.place.tile) continue;
            if (share_beside(own, other.from)) beyond.emplace_back(other.from, other.to);
            if (share_beside(own, other.to)) beyond.emplace_back(other.to, other.from);
        }
        if (beyond.empty()) continue;
        const auto& [corner, other_end] = beyond[choices.below(beyond.size())];
        const Point far_side = between(corner, other_end, choices.pick({0.001, 0.3, -0.001, 0.004, 0.0}));
        const Point near_side = between(own.from, own.to, share_beside(own, far_side).value_or(0.5));
        const Point centre = point_inside(*own.corners);
        const Point aim = between(near_side, far_side, 0.5);
        return model::Ask{own.place,
                          {.centre = centre, .end = through(centre, aim, choices.pick({1.0, 2.0, 17.0}))}};
    }
    return std::nullopt;
}

/// A triangle with a fourth corner close to its first, which rounding may put inside.
Island make_dented(Choices& choices, const model::Outline& corners) {
    const Point& first = corners[0];
    const Point& second = corners[corners.size() / 2];
    Point dent = between(first, second, choices.pick({0.01, 0.003}));
    dent.x = nudged(dent.x, choices.around_zero(1));
    const Point centre = point_inside(corners);
    return {{first, dent, second, corners.back()},
            {.centre = centre, .end = through(centre, between(first, second, 0.9), 2)}};
}

/// Lays a second, shallow floor along each border edge of a tile's first polygon that has one.
void add_ledges(model::Tile& tile) {
    const auto is_border = [](const model::Edge& edge) { return edge.kind == model::Edge::Kind::border; };
    const auto found = std::ranges::find_if(tile.polygons, [&](const model::Polygon& polygon) {
        return std::ranges::any_of(polygon.edges, is_border);
    });
    if (found == tile.polygons.end()) return;
    const model::Polygon& below = *found;
    std::vector<model::Polygon> ledges;
    for (std::size_t i = 0; i < below.edges.size(); ++i) {
        if (!is_border(below.edges[i])) continue;
        const Point& from = below.corners[i];
        const Point& to = below.corners[(i + 1) % below.corners.size()];
        const Point tip = between(between(from, to, 0.5), point_inside(below.corners), 0.25);
        ledges.push_back({{from, to, tip}, {below.edges[i], {}, {}}});
    }
    tile.polygons.insert(tile.polygons.end(), ledges.begin(), ledges.end());
}

}  // namespace

void reshape_world(Choices& choices, model::WorldCase& world) {
    add_island(choices, world, make_dented);
    for (model::Step& step : world.steps)
        if (auto* const add = std::get_if<model::AddTile>(&step); add != nullptr && choices.one_in(8))
            add_ledges(add->tile);
    fit_for_lines(choices, world);
    // A question is made from its own tile alone, so it would seldom meet what lies beyond a border.
    const std::vector<BorderEdge> edges = border_edges(world);
    std::vector<model::Ask> asks;
    for (unsigned count = edges.empty() ? 0 : 1 + choices.below(3); count > 0; --count)
        if (const auto ask = choose_crossing(choices, edges)) asks.push_back(*ask);
    world.steps.insert(world.steps.end(), asks.begin(), asks.end());
}

model::Question generate_question(const QuestionSite& site) {
    Choices& choices = site.choices;
    model::Question question{.centre = choose_footing(site)};
    QuestionSite other = site;
    if (choices.one_in(2)) other.polygon = choices.below(site.tile.polygons.size());
    const model::Outline& corners = site.tile.polygons[other.polygon % site.tile.polygons.size()].corners;
    const std::size_t corner = choices.below(corners.size());
    const double times = choices.pick({1.0, 2.0, 1.0, 5.0, 1.3, 17.0});
    switch (choices.below(6)) {
        case 0: question.end = through(question.centre, choose_footing(other), times); break;
        case 1:
        case 2: question.end = through(question.centre, choose_near_edge(other), times); break;
        case 3: question.end = through(question.centre, corners[corner], times); break;
        case 4:
            // Parallel to an edge, and perhaps along it.
            question.end = question.centre;
            for (const auto axis : {&Point::x, &Point::z})
                question.end.*axis += static_cast<float>(
                    times * (double{corners[(corner + 1) % corners.size()].*axis} - corners[corner].*axis));
            break;
        default:
            const auto moved = [&](float from) {
                return static_cast<float>(from + site.scale * 2 * choices.around_zero(8));
            };
            question.end = {moved(question.centre.x), moved(question.centre.y), moved(question.centre.z)};
    }
    if (choices.one_in(2)) question.options[model::costs] = model::Option::Value{};
    choose_limits(site, question);
    // A ray has no radius, so it is the end that takes what would spoil one.
    if (question.radius != 0) question.end.z = question.radius;
    return question;
}

/// Through each corner; from each opening; and into and across each border, where a seam would lie.
std::vector<Probe> choose_probes(const model::Graph& graph, const model::Question& question) {
    std::vector<Probe> probes;
    const auto add_through = [&](std::size_t node, const Point& from, const Point& aim) {
        const double away = std::hypot(double{aim.x} - from.x, double{aim.z} - from.z);
        if (away > 0) probes.push_back({node, from, through(from, aim, 1 + question.radius / away)});
    };
    std::size_t last_node = graph.nodes.size();
    for (const RimSpot& spot : rim_spots(graph)) {
        if (std::exchange(last_node, spot.node) != spot.node)
            for (const Point& corner : graph.nodes[spot.node].corners)
                add_through(spot.node, spot.middle, corner);
        if (spot.is_open) probes.push_back({spot.node, spot.at, spot.outside(question.radius * reach)});
        if (!spot.is_on_border) continue;
        probes.push_back({spot.node, spot.middle, spot.outside(0, 1)});
        add_through(spot.node, spot.middle, spot.at);
    }
    return probes;
}

}  // namespace vicinity::ray
