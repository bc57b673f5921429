#include <fmt/format.h>

#include "harness/casefile/body_text.hpp"

namespace vicinity::casefile {

using namespace model;

namespace {

std::string spelt_edge(const Edge& edge) {
    if (edge.kind == Edge::Kind::wall) return "wall";
    return fmt::format("{} {}", edge.kind == Edge::Kind::inner ? "inner" : "border", edge.to);
}

void write_polygon(TextWriter& out, std::size_t index, const Polygon& polygon, bool has_tree) {
    out.put("  polygon {}", index);
    out.put_flags("flags", polygon.flags, default_flags);
    if (polygon.area != 0) {
        out.require_version(2);
        out.put(" area {}", polygon.area);
    }
    if (has_tree) out.put(" leaf {}", fmt::join(polygon.leaf, " "));
    out.put("\n");
    for (std::size_t i = 0; i < polygon.corners.size(); ++i)
        out.put("    corner {} {}\n", spelt(polygon.corners[i]), spelt_edge(polygon.edges.at(i)));
    if (!polygon.detail_points.empty() || !polygon.detail_triangles.empty()) out.require_version(2);
    for (const Point& point : polygon.detail_points) out.put("    detail {}\n", spelt(point));
    if (!polygon.rim_flags.empty()) out.require_version(3);
    for (std::size_t i = 0; i < polygon.detail_triangles.size(); ++i) {
        out.put("    triangle {}", fmt::join(polygon.detail_triangles[i], " "));
        if (!polygon.rim_flags.empty()) out.put(" rim {:#x}", polygon.rim_flags.at(i));
        out.put("\n");
    }
}

void write_add_tile(TextWriter& out, const AddTile& add) {
    const Tile& tile = add.tile;
    out.put("add-tile {} cell {} {} layer {} climb {}", add.id, tile.x, tile.y, tile.layer, tile.climb);
    if (add.restores) {
        out.require_version(2);
        out.put(" restores {}", *add.restores);
    }
    out.put("\n");
    if (const auto& tree = tile.tree) {
        out.require_version(3);
        out.put("  tree low {} high {} steps-per-unit {}{}\n", spelt(tree->low), spelt(tree->high),
                tree->steps_per_unit, tree->has_spare_node ? " spare-node" : "");
    }
    std::size_t index = 0;
    for (const Polygon& polygon : tile.polygons) write_polygon(out, index++, polygon, tile.tree.has_value());
    for (const Connection& connection : tile.connections) {
        out.put("  connection {} from {} to {} radius {} ways {}", index++, spelt(connection.start),
                spelt(connection.end), connection.radius, connection.two_way ? 2 : 1);
        if (connection.side != no_side) out.put(" side {}", connection.side);
        out.put_flags("flags", connection.flags, default_flags);
        if (connection.area != 0) {
            out.require_version(3);
            out.put(" area {}", connection.area);
        }
        out.put("\n");
    }
}

void write_option(TextWriter& out, const Option& option, const Option::Value& value) {
    out.put(" {}", option.name);
    if (option.kind == Option::Kind::whole) out.put(" {}", value.number);
    if (option.kind == Option::Kind::word) out.put(" {}", option.words[value.number]);
    if (option.kind == Option::Kind::point) out.put(" {}", spelt(value.point));
}

void write_ask(TextWriter& out, const Ask& ask, const Arguments& taken) {
    const Question& question = ask.question;
    out.put("ask tile {} polygon {}", ask.place.tile, ask.place.polygon);
    if (taken.centre) out.put(" centre {}", spelt(question.centre));
    if (taken.radius) out.put(" radius {}", question.radius);
    if (taken.end) out.put(" to {}", spelt(question.end));
    if (taken.extents) out.put(" extents {}", spelt(question.extents));
    if (ask.goal) out.put(" goal {} {}", ask.goal->tile, ask.goal->polygon);
    if (question.interrupted) out.put(" interrupted");
    out.put_flags("include", question.include, default_include);
    out.put_flags("exclude", question.exclude, default_exclude);
    if (question.max_results != unlimited) out.put(" max-results {}", question.max_results);
    if (question.max_nodes != unlimited) out.put(" max-nodes {}", question.max_nodes);
    if (question.with_openings) out.put(" openings");
    if (question.moves != 1) out.put(" moves {}", question.moves);
    for (std::size_t i = 0; i < taken.options.size(); ++i)
        if (const auto& value = question.options.at(i)) write_option(out, taken.options[i], *value);
    out.put_flags("ref-xor", question.start, 0);
    out.put("\n");
}

}  // namespace

void write_world(TextWriter& out, const WorldCase& world, const Arguments& taken) {
    const Settings& settings = world.settings;
    out.put("world origin {} tile-size {} {} salt-bits {} tile-bits {} polygon-bits {} tolerance {}\n",
            spelt(settings.origin), settings.tile_width, settings.tile_depth, settings.salt_bits,
            settings.tile_bits, settings.polygon_bits, settings.tolerance);
    for (const Step& step : world.steps) {
        if (const auto* add = std::get_if<AddTile>(&step)) write_add_tile(out, *add);
        if (const auto* remove = std::get_if<RemoveTile>(&step)) out.put("remove-tile {}\n", remove->id);
        if (const auto* set = std::get_if<SetFlags>(&step))
            out.put("set-flags tile {} polygon {} flags {:#x}\n", set->place.tile, set->place.polygon,
                    set->flags);
        if (const auto* ask = std::get_if<Ask>(&step)) write_ask(out, *ask, taken);
    }
}

}  // namespace vicinity::casefile
