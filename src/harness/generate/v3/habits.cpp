#include <map>

#include "harness/generate/world.hpp"

namespace vicinity::generate::v3 {
namespace {

using namespace model;

constexpr std::size_t habit_bytes = 40;

Point moved(const Point& point, double x, double y, double z) {
    return {static_cast<float>(point.x + x), static_cast<float>(point.y + y),
            static_cast<float>(point.z + z)};
}

/// Under or over each polygon on a border, and linked to the same ground: a floor that is deeper, and that
/// some of the edge steps too far to.
void add_floors(Choices& choices, Tile& tile) {
    const double rise = tile.climb * choices.pick({-1.7, 1.5, -1.1, -0.8});
    const double tilt = tile.climb * choices.pick({0.0, 0.0, 1.2, -2.9});
    const double depth = choices.pick({3.0, 1.5, 0.4});
    const double from = choices.pick({0.0, 0.0, 0.3});
    std::vector<Polygon> floors;
    for (const Polygon& polygon : tile.polygons) {
        for (std::size_t i = 0; i < polygon.edges.size() && floors.size() < 8; ++i) {
            if (polygon.edges[i].kind != Edge::Kind::border) continue;
            const Point& b = polygon.corners[(i + 1) % polygon.corners.size()];
            const Point a = between(polygon.corners[i], b, from);
            const Point tip = between(between(a, b, 0.5), point_inside(polygon.corners), depth);
            floors.push_back({{moved(a, 0, rise, 0), moved(b, 0, rise + tilt, 0), moved(tip, 0, rise, 0)},
                              {polygon.edges[i], {}, {}}});
        }
    }
    tile.polygons.insert(tile.polygons.end(), floors.begin(), floors.end());
}

/// A character's own position: up to its radius outside an edge.
Point beside(Choices& choices, const Outline& corners, double scale) {
    const std::size_t edge = choices.below(corners.size());
    const Point& a = corners[edge];
    const Point& b = corners[(edge + 1) % corners.size()];
    const double x = double{b.x} - a.x;
    const double z = double{b.z} - a.z;
    const double out = scale * choices.pick({0.6, 0.3, 0.1, 0.02}) / (std::sqrt(x * x + z * z) + 1e-30);
    return moved(between(a, b, choices.below(9) / 8.0), -z * out, 0, x * out);
}

void ask_as_game(Choices& choices, const Tile& tile, double scale, Ask& ask) {
    Question& question = ask.question;
    const unsigned start = choices.below(4);
    if (start == 3 && !tile.connections.empty()) {
        const unsigned index = choices.below(tile.connections.size());
        const Connection& connection = tile.connections[index];
        ask.place.polygon = static_cast<std::uint32_t>(tile.polygons.size() + index);
        const Point on_line = between(connection.start, connection.end, choices.pick({0.0, 1.0, 0.4}));
        question.centre = moved(on_line, scale * choices.pick({0.0, 0.0, 0.3, -1.0}), 0, 0);
    } else if (start != 0 && ask.place.polygon < tile.polygons.size()) {
        const Point inside = point_inside(tile.polygons[ask.place.polygon].corners);
        question.centre = beside(choices, tile.polygons[ask.place.polygon].corners, scale);
        if (start == 2) question.end = between(question.centre, inside, choices.pick({2.0, 6.0, 1.0, 20.0}));
    }
    question.end = moved(question.end, 0, scale * choices.pick({0.0, 0.0, -7.0, 3.0, -0.9, 20.0}), 0);
    question.max_results =
        choices.pick({question.max_results, question.max_results, 3U, 16U, 8U, 1U, 2U, 0U});
}

}  // namespace

std::string take_habits(Choices& choices) {
    std::string habits(habit_bytes, '\0');
    for (char& byte : habits) byte = static_cast<char>(choices.bits(1));
    return habits;
}

void apply_habits(const std::string& habits, const Arguments& arguments, WorldCase& world) {
    Choices choices(habits);
    const unsigned with_floors = choices.below(32);  // a bit for each of the first tiles, in half the worlds
    std::map<std::uint32_t, const Tile*> tiles;
    for (Step& step : world.steps) {
        if (auto* const add = std::get_if<AddTile>(&step)) {
            if (with_floors >= 16 && add->id < 4 && (with_floors >> add->id & 1) != 0)
                add_floors(choices, add->tile);
            tiles[add->id] = &add->tile;
        } else if (auto* const ask = std::get_if<Ask>(&step)) {
            ask_as_game(choices, *tiles.at(ask->place.tile), world.settings.tile_width / 8, *ask);
            ask->question = arguments.only(ask->question);
        }
    }
}

}  // namespace vicinity::generate::v3
