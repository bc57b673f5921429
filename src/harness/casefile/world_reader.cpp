#include <set>

#include <fmt/format.h>

#include "harness/casefile/body_text.hpp"

// Each `read_` function of whole lines starts on its first line and leaves the scanner after its last.
namespace vicinity::casefile {

using namespace model;

namespace {

using TileIds = std::set<std::uint32_t>;

Settings read_settings(TextScanner& in) {
    Settings settings;
    in.expect("world");
    for (LineKeys keys(in, {"origin", "tile-size", "salt-bits", "tile-bits", "polygon-bits", "tolerance"});
         keys.next();) {
        if (keys.is("origin")) settings.origin = read_point(in);
        if (keys.is("tile-size")) {
            settings.tile_width = in.real("a tile's width", FloatRange::positive);
            settings.tile_depth = in.real("a tile's depth", FloatRange::positive);
        }
        if (keys.is("salt-bits")) settings.salt_bits = static_cast<unsigned>(in.whole("salt bits", 1, 32));
        if (keys.is("tile-bits")) settings.tile_bits = static_cast<unsigned>(in.whole("tile bits", 0, 31));
        if (keys.is("polygon-bits"))
            settings.polygon_bits = static_cast<unsigned>(in.whole("polygon bits", 0, 31));
        if (keys.is("tolerance")) settings.tolerance = in.real("a tolerance", FloatRange::not_negative);
    }
    const unsigned total = settings.salt_bits + settings.tile_bits + settings.polygon_bits;
    if (total > 64) in.fail(fmt::format("expected at most 64 bits in a ref, but found {}", total));
    if (total <= 32 && (settings.salt_bits < 10 || settings.salt_bits > 31))
        in.fail(fmt::format("expected 10 to 31 salt bits in a 32-bit ref, but found {}", settings.salt_bits));
    in.next_line();
    return settings;
}

/// Indices are written out, so that deleting a polygon cannot silently change what edges and steps name.
void read_next_index(TextScanner& in, const Tile& tile) {
    const std::size_t next = tile.polygons.size() + tile.connections.size();
    if (next == text_limits::polygons_in_tile)
        in.fail(fmt::format("expected at most {} polygons in a tile, but found more", next));
    const auto index = in.whole<std::uint32_t>("the polygon's index");
    if (index != next) in.fail(fmt::format("expected the tile's next index, {}, but found {}", next, index));
}

Edge read_edge(TextScanner& in) {
    if (in.accept("wall")) return {};
    if (in.accept("inner")) return {Edge::Kind::inner, in.whole<std::uint16_t>("a polygon's index")};
    if (!in.accept("border")) in.expected("'wall', 'inner' or 'border'");
    const std::string_view side = in.peek();
    if (side != "0" && side != "2" && side != "4" && side != "6") in.expected("a side (0, 2, 4 or 6)");
    return {Edge::Kind::border, in.whole<std::uint16_t>("a side")};
}

void read_detail_mesh(TextScanner& in, Polygon& polygon) {
    const auto refuse_more = [&in](std::size_t count, std::string_view things) {
        if (count == text_limits::detail_mesh)
            in.fail(fmt::format("expected at most {} {} in a polygon, but found more", count, things));
    };
    for (; in.accept("detail"); in.next_line()) {
        refuse_more(polygon.detail_points.size(), "detail points");
        polygon.detail_points.push_back(read_point(in));
    }
    const std::size_t last =
        std::min<std::size_t>(polygon.corners.size() + polygon.detail_points.size() - 1, 255);
    for (; in.accept("triangle"); in.next_line()) {
        refuse_more(polygon.detail_triangles.size(), "triangles");
        for (std::uint8_t& point : polygon.detail_triangles.emplace_back())
            point = static_cast<std::uint8_t>(in.whole("a corner's or a detail point's number", 0, last));
        if (in.version() < 3 || !in.accept("rim")) continue;
        polygon.rim_flags.resize(polygon.detail_triangles.size(), whole_rim);
        polygon.rim_flags.back() = in.whole<std::uint8_t>("flags") & whole_rim;
    }
    if (!polygon.rim_flags.empty()) {
        polygon.rim_flags.resize(polygon.detail_triangles.size(), whole_rim);
    }
}

/// The highest index that a tile's inner edges name, which can be judged only at the tile's end.
struct HighestNeighbour {
    std::uint16_t index = 0;
    std::size_t line_number = 0;
};

Tree read_tree(TextScanner& in) {
    Tree tree;
    for (LineKeys keys(in, {"low", "high", "steps-per-unit"}, {"spare-node"}); keys.next();) {
        if (keys.is("low")) tree.low = read_point(in);
        if (keys.is("high")) tree.high = read_point(in);
        if (keys.is("steps-per-unit"))
            tree.steps_per_unit = in.real("a number of steps", FloatRange::not_negative);
        tree.has_spare_node |= keys.is("spare-node");
    }
    in.next_line();
    return tree;
}

Polygon read_polygon(TextScanner& in, bool has_tree, HighestNeighbour& highest) {
    Polygon polygon{.flags = default_flags};
    LineKeys keys = has_tree            ? LineKeys(in, {"leaf"}, {"flags", "area"})
                    : in.version() >= 2 ? LineKeys(in, {}, {"flags", "area"})
                                        : LineKeys(in, {}, {"flags"});
    while (keys.next()) {
        if (keys.is("flags")) polygon.flags = in.whole<std::uint16_t>("flags");
        for (std::size_t i = 0; keys.is("leaf") && i < polygon.leaf.size(); ++i)
            polygon.leaf[i] = in.whole<std::uint16_t>("a number of steps");
        if (keys.is("area")) polygon.area = static_cast<std::uint8_t>(in.whole("an area", 0, 63));
    }
    for (in.next_line(); in.accept("corner"); in.next_line()) {
        if (polygon.corners.size() == text_limits::polygon_corners) {
            in.fail(fmt::format("expected at most {} corners in a polygon, but found more",
                                polygon.corners.size()));
        }
        polygon.corners.push_back(read_point(in));
        const Edge edge = polygon.edges.emplace_back(read_edge(in));
        if (edge.kind == Edge::Kind::inner && edge.to > highest.index) highest = {edge.to, in.line_number()};
    }
    if (polygon.corners.size() < 3) in.expected("'corner' (a polygon has at least 3)");
    if (in.version() >= 2) read_detail_mesh(in, polygon);
    return polygon;
}

Connection read_connection(TextScanner& in) {
    Connection connection{.side = no_side, .flags = default_flags};
    LineKeys keys = in.version() >= 3
                        ? LineKeys(in, {"from", "to", "radius", "ways"}, {"side", "flags", "area"})
                        : LineKeys(in, {"from", "to", "radius", "ways"}, {"side", "flags"});
    while (keys.next()) {
        if (keys.is("area")) connection.area = static_cast<std::uint8_t>(in.whole("an area", 0, 63));
        if (keys.is("from")) connection.start = read_point(in);
        if (keys.is("to")) connection.end = read_point(in);
        if (keys.is("radius")) connection.radius = in.real("a radius", FloatRange::not_negative);
        if (keys.is("ways")) connection.two_way = in.whole("the number of ways", 1, 2) == 2;
        if (keys.is("side") && !in.accept("none"))
            connection.side = static_cast<std::uint8_t>(in.whole("'none' or a side", 0, 7));
        if (keys.is("flags")) connection.flags = in.whole<std::uint16_t>("flags");
    }
    in.next_line();
    return connection;
}

std::uint32_t read_added_id(TextScanner& in, const TileIds& added) {
    const auto id = in.whole<std::uint32_t>("a tile's id");
    if (!added.contains(id))
        in.fail(fmt::format("expected the id of a tile added earlier, but found {}", id));
    return id;
}

AddTile read_add_tile(TextScanner& in, TileIds& added) {
    AddTile add{.id = in.whole<std::uint32_t>("a tile's id")};
    if (added.contains(add.id)) in.fail(fmt::format("expected a new tile id, but found {} again", add.id));
    Tile& tile = add.tile;
    LineKeys keys = in.version() >= 2 ? LineKeys(in, {"cell", "climb"}, {"layer", "restores"})
                                      : LineKeys(in, {"cell", "climb"}, {"layer"});
    while (keys.next()) {
        if (keys.is("restores")) add.restores = read_added_id(in, added);
        if (keys.is("cell")) {
            tile.x = in.integer("the cell's column");
            tile.y = in.integer("the cell's row");
        }
        if (keys.is("layer")) tile.layer = in.integer("a layer");
        if (keys.is("climb")) tile.climb = in.real("a climb", FloatRange::not_negative);
    }
    added.insert(add.id);
    in.next_line();

    if (in.version() >= 3 && in.accept("tree")) tile.tree = read_tree(in);

    HighestNeighbour highest;
    while (in.accept("polygon")) {
        read_next_index(in, tile);
        tile.polygons.push_back(read_polygon(in, tile.tree.has_value(), highest));
    }
    while (in.accept("connection")) {
        read_next_index(in, tile);
        tile.connections.push_back(read_connection(in));
    }
    if (in.peek() == "polygon") in.expected("a tile's polygons before its connections");
    if (highest.index > 0 && highest.index >= tile.polygons.size()) {
        TextScanner::fail_at(highest.line_number,
                             fmt::format("expected a ground polygon of this tile (0 to {}), but found {}",
                                         tile.polygons.size() - 1, highest.index));
    }
    return add;
}

void read_place_key(TextScanner& in, const LineKeys& keys, const TileIds& added, Place& place) {
    if (keys.is("tile")) place.tile = read_added_id(in, added);
    if (keys.is("polygon")) place.polygon = in.whole<std::uint32_t>("a polygon's index");
}

std::uint32_t read_buffer_size(TextScanner& in, std::uint32_t least) {
    if (in.accept("unlimited")) return unlimited;
    return static_cast<std::uint32_t>(in.whole("'unlimited' or a size", least, text_limits::buffer));
}

Option::Value read_option(TextScanner& in, const Option& option) {
    if (option.kind == Option::Kind::flag) return {};
    if (option.kind == Option::Kind::whole) return {in.whole<std::uint32_t>("a whole number")};
    if (option.kind == Option::Kind::point) return {0, read_point(in)};
    for (std::uint32_t i = 0; i < option.words.size(); ++i)
        if (in.accept(option.words[i])) return {i};
    in.expected(fmt::format("'{}'", fmt::join(option.words, "' or '")));
}

Ask read_ask(TextScanner& in, const TileIds& added, const Arguments& taken) {
    LineKeys::Names required{"tile", "polygon"};
    LineKeys::Names optional;
    if (taken.centre) required.emplace_back("centre");
    if (taken.radius) required.emplace_back("radius");
    if (taken.end) required.emplace_back("to");
    if (taken.extents) required.emplace_back("extents");
    if (taken.goal) optional.emplace_back("goal");
    if (taken.needs_goal) optional.emplace_back("interrupted");
    if (taken.filter) optional.insert(optional.end(), {"include", "exclude"});
    if (taken.max_results) optional.emplace_back("max-results");
    if (taken.max_nodes) optional.emplace_back("max-nodes");
    if (taken.with_openings) optional.emplace_back("openings");
    if (taken.moves) optional.emplace_back("moves");
    for (const Option& option : taken.options) optional.push_back(option.name);
    optional.emplace_back("ref-xor");

    Ask ask{.question = {.include = default_include,
                         .exclude = default_exclude,
                         .max_results = unlimited,
                         .max_nodes = unlimited}};
    Question& question = ask.question;
    for (LineKeys keys(in, required, optional); keys.next();) {
        read_place_key(in, keys, added, ask.place);
        if (keys.is("centre")) question.centre = read_point(in, FloatRange::any);
        if (keys.is("radius")) question.radius = in.real("a radius", FloatRange::any);
        if (keys.is("to")) question.end = read_point(in, FloatRange::any);
        if (keys.is("extents")) question.extents = read_point(in, FloatRange::any);
        if (keys.is("goal"))
            ask.goal = {read_added_id(in, added), in.whole<std::uint32_t>("a polygon's index")};
        question.interrupted |= keys.is("interrupted");
        if (keys.is("include")) question.include = in.whole<std::uint16_t>("flags");
        if (keys.is("exclude")) question.exclude = in.whole<std::uint16_t>("flags");
        if (keys.is("max-results")) question.max_results = read_buffer_size(in, taken.least_results);
        if (keys.is("max-nodes")) question.max_nodes = read_buffer_size(in, 1);
        if (keys.is("openings")) question.with_openings = true;
        if (keys.is("moves"))
            question.moves = static_cast<std::uint32_t>(in.whole("a number of moves", 1, text_limits::moves));
        for (std::size_t i = 0; i < taken.options.size(); ++i)
            if (keys.is(taken.options[i].name)) question.options.at(i) = read_option(in, taken.options[i]);
        if (keys.is("ref-xor")) question.start = in.whole<Ref>("bits to flip");
    }
    in.next_line();
    return ask;
}

SetFlags read_set_flags(TextScanner& in, const TileIds& added) {
    SetFlags set;
    for (LineKeys keys(in, {"tile", "polygon", "flags"}); keys.next();) {
        read_place_key(in, keys, added, set.place);
        if (keys.is("flags")) set.flags = in.whole<std::uint16_t>("flags");
    }
    in.next_line();
    return set;
}

}  // namespace

WorldCase read_world(TextScanner& in, const Arguments& taken) {
    WorldCase world{.settings = read_settings(in)};
    TileIds added;
    while (in.peek() != "end") {
        if (in.accept("add-tile")) {
            world.steps.emplace_back(read_add_tile(in, added));
        } else if (in.accept("remove-tile")) {
            world.steps.emplace_back(RemoveTile{read_added_id(in, added)});
            in.next_line();
        } else if (in.accept("set-flags")) {
            world.steps.emplace_back(read_set_flags(in, added));
        } else if (in.accept("ask")) {
            world.steps.emplace_back(read_ask(in, added, taken));
        } else {
            in.expected("'add-tile', 'remove-tile', 'set-flags', 'ask' or 'end'");
        }
    }
    return world;
}

}  // namespace vicinity::casefile
