#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "vicinity/scene/text.hpp"
#include "vicinity/scene/text_format.hpp"
#include "vicinity/scene/text_scanner.hpp"

// Each `read_` function of whole lines starts on its first line and leaves the scanner after its last.
namespace vicinity::scene {
namespace {

using TileIds = std::set<std::uint32_t>;

Point read_point(TextScanner& in, FloatRange range = FloatRange::finite) {
    return {in.real("x", range), in.real("y", range), in.real("z", range)};
}

HashCase read_hash(TextScanner& in) {
    HashCase hash;
    for (; in.accept("value"); in.next_line()) hash.values.push_back(in.whole<std::uint64_t>("a value"));
    if (in.peek() != "end") in.expected("'value' or 'end'");
    return hash;
}

PoolStep read_pool_step(TextScanner& in) {
    using Kind = PoolStep::Kind;
    const auto& names = text_format::pool_steps;
    const std::size_t index = std::find(names.begin(), names.end(), in.peek()) - names.begin();
    if (index == names.size()) in.expected("'get', 'find', 'find-all', 'clear', 'fill' or 'end'");
    in.take();

    PoolStep step{.kind = static_cast<Kind>(index)};
    if (step.kind != Kind::clear) step.ref = in.whole<Ref>("a ref");
    if (step.kind == Kind::clear || step.kind == Kind::find_all) return step;
    LineKeys keys =
        step.kind == Kind::fill ? LineKeys(in, {"count"}, {"state"}) : LineKeys(in, {}, {"state"});
    while (keys.next()) {
        if (keys.is("state")) step.state = static_cast<std::uint8_t>(in.whole("a state", 0, 3));
        if (keys.is("count"))
            step.count = static_cast<std::uint32_t>(in.whole("a count", 0, text_limits::fill));
    }
    return step;
}

PoolCase read_pool(TextScanner& in) {
    PoolCase pool;
    in.expect("pool");
    for (LineKeys keys(in, {"ref-bits", "capacity", "buckets"}); keys.next();) {
        if (keys.is("ref-bits")) {
            if (in.peek() != "32" && in.peek() != "64") in.expected("32 or 64");
            pool.ref_bits = in.whole<unsigned>("ref bits");
        }
        if (keys.is("capacity")) pool.capacity = in.whole<std::uint32_t>("a capacity");
        if (keys.is("buckets")) pool.buckets = in.whole<std::uint32_t>("a bucket count");
    }
    std::uint32_t filled = 0;
    for (in.next_line(); in.peek() != "end"; in.next_line()) {
        pool.steps.push_back(read_pool_step(in));
        filled += pool.steps.back().count;
        if (filled > text_limits::filled_in_all) {
            in.fail(fmt::format("expected at most {} refs filled in all, but found {}",
                                text_limits::filled_in_all, filled));
        }
    }
    return pool;
}

Outline read_outline(TextScanner& in, std::string_view name) {
    if (!in.accept("outline")) in.expected(fmt::format("'outline {}'", name));
    in.expect(name);
    Outline outline;
    for (in.next_line(); in.accept("corner"); in.next_line()) {
        if (outline.size() == text_limits::outline_corners) {
            in.fail(fmt::format("expected at most {} corners in an outline, but found more", outline.size()));
        }
        outline.push_back(read_point(in));
    }
    return outline;
}

OverlapCase read_overlap(TextScanner& in) {
    OverlapCase overlap;
    in.expect("tolerance");
    overlap.tolerance = in.real("a tolerance", FloatRange::not_negative);
    in.next_line();
    overlap.a = read_outline(in, "a");
    overlap.b = read_outline(in, "b");
    if (in.peek() != "end") in.expected("'corner' or 'end'");
    return overlap;
}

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
    if (total <= 32 && (settings.salt_bits < 10 || settings.salt_bits > 31)) {
        in.fail(fmt::format("expected 10 to 31 salt bits in a 32-bit ref, but found {}", settings.salt_bits));
    }
    in.next_line();
    return settings;
}

/// Indices are written out, so that deleting a polygon cannot silently change what edges and steps name.
void read_next_index(TextScanner& in, const Tile& tile) {
    const std::size_t next = tile.polygons.size() + tile.connections.size();
    if (next == text_limits::polygons_in_tile) {
        in.fail(fmt::format("expected at most {} polygons in a tile, but found more", next));
    }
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

/// The highest index that a tile's inner edges name, which can be judged only at the tile's end.
struct HighestNeighbour {
    std::uint16_t index = 0;
    std::size_t line_number = 0;
};

Polygon read_polygon(TextScanner& in, HighestNeighbour& highest) {
    Polygon polygon{.flags = text_format::default_flags};
    for (LineKeys keys(in, {}, {"flags"}); keys.next();) polygon.flags = in.whole<std::uint16_t>("flags");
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
    return polygon;
}

Connection read_connection(TextScanner& in) {
    Connection connection{.side = no_side, .flags = text_format::default_flags};
    for (LineKeys keys(in, {"from", "to", "radius", "ways"}, {"side", "flags"}); keys.next();) {
        if (keys.is("from")) connection.start = read_point(in);
        if (keys.is("to")) connection.end = read_point(in);
        if (keys.is("radius")) connection.radius = in.real("a radius", FloatRange::not_negative);
        if (keys.is("ways")) connection.two_way = in.whole("the number of ways", 1, 2) == 2;
        if (keys.is("side") && !in.accept("none")) {
            connection.side = static_cast<std::uint8_t>(in.whole("'none' or a side", 0, 7));
        }
        if (keys.is("flags")) connection.flags = in.whole<std::uint16_t>("flags");
    }
    in.next_line();
    return connection;
}

AddTile read_add_tile(TextScanner& in, TileIds& added) {
    AddTile add{.id = in.whole<std::uint32_t>("a tile's id")};
    if (!added.insert(add.id).second)
        in.fail(fmt::format("expected a new tile id, but found {} again", add.id));
    Tile& tile = add.tile;
    for (LineKeys keys(in, {"cell", "climb"}, {"layer"}); keys.next();) {
        if (keys.is("cell")) {
            tile.x = in.integer("the cell's column");
            tile.y = in.integer("the cell's row");
        }
        if (keys.is("layer")) tile.layer = in.integer("a layer");
        if (keys.is("climb")) tile.climb = in.real("a climb", FloatRange::not_negative);
    }
    in.next_line();

    HighestNeighbour highest;
    while (in.accept("polygon")) {
        read_next_index(in, tile);
        tile.polygons.push_back(read_polygon(in, highest));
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

std::uint32_t read_added_id(TextScanner& in, const TileIds& added) {
    const auto id = in.whole<std::uint32_t>("a tile's id");
    if (!added.contains(id))
        in.fail(fmt::format("expected the id of a tile added earlier, but found {}", id));
    return id;
}

void read_place_key(TextScanner& in, const LineKeys& keys, const TileIds& added, Place& place) {
    if (keys.is("tile")) place.tile = read_added_id(in, added);
    if (keys.is("polygon")) place.polygon = in.whole<std::uint32_t>("a polygon's index");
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

std::uint32_t read_buffer_size(TextScanner& in, std::uint32_t least) {
    if (in.accept("unlimited")) return unlimited;
    return static_cast<std::uint32_t>(in.whole("'unlimited' or a size", least, text_limits::buffer));
}

Ask read_ask(TextScanner& in, const TileIds& added) {
    Ask ask{.query = {.include = text_format::default_include,
                      .exclude = text_format::default_exclude,
                      .max_results = unlimited,
                      .max_nodes = unlimited}};
    Query& query = ask.query;
    for (LineKeys keys(in, {"tile", "polygon", "centre", "radius"},
                       {"include", "exclude", "max-results", "max-nodes", "ref-xor"});
         keys.next();) {
        read_place_key(in, keys, added, ask.place);
        if (keys.is("centre")) query.centre = read_point(in, FloatRange::any);
        if (keys.is("radius")) query.radius = in.real("a radius", FloatRange::any);
        if (keys.is("include")) query.include = in.whole<std::uint16_t>("flags");
        if (keys.is("exclude")) query.exclude = in.whole<std::uint16_t>("flags");
        if (keys.is("max-results")) query.max_results = read_buffer_size(in, 0);
        if (keys.is("max-nodes")) query.max_nodes = read_buffer_size(in, 1);
        if (keys.is("ref-xor")) query.start = in.whole<Ref>("bits to flip");
    }
    in.next_line();
    return ask;
}

WorldCase read_world(TextScanner& in) {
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
            world.steps.emplace_back(read_ask(in, added));
        } else {
            in.expected("'add-tile', 'remove-tile', 'set-flags', 'ask' or 'end'");
        }
    }
    return world;
}

void read_hex_word(TextScanner& in, std::string& bytes) {
    const std::string_view word = in.peek();
    if (word.size() % 2 != 0 || word.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
        in.expected("pairs of hexadecimal digits");
    }
    for (std::size_t i = 0; i < word.size(); i += 2) {
        unsigned char byte = 0;
        std::from_chars(word.data() + i, word.data() + i + 2, byte, 16);
        bytes += static_cast<char>(byte);
    }
    in.take();
}

BytesCase read_bytes(TextScanner& in) {
    BytesCase body;
    for (; in.accept("hex"); in.next_line()) {
        while (!in.peek().empty()) read_hex_word(in, body.bytes);
    }
    if (in.peek() != "end") in.expected("'hex' or 'end'");
    return body;
}

void read_header(TextScanner& in) {
    in.expect(text_format::header);
    const std::uint64_t version = in.whole("the format's version", 1, 0xffffffff);
    if (version > text_version) {
        in.fail(
            fmt::format("this case has format version {}, and this release reads up to version {}; use a "
                        "newer release of Vicinity",
                        version, text_version));
    }
    in.next_line();
}

Target read_target(TextScanner& in) {
    in.expect("target");
    const std::optional<Target> target = target_named(in.peek());
    if (!target) {
        std::string names;
        for (const Target known : all_targets)
            names += fmt::format("{}{}", names.empty() ? "" : ", ", name_of(known));
        in.expected(fmt::format("a target ({})", names));
    }
    in.take();
    in.next_line();
    return *target;
}

std::string read_subject(TextScanner& in) {
    if (!in.accept("subject")) return {};
    const std::string_view name = in.peek();
    const auto allowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
               c == '_' || c == '.';
    };
    if (name.empty() || name.size() > text_limits::subject_length ||
        !std::all_of(name.begin(), name.end(), allowed)) {
        in.expected(fmt::format("a subject's name (up to {} letters, digits, '-', '_' and '.')",
                                text_limits::subject_length));
    }
    in.take();
    in.next_line();
    return std::string(name);
}

}  // namespace

Case from_text(std::string_view text) {
    if (text.size() > text_limits::bytes) {
        TextScanner::fail_at(1, fmt::format("expected at most {} bytes of text, but found {}",
                                            text_limits::bytes, text.size()));
    }
    TextScanner in(text);
    read_header(in);
    Case read;
    read.target = read_target(in);
    read.subject = read_subject(in);
    switch (read.target) {
        case Target::hash: read.body = read_hash(in); break;
        case Target::node_pool: read.body = read_pool(in); break;
        case Target::overlap: read.body = read_overlap(in); break;
        case Target::portal:
        case Target::neighbourhood:
        case Target::differential: read.body = read_world(in); break;
        case Target::mesh_file:
        case Target::case_text: read.body = read_bytes(in); break;
    }
    in.expect("end");
    in.next_line();
    if (!in.at_end()) in.expected("nothing after 'end'");
    return read;
}

bool looks_like_text(std::string_view bytes) {
    return TextScanner(bytes).peek() == text_format::header;
}

}  // namespace vicinity::scene
