#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "vicinity/scene/text.hpp"
#include "vicinity/scene/text_format.hpp"

namespace vicinity::scene {
namespace {

// fmt prints a float as the shortest decimal that reads back the same, in any locale.
std::string spelt(const Point& point) {
    return fmt::format("{} {} {}", point.x, point.y, point.z);
}

std::string spelt(const Edge& edge) {
    if (edge.kind == Edge::Kind::wall) return "wall";
    return fmt::format("{} {}", edge.kind == Edge::Kind::inner ? "inner" : "border", edge.to);
}

class Writer {
public:
    std::string write(const Case& written) && {
        put("{} {}\ntarget {}\n", text_format::header, text_version, name_of(written.target));
        if (!written.subject.empty()) put("subject {}\n", written.subject);
        put("\n");
        std::visit(*this, written.body);
        put("end\n");
        return std::move(text_);
    }

    void operator()(const HashCase& hash) {
        for (const std::uint64_t value : hash.values) put("value {:#x}\n", value);
    }

    void operator()(const PoolCase& pool) {
        put("pool ref-bits {} capacity {} buckets {}\n", pool.ref_bits, pool.capacity, pool.buckets);
        for (const PoolStep& step : pool.steps) {
            using Kind = PoolStep::Kind;
            put("{}", text_format::pool_steps.at(static_cast<std::size_t>(step.kind)));
            if (step.kind != Kind::clear) put(" {}", step.ref);
            if (step.kind != Kind::clear && step.kind != Kind::find_all) put(" state {}", step.state);
            if (step.kind == Kind::fill) put(" count {}", step.count);
            put("\n");
        }
    }

    void operator()(const OverlapCase& overlap) {
        put("tolerance {}\noutline a\n", overlap.tolerance);
        for (const Point& corner : overlap.a) put("  corner {}\n", spelt(corner));
        put("outline b\n");
        for (const Point& corner : overlap.b) put("  corner {}\n", spelt(corner));
    }

    void operator()(const WorldCase& world) {
        const Settings& settings = world.settings;
        put("world origin {} tile-size {} {} salt-bits {} tile-bits {} polygon-bits {} tolerance {}\n",
            spelt(settings.origin), settings.tile_width, settings.tile_depth, settings.salt_bits,
            settings.tile_bits, settings.polygon_bits, settings.tolerance);
        for (const Step& step : world.steps) std::visit(*this, step);
    }

    void operator()(const AddTile& add) {
        const Tile& tile = add.tile;
        put("add-tile {} cell {} {} layer {} climb {}\n", add.id, tile.x, tile.y, tile.layer, tile.climb);
        std::size_t index = 0;
        for (const Polygon& polygon : tile.polygons) {
            put("  polygon {}", index++);
            put_flags("flags", polygon.flags, text_format::default_flags);
            put("\n");
            for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
                put("    corner {} {}\n", spelt(polygon.corners[i]), spelt(polygon.edges.at(i)));
            }
        }
        for (const Connection& connection : tile.connections) {
            put("  connection {} from {} to {} radius {} ways {}", index++, spelt(connection.start),
                spelt(connection.end), connection.radius, connection.two_way ? 2 : 1);
            if (connection.side != no_side) put(" side {}", connection.side);
            put_flags("flags", connection.flags, text_format::default_flags);
            put("\n");
        }
    }

    void operator()(const RemoveTile& remove) { put("remove-tile {}\n", remove.id); }

    void operator()(const SetFlags& set) {
        put("set-flags tile {} polygon {} flags {:#x}\n", set.place.tile, set.place.polygon, set.flags);
    }

    void operator()(const Ask& ask) {
        const Query& query = ask.query;
        put("ask tile {} polygon {} centre {} radius {}", ask.place.tile, ask.place.polygon,
            spelt(query.centre), query.radius);
        put_flags("include", query.include, text_format::default_include);
        put_flags("exclude", query.exclude, text_format::default_exclude);
        if (query.max_results != unlimited) put(" max-results {}", query.max_results);
        if (query.max_nodes != unlimited) put(" max-nodes {}", query.max_nodes);
        put_flags("ref-xor", query.start, 0);
        put("\n");
    }

    void operator()(const BytesCase& body) {
        constexpr std::size_t bytes_in_line = 32;
        constexpr std::size_t bytes_in_word = 4;
        for (std::size_t first = 0; first < body.bytes.size(); first += bytes_in_line) {
            put("hex");
            for (std::size_t i = first; i < std::min(first + bytes_in_line, body.bytes.size()); ++i) {
                put("{}{:02x}", i % bytes_in_word == 0 ? " " : "", static_cast<unsigned char>(body.bytes[i]));
            }
            put("\n");
        }
    }

private:
    template <class... Values>
    void put(fmt::format_string<Values...> format, Values&&... values) {
        text_ += fmt::format(format, std::forward<Values>(values)...);
    }

    void put_flags(std::string_view key, std::uint64_t bits, std::uint64_t default_bits) {
        if (bits != default_bits) put(" {} {:#x}", key, bits);
    }

    std::string text_;
};

}  // namespace

std::string to_text(const Case& written) {
    return Writer().write(written);
}

std::string_view name_of(Target target) {
    switch (target) {
        case Target::hash: return "hash";
        case Target::node_pool: return "node_pool";
        case Target::overlap: return "overlap";
        case Target::portal: return "portal";
        case Target::neighbourhood: return "neighbourhood";
        case Target::differential: return "differential";
        case Target::mesh_file: return "mesh_file";
        case Target::case_text: return "case_text";
    }
    return "unknown";
}

std::string_view name_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::closed: return "closed";
        case Outcome::off_mesh: return "off_mesh";
        case Outcome::filtered: return "filtered";
        case Outcome::too_far: return "too_far";
        case Outcome::overlaps: return "overlaps";
        case Outcome::accepted: return "accepted";
        case Outcome::no_node: return "no_node";
        case Outcome::no_room: return "no_room";
    }
    return "unknown";
}

std::optional<Target> target_named(std::string_view name) {
    for (const Target target : all_targets) {
        if (name_of(target) == name) return target;
    }
    return std::nullopt;
}

std::string describe(const Answer& answer) {
    const std::size_t count = answer.polygons.size();
    std::string line = fmt::format("{} polygon{}", count, count == 1 ? "" : "s");
    for (std::size_t i = 0; i < count; ++i) {
        const Found& found = answer.polygons[i];
        line += fmt::format("{} {}", i == 0 ? ':' : ',', found.ref);
        if (found.parent != 0) line += fmt::format(" (from {})", found.parent);
    }
    if (answer.invalid_param) line += "; invalid_param";
    if (answer.buffer_too_small) line += "; buffer_too_small";
    if (answer.out_of_nodes) line += "; out_of_nodes";
    return line;
}

}  // namespace vicinity::scene
